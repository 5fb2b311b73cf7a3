"""A model on disk: JSON and safetensors, so that loading one runs no code."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from nativelike.model.errors import ModelError, NativelikeError
from nativelike.model.l1.identifier import Identifier, Linear
from nativelike.model.l1.ngrams import Vectoriser
from nativelike.model.l1.recipe import Kind, View

FORMAT = 1
DESCRIPTION = "l1.json"
WEIGHTS = "l1.safetensors"


def save(model: Identifier, folder: Path) -> None:
    """Replaces a model that is in `folder`, and leaves other files alone."""
    arrays: dict[str, np.ndarray] = {}
    description: dict[str, Any] = {"format": FORMAT, "kind": model.kind, "labels": model.labels}
    description["figures"] = model.figures
    if linear := model.linear:
        vectoriser = linear.vectoriser
        description["linear"] = {
            "views": list(vectoriser.hashes),
            "pooled": linear.pooled,
            "common": sorted(vectoriser.common),
        }
        arrays |= {"weights": linear.weights, "bias": linear.bias}
        for view in vectoriser.hashes:
            arrays |= {f"{view}.hashes": vectoriser.hashes[view], f"{view}.idf": vectoriser.idf[view]}
    if model.han:
        description["han"] = {"weight": model.han_weight, "words": model.han.lexicon.words}
        arrays |= {f"han.{name}": array for name, array in model.han.to_arrays().items()}

    weights = safetensors.numpy.save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
    description["sha256"] = hashlib.sha256(weights).hexdigest()
    files = {WEIGHTS: weights, DESCRIPTION: json.dumps(description, indent=1).encode()}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / f"{name}.part").write_bytes(content)
        for name in files:
            (folder / f"{name}.part").replace(folder / name)
    except OSError as error:
        raise NativelikeError(f"{folder}: cannot write the model: {error.strerror}") from error


def load(folder: Path, device: str = "auto") -> Identifier:
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        if description["format"] != FORMAT:
            raise ModelError(f"{folder}: model format {description['format']} is unknown; this release reads {FORMAT}")
        weights = (folder / WEIGHTS).read_bytes()
        if hashlib.sha256(weights).hexdigest() != description["sha256"]:
            raise ModelError(f"{folder / WEIGHTS} is damaged: its checksum differs from {DESCRIPTION}")
        return _assemble(description, safetensors.numpy.load(weights), device)
    except OSError as error:
        raise ModelError(f"no first-language model in {folder}: {error.filename}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{folder / DESCRIPTION} is damaged: {error!r}") from error


def _assemble(description: dict[str, Any], arrays: dict[str, np.ndarray], device: str) -> Identifier:
    kind, labels = Kind(description["kind"]), tuple(description["labels"])
    if len(labels) != len(arrays["han.output.bias" if kind is Kind.HAN else "bias"]):
        raise ValueError("the labels do not match the weights")
    linear = None
    if kind is not Kind.HAN:
        views = [View(view) for view in description["linear"]["views"]]
        hashes, idf = ({view: arrays[f"{view}.{part}"] for view in views} for part in ("hashes", "idf"))
        vectoriser = Vectoriser(hashes, idf, frozenset(description["linear"]["common"]))
        linear = Linear(vectoriser, description["linear"]["pooled"], arrays["weights"], arrays["bias"])
    if kind is Kind.NGRAM:
        return Identifier(kind, labels, linear, figures=description["figures"])

    from nativelike.model.l1.han import Han

    state = {name.removeprefix("han."): array for name, array in arrays.items() if name.startswith("han.")}
    han = Han.from_arrays(description["han"]["words"], state, device)
    return Identifier(kind, labels, linear, han, float(description["han"]["weight"]), description["figures"])
