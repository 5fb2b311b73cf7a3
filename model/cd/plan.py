"""The order in which the light path and the tuned kernels work.

A row is one LSTM state on its way through a sentence. The kernels' clock counts the steps that are left, so all rows
finish together, and with rows sorted by when they join, the live ones are always a prefix.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

Sentences = Sequence[Sequence[int]]
STRIDES = (1, -1)
"""How the forward and the backward LSTM move through the tokens."""


@dataclass(frozen=True)
class SentenceRows:
    """A row for each sentence of a plain pass. With `left` steps to go, a row reads token `stop - stride * left`."""

    stop: np.ndarray
    steps: np.ndarray
    """The steps left when the row joins."""
    sentence: np.ndarray


@dataclass(frozen=True)
class SpanRows:
    """A row for each distinct span.

    Of the spans that start together, only the longest runs from the start. Each of the others has the same state until
    it ends, so it joins there, as a copy.
    """

    stop: np.ndarray
    steps: np.ndarray
    after: np.ndarray
    """The tokens that follow the span: the row is inside it while more steps than this are left."""
    parent: np.ndarray
    """The row to copy on joining, or -1 to start from zero."""
    groups: np.ndarray
    """Rows `groups[n]` to `groups[n + 1]` are sorted by `steps`, and have no parent elsewhere."""
    of_span: np.ndarray


def flatten(sentences: Sentences) -> tuple[np.ndarray, np.ndarray]:
    """The ids end to end, and the lengths."""
    return np.fromiter(chain.from_iterable(sentences), np.int64), np.fromiter(map(len, sentences), np.int64)


def _stops(lengths: np.ndarray, stride: int) -> np.ndarray:
    ends = np.cumsum(lengths)
    return ends if stride > 0 else ends - lengths - 1


def sentence_rows(lengths: np.ndarray, stride: int) -> SentenceRows:
    order = np.argsort(-lengths, kind="stable")
    return SentenceRows(_stops(lengths, stride)[order], lengths[order], order)


def span_rows(lengths: np.ndarray, spans: np.ndarray, stride: int, group_size: int) -> SpanRows:
    owner, start, end = spans.T
    ahead, after = (lengths[owner] - start, lengths[owner] - end) if stride > 0 else (end, start)
    base = lengths.max() + 1
    family = owner * base + ahead
    _, distinct, of_span = np.unique(family * base + after, return_index=True, return_inverse=True)
    family, owner, ahead, after = family[distinct], owner[distinct], ahead[distinct], after[distinct]

    rows = np.arange(len(distinct))
    is_longest = np.diff(family, prepend=-1) != 0
    longest = np.maximum.accumulate(rows * is_longest)
    steps = np.where(is_longest, ahead, after)
    group = longest // group_size
    rank = (group + 1) * base - steps
    # NumPy sorts narrow integers in linear time.
    order = np.argsort(rank.astype(np.min_scalar_type(rank.max())), kind="stable")
    place = np.empty_like(order)
    place[order] = rows
    parent = np.where(steps == ahead, -1, place[longest])
    groups = np.flatnonzero(np.diff(group, prepend=-1, append=-1))
    return SpanRows(
        _stops(lengths, stride)[owner[order]], steps[order], after[order], parent[order], groups, place[of_span]
    )
