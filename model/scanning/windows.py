"""What the methods take and give: a sentence, or a window of a long one, and the expressions found in it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from nativelike.model.text.vocabulary import Pieces

T = TypeVar("T")
Span = tuple[int, int]
Words = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Window:
    tokens: tuple[str, ...]
    pieces: Pieces


@dataclass(frozen=True, slots=True)
class Finding:
    """A possible flag. It counts tokens and holds none of them, so it can be cached for any equal passage."""

    start: int
    end: int
    score: float
    cd_score: float
    nothing: float = 0.0
    """The probability that it is no expression at all."""
    entry: int | None = None
    fit: float = 1.0
    """The probability that the entry's meaning fits."""
    other: int | None = None
    """An entry whose meaning is nearly as likely."""
    places: Sequence[int] = ()
    """The fixed words, if they stand just as the entry has them, so that plainer ones can replace them."""


class Found(NamedTuple):
    """In one passage."""

    findings: Sequence[Finding]
    sensitive: bool = False


def dice(a: Span, b: Span) -> float:
    return 2 * (min(a[1], b[1]) - max(a[0], b[0])) / (a[1] - a[0] + b[1] - b[0])


def piece_spans(windows: Sequence[Window], spans: Sequence[Sequence[Span]]) -> np.ndarray:
    """Rows of (window, first piece, one past the last) for each window's token spans."""
    rows = [
        (number, window.pieces.bounds[start], window.pieces.bounds[end])
        for number, (window, own) in enumerate(zip(windows, spans, strict=True))
        for start, end in own
    ]
    return np.array(rows, np.int64).reshape(-1, 3)


def regroup(values: np.ndarray, groups: Sequence[Sequence[object]]) -> list[np.ndarray]:
    """Cut a row for each member of each group into an array for each group."""
    return [values[first:last] for first, last in pairwise(accumulate(map(len, groups), initial=0))]


def without_overlap(best_first: Iterable[T], span: Callable[[T], Span]) -> list[T]:
    """Keep each item that overlaps no better one, and return them in text order."""
    kept = []
    taken: set[int] = set()
    for item in best_first:
        if taken.isdisjoint(places := range(*span(item))):
            taken.update(places)
            kept.append(item)
    return sorted(kept, key=span)
