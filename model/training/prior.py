"""Count the evidence and fit the prior. A match's evidence comes from other communities, as a new text's will."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nativelike.model.errors import NativelikeError
from nativelike.model.glossary import Glossary
from nativelike.model.ranking.evidence import EVIDENCE_FEATURES, Evidence, evidence_features
from nativelike.model.ranking.perceptron import Perceptron
from nativelike.model.ranking.prior import Judged
from nativelike.model.training.labels import FOLDS, Labelled
from nativelike.model.training.perceptron import Size, fit_perceptron
from nativelike.model.training.survey import Survey

PRIOR = Size(hidden=40, steps=4000, decay=5e-5)


class FoldedEvidence:
    """The evidence of all the labels, and that of all but each fold of communities."""

    def __init__(self, keys: np.ndarray, shares: np.ndarray, folds: np.ndarray) -> None:
        self.whole = Evidence.count(keys, shares)
        self._without = [Evidence.count(keys[folds != fold], shares[folds != fold]) for fold in range(FOLDS)]

    def look_up(self, keys: np.ndarray, folds: np.ndarray) -> np.ndarray:
        counts = np.zeros((*keys.shape, 3), np.float32)
        for fold, evidence in enumerate(self._without):
            counts[folds == fold] = evidence.look_up(keys[folds == fold])
        return counts


@dataclass(frozen=True)
class FittedPrior:
    network: Perceptron
    evidence: Evidence
    senses: FoldedEvidence
    judged: list[list[Judged]]
    """For each held-out example, without the senses that the glossary has only because its community was labelled."""


def fit_prior(rows: Sequence[Labelled], found: Survey, glossary: Glossary, seed: int) -> FittedPrior:
    if not found.uses:
        raise NativelikeError("no labelled span is in the glossary; add their entries to the base model's first")
    fold_of = np.array([row.community_fold for row in rows])
    texts, entries, keys, shares = map(np.array, zip(*found.uses, strict=True))
    senses = FoldedEvidence(keys, shares, fold_of[texts])
    met = np.zeros((FOLDS, len(glossary.entries)), bool)
    had = shares[:, 1:].sum(1) > shares[:, 0]
    met[fold_of[texts[had]], entries[had]] = True
    hidden = met & (met.sum(0) == 1) & np.array([entry.origin == "labels" for entry in glossary.entries])
    unknown = [set(np.flatnonzero(own).tolist()) for own in hidden]

    folds = fold_of[found.rows]
    counted = np.array([row.literal is None for row in rows])[found.rows] & ~found.inside
    evidence = FoldedEvidence(found.keys[counted], found.shares[counted], folds[counted])
    counts = evidence.look_up(found.keys, folds)
    features = np.hstack([found.features, evidence_features(counts)])
    used = np.array([row.literal is None and not row.enriched for row in rows])[found.rows]
    used &= [not unknown[fold].issuperset(own) for fold, own in zip(folds.tolist(), found.senses, strict=True)]
    # Most matches are plainly nothing, so a batch of all of them would hold few of the others.
    weights = np.where((found.shares[:, 0] == 1) & (counts[:, 0, 0] > 50 * (counts[:, 0, 1:].sum(1) + 1)), 10.0, 1.0)
    used &= np.random.default_rng(seed).random(len(used)) < 1 / weights
    names = [*found.names, *EVIDENCE_FEATURES]
    network = fit_perceptron(names, features[used], found.shares[used], weights[used], PRIOR, seed)

    judged: list[list[Judged]] = []
    for example in found.held_out:
        part = slice(example.first, example.first + len(example.matches))
        p = np.exp(network.log_probabilities(features[part])).tolist()
        judged.append(
            [
                Judged(replace(matched, match=replace(matched.match, senses=known)), *rest)
                for matched, *rest in zip(example.matches, p, counts[part], strict=True)
                if (known := tuple(n for n in matched.match.senses if n not in unknown[example.row.community_fold]))
            ]
        )
    return FittedPrior(network, evidence.whole, senses, judged)
