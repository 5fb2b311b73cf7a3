"""The model folder that a training writes."""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import safetensors.numpy
from torch import Tensor

from nativelike.model.errors import NativelikeError
from nativelike.model.manifest import FORMAT, TAGGER, Manifest, ReaderFiles
from nativelike.model.ranking.meanings import TABLE
from nativelike.model.reading.network import Network
from nativelike.model.reading.shape import BERT
from nativelike.model.reading.stored import rounded

LARGEST_FILE = 45e6
TOKENIZER = "tokenizer.json"


def start_folder(base: Manifest, out: Path, identity: str) -> None:
    """Start `out` as a copy of the base model, unless it holds an earlier attempt at the recipe `identity`."""
    stamp = out / "checkpoints" / "recipe"
    try:
        if stamp.exists():
            if stamp.read_text() != identity:
                raise NativelikeError(f"{out} holds a run with other data or settings; choose another folder")
            return
        if out.exists() and any(path != stamp.parent for path in out.iterdir()):
            raise NativelikeError(f"{out} is not empty; choose another folder")
        stamp.parent.mkdir(parents=True, exist_ok=True)
        # The glossary may have files beside it, such as its translations.
        shutil.copytree(base.folder, out, ignore=shutil.ignore_patterns("checkpoints"), dirs_exist_ok=True)
        for path in (out, *out.rglob("*")):
            path.chmod(path.stat().st_mode | 0o200)
        replace(base, folder=out).write()
        stamp.write_text(identity)
    except OSError as error:
        raise NativelikeError(f"{error.filename}: {error.strerror}") from error


def save_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    # Not save_file, whose result only its owner can read.
    write_whole(path, lambda part: part.write_bytes(safetensors.numpy.save(dict(arrays), {"format": str(FORMAT)})))


def save_bilstm(path: Path, tensors: Mapping[str, Tensor]) -> None:
    """Its embeddings are stored in int8."""
    arrays = {name: tensor.detach().cpu().contiguous().numpy() for name, tensor in tensors.items()}
    save_arrays(path, arrays | rounded({"embeddings": arrays["embeddings"]}))


def save_reader(manifest: Manifest, network: Network, meanings: np.ndarray, tokenizer: Path) -> Manifest:
    """Replace the folder's reader. Its weights are cut into files that a code host accepts."""
    arrays = rounded({name: t.cpu().numpy() for name, t in network.state_dict().items()} | {TABLE: meanings})
    shards: list[dict[str, np.ndarray]] = [{}]
    for name, array in arrays.items():
        if shards[-1] and sum(own.nbytes for own in shards[-1].values()) + array.nbytes > LARGEST_FILE:
            shards.append({})
        shards[-1][name] = array
    names = [f"context-{number}.safetensors" for number in range(1, len(shards) + 1)]
    for name, shard in zip(names, shards, strict=True):
        save_arrays(manifest.folder / name, shard)
    shutil.copyfile(tokenizer, manifest.folder / TOKENIZER)
    config = {} if network.shape.architecture == BERT else network.encoder.get_submodule("model").config.to_dict()  # type: ignore[operator,union-attr]
    config.pop("_name_or_path", None)
    replace(manifest, reader=ReaderFiles(TAGGER, TOKENIZER, names, network.shape, config)).write()
    for name in set(manifest.reader.weights) - set(names):
        (manifest.folder / name).unlink()
    return Manifest.read(manifest.folder)


def write_whole(path: Path, write: Callable[[Path], object]) -> None:
    part = path.with_stem("unfinished")
    write(part)
    part.replace(path)
