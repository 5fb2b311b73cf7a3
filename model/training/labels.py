"""Labelled sentences, for training and for `evaluate`."""

import json
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from nativelike.model.errors import NativelikeError
from nativelike.model.results import MAX_CHARACTERS
from nativelike.model.training.evaluation import Label

T = TypeVar("T")
FOLDS = 10
HELD_OUT_FOLDS = (0, 1)
IDIOM_TEST_FOLD = 1
"""Nothing at all is fitted on these idiom uses."""
_SPACED = re.compile(r" - | (?=n't\b|'(?:s|re|ve|ll|d|m)\b)")


@dataclass(frozen=True, slots=True)
class Labelled:
    text: str
    labels: tuple[Label, ...]
    enriched: bool = False
    """Chosen for holding an expression, so of no use for calibration."""
    literal: bool | None = None
    """For a use of one idiom, whose place is the only label: whether it is literal. Nothing else is known."""
    sensitive: bool | None = None
    community: str = ""
    written: bool = False
    """Made up as an example, so it says nothing of how often its words have their sense."""

    @property
    def fold(self) -> int:
        return zlib.crc32(self.text.lower().encode(errors="replace")) % FOLDS

    @property
    def community_fold(self) -> int:
        return zlib.crc32(self.community.encode(errors="replace")) % FOLDS if self.community else self.fold

    @property
    def held_out(self) -> bool:
        """No network learns from it, so the ranker can learn from it how far to trust them."""
        return self.fold in HELD_OUT_FOLDS and not self.enriched


def read_labelled(path: Path) -> tuple[list[Labelled], list[str]]:
    """Lines of {text, spans: [{start, end, grades, required, meaning}]}, and a message for each bad line."""

    def parse(row: Any) -> Labelled:
        labels = tuple(
            Label(
                int(s["start"]),
                int(s["end"]),
                tuple(map(int, s["grades"])),
                s.get("required", min(s["grades"]) > 0 and max(s["grades"]) == 2),
                s.get("meaning") or "",
                s.get("form") or "",
            )
            for s in row["spans"]
        )
        if not isinstance(sensitive := row.get("sensitive"), bool | None):
            raise ValueError("sensitive must be true or false")
        source, community = str(row.get("source", "")), str(row.get("community", ""))
        enriched, written = source.endswith(("enriched", "written")), source.endswith("written")
        return _checked(Labelled(row["text"], labels, enriched, None, sensitive, community, written))

    return _read(path, parse)


def read_idiom_uses(path: Path) -> tuple[list[Labelled], list[str]]:
    """Lines of {text, start, end, label: idiomatic or literal}, as in MAGPIE, respaced to look like live text."""

    def parse(row: Any) -> Labelled:
        text, start, end = row["text"], int(row["start"]), int(row["end"])
        _checked(Labelled(text, (Label(start, end, (2,), required=False),)))
        if row["label"] not in ("idiomatic", "literal"):
            raise ValueError("label must be idiomatic or literal")
        idiom = text[start:end].rstrip(" .,;:!?'\"’)") or text[start:end]
        before, idiom, after = (
            _SPACED.sub(lambda m: m[0].strip(), s) for s in (text[:start], idiom, text[start + len(idiom) :])
        )
        label = Label(len(before), len(before) + len(idiom), (2,), required=False)
        return Labelled(before + idiom + after, (label,), literal=row["label"] == "literal")

    return _read(path, parse)


def read_texts(path: Path) -> tuple[list[str], list[str]]:
    """Lines of {text}."""
    return _read(path, lambda row: _checked(Labelled(row["text"], ())).text)


def _checked(row: Labelled) -> Labelled:
    if not isinstance(row.text, str) or len(row.text) > MAX_CHARACTERS:
        raise ValueError(f"text must be a string of at most {MAX_CHARACTERS:,} characters")
    for label in row.labels:
        if not 0 <= label.start < label.end <= len(row.text):
            raise ValueError(f"the span {label.start} to {label.end} is not inside the text")
        if not label.grade or not {0, 1, 2}.issuperset(label.grades):
            raise ValueError("a span's grades must be 0, 1 or 2, and not all 0")
    return row


def _read(path: Path, parse: Callable[[Any], T]) -> tuple[list[T], list[str]]:
    rows, errors = [], []
    for number, line in _lines(path):
        try:
            rows.append(parse(json.loads(line.decode("utf-8-sig"))))
        except KeyError as error:
            errors.append(f"{path}:{number}: the field {error} is missing")
        except (ValueError, TypeError, AttributeError, OverflowError) as error:
            errors.append(f"{path}:{number}: not a labelled sentence: {error}")
    return rows, errors


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    try:
        lines = path.read_bytes().splitlines()
    except OSError as error:
        raise NativelikeError(f"{path}: {error.strerror}") from error
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())
