"""A model folder's table of contents. Needs no torch."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from nativelike.model.errors import ModelError

FORMAT = 1
SHIPPED = Path(__file__).parent / "data"
GLOSSARY = "glossary.csv"
"""People edit this file, so the manifest does not pin its contents."""
PINNED = (
    "vocab.txt",
    "names.txt",
    "classifier.safetensors",
    "spans.safetensors",
    "context.safetensors",
    "ranker.safetensors",
)


@dataclass(frozen=True)
class Levels:
    """The lowest `Flag.score` at each level."""

    default: float
    strict: float


@dataclass(frozen=True)
class Manifest:
    folder: Path
    hashes: Mapping[str, str]
    levels: Levels
    cd_levels: Levels
    figures: Mapping[str, Any] = field(default_factory=dict)
    """What training measured."""

    @classmethod
    def read(cls, path: Path | str | None = None) -> Self:
        folder = Path(path or SHIPPED)
        file = folder / "manifest.json"
        try:
            data = json.loads(file.read_bytes())
            if data["format"] != FORMAT:
                raise ModelError(f"{file}: model format {data['format']} is unknown; this release reads {FORMAT}")
            hashes = {name: data["sha256"][name] for name in PINNED}
            return cls(folder, hashes, Levels(**data["levels"]), Levels(**data["cd_levels"]), data["figures"])
        except OSError as error:
            raise ModelError(f"no model in {folder}: {file.name}: {error.strerror}") from error
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError(f"{file} is damaged: {error!r}") from error

    @classmethod
    def write(cls, folder: Path, levels: Levels, cd_levels: Levels, figures: Mapping[str, Any]) -> None:
        """Pin the files that are in `folder` now."""
        data = {
            "format": FORMAT,
            "sha256": {name: _hash(folder / name) for name in PINNED},
            "levels": asdict(levels),
            "cd_levels": asdict(cd_levels),
            "figures": figures,
        }
        (folder / "manifest.json").write_text(json.dumps(data, indent=2) + "\n", encoding="utf-8")

    def verify(self) -> None:
        for name, expected in self.hashes.items():
            if _hash(self.folder / name) != expected:
                raise ModelError(f"{self.folder / name} is damaged: its checksum differs from manifest.json")

    @property
    def version(self) -> str:
        """Changes whenever the weights, the levels or the glossary do."""
        parts = (*self.hashes.values(), self.levels, self.cd_levels, _hash(self.folder / GLOSSARY))
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror}") from error
