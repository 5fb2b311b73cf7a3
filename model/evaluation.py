"""The measure of flag quality."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol


class Placed(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Explained(Placed, Protocol):
    @property
    def meaning(self) -> str | None: ...


@dataclass(frozen=True, slots=True)
class Label:
    start: int
    end: int
    grade: int
    """The highest that any labelling pass gave."""
    required: bool
    meaning: str = ""


MATCHING = 0.4


def dice(a: tuple[int, int], b: tuple[int, int]) -> float:
    return 2 * (min(a[1], b[1]) - max(a[0], b[0])) / (a[1] - a[0] + b[1] - b[0])


def overlaps(a: Placed, b: Placed) -> bool:
    return dice((a.start, a.end), (b.start, b.end)) >= MATCHING


def measure(pairs: Iterable[tuple[Sequence[Label], Sequence[Explained]]]) -> dict[str, float]:
    """A flag is a hit if it matches a grade 2 label, easy if a grade 1 label, and otherwise wrong.

    A label is credited once. Easy flags neither help nor hurt precision. Recall is over required labels.
    """
    total = hits = easy = explained = required = found = 0
    for labels, flags in pairs:
        unclaimed = list(labels)
        for flag in flags:
            if label := next((label for label in unclaimed if overlaps(flag, label)), None):
                unclaimed.remove(label)
                hits += label.grade == 2
                easy += label.grade != 2
                explained += label.grade == 2 and bool(flag.meaning)
        total += len(flags)
        required += sum(label.required for label in labels)
        found += sum(label.required and any(overlaps(flag, label) for flag in flags) for label in labels)
    precision, recall = hits / max(total - easy, 1), found / max(required, 1)
    return {
        "flags": total,
        "precision": round(precision, 3),
        "recall": round(recall, 3),
        "f1": round(2 * precision * recall / (precision + recall or 1), 3),
        "wrong": round((total - hits - easy) / max(total, 1), 3),
        "easy": round(easy / max(total, 1), 3),
        "explained": round(explained / max(hits, 1), 3),
    }
