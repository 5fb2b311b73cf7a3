"""The last step of ranking: a calibrated probability for each candidate, and a choice among those that overlap."""

from collections.abc import Sequence

import numpy as np

from nativelike.model.cd.search import LOWEST_SCORE
from nativelike.model.ranking import HARD, NONE
from nativelike.model.ranking.candidates import FEATURES, Candidate
from nativelike.model.ranking.perceptron import Perceptron
from nativelike.model.windows import Finding, regroup, without_overlap


def rank(network: Perceptron, candidates: Sequence[Sequence[Candidate]]) -> list[list[Finding]]:
    features = np.array([c.features for own in candidates for c in own]).reshape(-1, len(FEATURES))
    return list(map(choose, candidates, regroup(np.exp(network.log_probabilities(features)), candidates)))


def choose(candidates: Sequence[Candidate], probabilities: np.ndarray) -> list[Finding]:
    """One window's findings. Among overlapping ones, a fuller expression and a better-fitting meaning count too."""

    def priority(pair: tuple[Candidate, np.ndarray]) -> float:
        candidate, p = pair
        if not candidate.judged:
            return p[HARD] / 2
        match, fit = candidate.judged.match, candidate.features[FEATURES.index("sense_fit")]
        return p[HARD] * (1 + 0.2 * len(match.places)) * np.exp(0.6 * min(fit, 3) - 0.3 * (not match.exact))

    likely = (pair for pair in zip(candidates, probabilities, strict=True) if pair[1][HARD] >= LOWEST_SCORE)
    return [
        Finding(
            *candidate.span,
            score=float(p[HARD]),
            cd_score=candidate.cd_score,
            doubtful=bool(p[NONE] > p[HARD]),
            entry=candidate.entry,
            places=candidate.judged.match.places if candidate.judged and candidate.judged.match.exact else (),
            features={name: round(value, 2) for name, value in zip(FEATURES, candidate.features, strict=True)},
        )
        for candidate, p in without_overlap(sorted(likely, key=priority, reverse=True), lambda pair: pair[0].span)
    ]
