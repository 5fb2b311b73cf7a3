"""Fit the prior. A match's evidence always comes from the other folds, as a new sentence's will."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nativelike.model.glossary import Glossary
from nativelike.model.labels import FOLDS
from nativelike.model.ranking.evidence import Evidence, evidence_keys
from nativelike.model.ranking.features import evidence_features, match_features
from nativelike.model.ranking.perceptron import Perceptron
from nativelike.model.text.vocabulary import Vocabulary
from nativelike.model.training.examples import Example
from nativelike.model.training.perceptron import fit_perceptron
from nativelike.model.windows import regroup

ENRICHED_WEIGHT = 0.5


@dataclass(frozen=True)
class FittedPrior:
    """The lists have an array for each example, with a row for each of its matches."""

    network: Perceptron
    evidence: Evidence
    unspoilt_evidence: Evidence
    """Without the held-out sentences."""
    seen: list[np.ndarray]
    log_probabilities: list[np.ndarray]
    available: list[np.ndarray]
    """False where the glossary has the entry only because this fold was labelled."""


def fit_prior(examples: Sequence[Example], glossary: Glossary, vocabulary: Vocabulary, seed: int) -> FittedPrior:
    rows = [(e, i) for e in examples for i in range(len(e.matches))]
    keys = np.array([evidence_keys(e.window.tokens, e.matches[i]) for e, i in rows])
    allowed = np.array([e.allowed(e.answers[i]) for e, i in rows])
    fold = np.array([e.row.fold for e, _ in rows])
    held_out = np.array([e.held_out for e, _ in rows])
    graded = np.array([e.row.literal is None for e, _ in rows])
    # A word inside a longer expression says nothing about that word when it stands alone.
    countable = graded & np.array([e.answers[i] is not None or not e.near[i] for e, i in rows])

    def count(chosen: np.ndarray) -> Evidence:
        return Evidence.count(keys[countable & chosen], allowed[countable & chosen].argmax(1))

    evidence = count(graded)
    counts = evidence.look_up(keys)
    for number in range(FOLDS):
        here = graded & (fold == number)
        counts[here] = count(fold != number).look_up(keys[here])
    plain = [row for e in examples for row in match_features(e.window.tokens, e.matches, glossary, vocabulary)]
    features = np.hstack([np.array(plain, np.float32), evidence_features(counts)])
    independent = [any(glossary.entries[n].origin != "labels" for n in e.matches[i].senses) for e, i in rows]
    available = np.array(independent) | (counts[:, 0, 1:].sum(1) > 0) | ~graded

    used = graded & available & ~held_out
    weights = np.array([ENRICHED_WEIGHT if e.row.enriched else 1.0 for e, _ in rows])
    network = fit_perceptron(features[used], allowed[used], weights[used], hidden=48, steps=3000, decay=3e-4, seed=seed)
    arrays = (counts[:, 0].sum(1), network.log_probabilities(features), available)
    by_example = (regroup(array, [e.matches for e in examples]) for array in arrays)
    return FittedPrior(network, evidence, count(~held_out), *by_example)
