"""What the reader made of a passage: its own spans, and its view of any other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nativelike.model.compute.logistic import logit, normalized, sigmoid
from nativelike.model.ranking import EASY, HARD, NONE
from nativelike.model.ranking.candidates import Prepared
from nativelike.model.reading import BEGINS, OUTPUTS, SENSITIVE
from nativelike.model.scanning.windows import Span
from nativelike.model.text.prose import BARRIER
from nativelike.model.text.sentences import is_word
from nativelike.model.text.vocabulary import Pieces

MARKED = 0.25
"""A token that is this likely to be marked belongs to one of the reader's own spans."""
LONGEST_SPAN = 12
UNLISTED_PRIOR = 0.005
"""What the gates assume for a token that no match covers."""


class Marks:
    """For a passage that was read to the end. Each list has an item for each token."""

    def __init__(self, outputs: np.ndarray, pieces: Pieces) -> None:
        logits = token_logits(outputs, pieces)
        marked = np.logaddexp(logits[:, EASY], logits[:, HARD]) - logits[:, NONE]
        self._odds: list[float] = (marked / 2).tolist()
        self.marked: list[float] = sigmoid(marked).tolist()
        self._hard: list[float] = ((logits[:, HARD] - logits[:, EASY]) / 2).tolist()
        self._begins: list[float] = sigmoid(logits[:, BEGINS]).tolist()
        self._uses, self._bounds = outputs[:, OUTPUTS:], pieces.bounds

    def spans(self, first: int, tokens: Sequence[str]) -> Iterator[Span]:
        """The runs of marked tokens in the sentence that starts at token `first`."""
        run: list[int] = []
        for place, token in enumerate((*tokens, BARRIER), first):
            inside = token != BARRIER and self.marked[place] >= MARKED
            if run and (not inside or (is_word(token) and self._begins[place] > 0.6)):
                if run[-1] - run[0] < LONGEST_SPAN:
                    yield run[0], run[-1] + 1
                run = []
            if inside and is_word(token):
                run.append(place)

    def features(self, span: Span, places: Sequence[int]) -> dict[str, float]:
        start, end = span
        odds = [self._odds[place] for place in places]
        beside = [self.marked[place] if 0 <= place < len(self.marked) else 0 for place in (start - 1, end)]
        return {
            "read_marked": sum(odds) / len(odds),
            "read_least": min(odds),
            "read_most": max(odds),
            "read_hard": sum([self._hard[place] for place in places]) / len(odds),
            "read_share": sum(self.marked[start:end]) / (end - start),
            "read_before": beside[0],
            "read_after": beside[1],
            "read_begins": self._begins[start],
            "read_begins_inside": max(self._begins[start + 1 : end], default=0),
            "read_elsewhere": max(self.marked[: max(start - 2, 0)] + self.marked[end + 2 :], default=0),
        }

    def use(self, span: Span) -> np.ndarray:
        """A unit vector for what the span means here."""
        return normalized(self._uses[self._bounds[span[0]] : self._bounds[span[1]]].sum(0))


def token_logits(outputs: np.ndarray, pieces: Pieces) -> np.ndarray:
    """The mean of each token's pieces."""
    bounds = np.array(pieces.bounds)
    return np.add.reduceat(outputs[: bounds[-1], :OUTPUTS], bounds[:-1]) / np.diff(bounds)[:, None]


def sensitivity(outputs: np.ndarray) -> float:
    """The log-odds that a passage is sensitive."""
    return float(outputs[:, SENSITIVE].mean())


def leanings(prepared: Prepared) -> np.ndarray:
    """For each piece, what the prior adds to an early exit's suspicion."""
    assert prepared.pieces
    bounds, leaning = prepared.pieces.bounds, np.full(len(prepared.pieces.ids), -np.inf, np.float32)
    leaning[bounds[0] : bounds[-1]] = logit(UNLISTED_PRIOR)
    for judged in sorted(prepared.judged, key=lambda judged: judged.hard):
        if judged.hard > UNLISTED_PRIOR:
            start, end = judged.matched.span
            leaning[bounds[start] : bounds[end]] = logit(judged.hard)
    return leaning


def suspicion(outputs: np.ndarray, leaning: np.ndarray) -> float:
    """How strongly an early exit and the prior together suspect a hard expression."""
    return float((outputs[:, HARD] - outputs[:, NONE] + leaning).max())


@dataclass(frozen=True)
class Gates:
    """Lets a passage leave the reader once it is plain that it will give no default flag and is not sensitive."""

    thresholds: Sequence[Sequence[float]]
    leanings: Sequence[np.ndarray]

    def __call__(self, exit_: int, row: int, outputs: np.ndarray) -> bool:
        expression, sensitive = self.thresholds[exit_]
        return suspicion(outputs, self.leanings[row]) >= expression or sensitivity(outputs) >= sensitive
