"""The n-gram search, under the paper's rule and with CD scores that were trained on labelled spans."""

from collections.abc import Sequence

import numpy as np

from nativelike.model.cd.engine import Engine
from nativelike.model.cd.ngrams import ngrams
from nativelike.model.compute.device import Weights
from nativelike.model.compute.logistic import sigmoid
from nativelike.model.compute.switch import Meter
from nativelike.model.results import NATIVE
from nativelike.model.scanning.windows import Finding, Span, Window, piece_spans, regroup, without_overlap

PAPER_THRESHOLD = 0.7
LOWEST_SCORE = 0.05
"""Findings below this are dropped: no level is as low, and verdicts should not raise them."""
PIECES_PER_UNIT = 4
"""Pooling divides a span's share by the sentence's length. Trained scores multiply it back, in these units."""
OFFSET = 4
"""A trained score of this much means even odds."""
HINT = -0.5
"""The default method searches only around words whose hint, a log-odds, is above this."""


def span_scores(engine: Engine, windows: Sequence[Window], spans: Sequence[Sequence[Span]]) -> list[np.ndarray]:
    """beta of y_native for each window's token spans."""
    return regroup(engine.scores([window.pieces.ids for window in windows], piece_spans(windows, spans)), spans)


def paper_rule(engine: Engine, windows: Sequence[Window], y: np.ndarray) -> list[list[Finding]]:
    """In each sentence classified native, the best 1- to 5-gram, if it reaches 0.7."""
    spans = [ngrams(w.tokens) if label == NATIVE else [] for w, label in zip(windows, y.argmax(1), strict=True)]
    findings: list[list[Finding]] = []
    for own, scores in zip(spans, span_scores(engine, windows, spans), strict=True):
        best = float(scores.max(initial=-np.inf))
        passed = best >= PAPER_THRESHOLD
        findings.append(
            [Finding(*own[scores.argmax()], float(sigmoid(best - PAPER_THRESHOLD)), best)] if passed else []
        )
    return findings


def best_of(spans: Sequence[Span], scores: np.ndarray) -> list[Finding]:
    """Of one window's spans and their trained scores, the best that do not overlap."""
    if not spans:
        return []
    p = sigmoid(scores - OFFSET)
    ranked = (
        Finding(spans[i][0], spans[i][1], float(p[i]), float(scores[i])) for i in np.argsort(-p) if p[i] >= LOWEST_SCORE
    )
    return without_overlap(ranked, lambda finding: (finding.start, finding.end))


class TrainedSearch:
    """The classifier's twin whose CD scores were trained, with a head that hints at where searching is worthwhile."""

    def __init__(self, weights: Weights, meter: Meter | None = None) -> None:
        self.engine = Engine(weights, meter=meter)
        self._hint, self._hint_bias = weights.arrays["hint.weight"][0], weights.arrays["hint.bias"].item()

    def scores(self, windows: Sequence[Window], spans: Sequence[Sequence[Span]]) -> list[np.ndarray]:
        scores = span_scores(self.engine, windows, spans)
        return [own * len(window.pieces.ids) / PIECES_PER_UNIT for window, own in zip(windows, scores, strict=True)]

    def hints(self, windows: Sequence[Window]) -> list[np.ndarray]:
        """For each token, the log-odds that it is part of a hard expression. Costs one plain pass."""
        ids = [window.pieces.ids for window in windows]
        by_piece = regroup(self.engine.token_scores(ids, self._hint) + self._hint_bias, ids)
        return [
            np.maximum.reduceat(np.append(own, -20), window.pieces.bounds[:-1])
            for window, own in zip(windows, by_piece, strict=True)
        ]

    def best(self, windows: Sequence[Window], spans: Sequence[Sequence[Span]]) -> list[list[Finding]]:
        """The best of each window's spans that do not overlap."""
        return list(map(best_of, spans, self.scores(windows, spans)))

    def search(self, windows: Sequence[Window]) -> list[list[Finding]]:
        """`--method cd`: every n-gram of every sentence."""
        return self.best(windows, [ngrams(window.tokens) for window in windows])
