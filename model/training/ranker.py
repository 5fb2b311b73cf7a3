"""Fit the final ranker, on labelled sentences that neither network has seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rich.progress import track

from nativelike.model.evaluation import MATCHING, Label, dice
from nativelike.model.parts import Parts
from nativelike.model.ranking.candidates import Candidate
from nativelike.model.ranking.perceptron import Perceptron
from nativelike.model.ranking.prior import Judged
from nativelike.model.ranking.ranker import rank
from nativelike.model.timing import Stopwatch
from nativelike.model.training.examples import IDIOM_TEST_FOLDS, Example
from nativelike.model.training.perceptron import fit_perceptron
from nativelike.model.training.prior import FittedPrior
from nativelike.model.windows import Finding, Window

IDIOM_USE_WEIGHT = 0.15


@dataclass(frozen=True)
class HeldOut:
    examples: list[Example]
    candidates: list[list[Candidate]]


def gather_held_out(examples: Sequence[Example], prior: FittedPrior, parts: Parts) -> HeldOut:
    chosen = [
        (example, [Judged(*row) for *row, available in zip(example.matches, *arrays, strict=True) if available])
        for example, *arrays in zip(examples, prior.log_probabilities, prior.seen, prior.available, strict=True)
        if example.held_out and (example.row.literal is None or example.row.fold not in IDIOM_TEST_FOLDS)
    ]
    candidates = []
    for first in track(range(0, len(chosen), 256), "Reading held-out sentences"):
        batch = chosen[first : first + 256]
        windows = to_windows([example for example, _ in batch], parts)
        y = parts.classifier.outputs([window.pieces.ids for window in windows])
        candidates += parts.gatherer.gather(windows, [judged for _, judged in batch], y, Stopwatch())
    return HeldOut([example for example, _ in chosen], candidates)


def to_windows(examples: Sequence[Example], parts: Parts) -> list[Window]:
    return [Window(e.window.tokens, parts.vocabulary.encode(e.window.tokens)) for e in examples]


def fit_ranker(held_out: HeldOut, seed: int, skip_fold: int | None = None) -> Perceptron:
    rows = [
        (candidate.features, example.allowed(_answer(example, candidate)), example.row.literal is None)
        for example, own in zip(held_out.examples, held_out.candidates, strict=True)
        if example.row.fold != skip_fold or example.row.literal is not None
        for candidate in own
        if candidate.judged or example.row.literal is None
    ]
    features, allowed, graded = map(np.array, zip(*rows, strict=True))
    weights = np.where(graded, 1, IDIOM_USE_WEIGHT)
    return fit_perceptron(features, allowed, weights, hidden=16, steps=800, decay=1e-3, seed=seed)


def cross_validate(held_out: HeldOut, seed: int) -> list[tuple[Example, list[Finding]]]:
    """Each graded sentence's findings, by a ranker that was fitted on the other folds."""
    graded = [pair for pair in zip(held_out.examples, held_out.candidates, strict=True) if pair[0].row.literal is None]
    scored: list[tuple[Example, list[Finding]]] = []
    for fold in sorted({example.row.fold for example, _ in graded}):
        examples, candidates = zip(*(pair for pair in graded if pair[0].row.fold == fold), strict=True)
        scored += zip(examples, rank(fit_ranker(held_out, seed, fold), candidates), strict=True)
    return scored


def _answer(example: Example, candidate: Candidate) -> Label | None:
    if candidate.judged:
        return example.answers[example.matches.index(candidate.judged.match)]
    place = example.window.offsets(*candidate.span)
    return next((label for label in example.row.labels if dice(place, (label.start, label.end)) >= MATCHING), None)
