"""A model folder's table of contents: its files, its architecture, its features and its levels. Needs no torch."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from nativelike.model.errors import ModelError
from nativelike.model.reading.shape import Shape

FORMAT = 2
SHIPPED = Path(__file__).parent / "data"
GLOSSARY = "glossary.csv"
"""People edit this file, so the manifest does not pin its contents."""
TAGGER, EXCERPTS = "tagger", "excerpts"


@dataclass(frozen=True)
class Levels:
    """Where each level draws its lines. The defaults leave out what a model has no figure for."""

    default: float
    """The lowest `Flag.score` at the default level."""
    strict: float
    asked: float = 0.5
    """The lowest probability of an expression of either grade, for a reader who asked."""
    doubt: float = 1.0
    """How many times likelier than grade 2 it may be that a default flag is no expression at all."""
    sure: float = 1.0
    """The highest probability of no expression at all for a sure flag."""
    sure_fit: float = 0.0
    """The lowest probability that a sure flag's meaning fits."""
    sensitive: float = 0.0
    """The reader's log-odds above which a passage is sensitive."""
    gates: Sequence[Sequence[float]] = ()
    """For each early exit, the suspicion of an expression, or of a sensitive passage, that takes a passage on."""


@dataclass(frozen=True)
class ReaderFiles:
    heads: str
    """`tagger` marks every token of a passage. `excerpts` judges given candidates, in lower case."""
    tokenizer: str
    weights: Sequence[str]
    shape: Shape
    config: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Manifest:
    folder: Path
    hashes: Mapping[str, str]
    levels: Levels
    cd_levels: Levels
    reader: ReaderFiles
    features: Mapping[str, Sequence[str]]
    """The inputs of each small network in ranker.safetensors, in order."""
    figures: Mapping[str, Any] = field(default_factory=dict)
    """What training measured."""

    @classmethod
    def read(cls, path: Path | str | None = None) -> Self:
        folder = Path(path or SHIPPED)
        file = folder / "manifest.json"
        try:
            data = json.loads(file.read_bytes())
            if data["format"] == 1:
                from nativelike.model.ranking.format1 import described

                data |= described(folder)
            elif data["format"] != FORMAT:
                raise ModelError(f"{file}: model format {data['format']} is unknown; this release reads 1 to {FORMAT}")
            shape = Shape(**data["reader"]["shape"] | {"exits": tuple(data["reader"]["shape"]["exits"])})
            reader = ReaderFiles(**data["reader"] | {"shape": shape})
            levels = Levels(**data["levels"]), Levels(**data["cd_levels"])
            hashes = {name: data["sha256"][name] for name in _pinned(reader)}
            return cls(folder, hashes, *levels, reader, data["features"], data["figures"])
        except OSError as error:
            raise ModelError(f"no model in {folder}: {file.name}: {error.strerror}") from error
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{file} is damaged: {error!r}") from error

    def write(self) -> None:
        """Pin the files that are in the folder now."""
        data = {
            "format": FORMAT,
            "sha256": {name: _hash(self.folder / name) for name in _pinned(self.reader)},
            "levels": asdict(self.levels),
            "cd_levels": {"default": self.cd_levels.default, "strict": self.cd_levels.strict},
            "reader": asdict(self.reader),
            "features": self.features,
            "figures": self.figures,
        }
        (self.folder / "manifest.json").write_text(json.dumps(data, indent=2) + "\n", encoding="utf-8")

    def verify(self) -> None:
        for name, expected in self.hashes.items():
            if _hash(self.folder / name) != expected:
                raise ModelError(f"{self.folder / name} is damaged: its checksum differs from manifest.json")

    @property
    def version(self) -> str:
        """Changes whenever the weights, the levels or the glossary do."""
        parts = (*self.hashes.values(), self.levels, self.cd_levels, _hash(self.folder / GLOSSARY))
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _pinned(reader: ReaderFiles) -> list[str]:
    networks = (f"{name}.safetensors" for name in ("classifier", "spans", "ranker"))
    return list(dict.fromkeys(["vocab.txt", "names.txt", *networks, reader.tokenizer, *reader.weights]))


def _hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror}") from error
