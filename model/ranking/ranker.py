"""The last step of ranking: calibrated probabilities for each candidate, and a choice among those that overlap."""

import math
from collections.abc import Sequence

import numpy as np

from nativelike.model.cd.search import LOWEST_SCORE
from nativelike.model.ranking import EASY, HARD, NONE
from nativelike.model.ranking.candidates import Candidate
from nativelike.model.ranking.perceptron import Perceptron, table
from nativelike.model.scanning.windows import Finding, regroup, without_overlap

LOWEST_MARKED = 0.2
CLOSE = 0.5
"""A second sense that is at least this likely, against the first, is given too."""
Ranked = tuple[Candidate, Sequence[float]]


def rank(network: Perceptron, candidates: Sequence[Sequence[Candidate]]) -> list[list[Ranked]]:
    features = table([candidate.features for own in candidates for candidate in own], network.names)
    return list(map(choose, candidates, regroup(np.exp(network.log_probabilities(features)), candidates)))


def choose(candidates: Sequence[Candidate], probabilities: np.ndarray) -> list[Ranked]:
    """Of one passage's candidates, the best that do not overlap."""
    likely = (
        (candidate, p)
        for candidate, p in zip(candidates, probabilities.tolist(), strict=True)
        if p[HARD] >= LOWEST_SCORE or 1 - p[NONE] >= LOWEST_MARKED
    )
    return without_overlap(sorted(likely, key=_priority, reverse=True), lambda pair: pair[0].span)


def _priority(ranked: Ranked) -> float:
    """A fuller expression counts for more, and so does one that comes with the right meaning."""
    candidate, p = ranked
    worth = p[HARD] + p[EASY] / 2
    if not candidate.judged:
        return worth * 0.45
    # Only a reader of excerpts has a `sense_fit`, which stands in for the probability that it does not give.
    fit = (0.25 + 0.75 * candidate.senses[0][1]) * math.exp(0.6 * min(candidate.features.get("sense_fit", 0), 3))
    match = candidate.judged.matched.match
    return worth * fit * (0.9 + 0.1 * len(match.places)) * (1 if match.exact else 0.85)


def to_finding(candidate: Candidate, p: Sequence[float]) -> Finding:
    (entry, fit), (other, other_fit), *_ = [*candidate.senses, (None, 0.0), (None, 0.0)]
    return Finding(
        *candidate.span,
        score=round(p[HARD], 4),
        cd_score=round(candidate.cd_score or 0.0, 2),
        nothing=round(p[NONE], 4),
        entry=entry,
        fit=round(fit, 3),
        other=other if other_fit >= CLOSE * fit else None,
        places=candidate.places if candidate.judged and candidate.judged.matched.match.exact else (),
    )
