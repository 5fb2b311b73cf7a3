"""A trained model of any of the three kinds. The n-gram kind needs no torch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse, special

from nativelike.model.l1.ngrams import Vectoriser
from nativelike.model.l1.recipe import Kind

if TYPE_CHECKING:
    from nativelike.model.l1.han import Han

_TEXTS_AT_ONCE = 1000


@dataclass(frozen=True)
class Linear:
    """Reads a text's n-grams, followed by its mean word vector if `pooled`."""

    vectoriser: Vectoriser
    pooled: bool
    weights: np.ndarray
    bias: np.ndarray


@dataclass(frozen=True)
class Prediction:
    label: str
    scores: Mapping[str, float]
    """The probability of each label, the likeliest first."""


@dataclass(frozen=True)
class Identifier:
    """Its logits are the sum of those of its parts."""

    kind: Kind
    labels: tuple[str, ...]
    linear: Linear | None = None
    han: "Han | None" = None
    han_weight: float = 1.0
    figures: Mapping[str, Any] = field(default_factory=dict)
    """What training measured."""

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        predictions = []
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            for row in special.softmax(self._logits(texts[first : first + _TEXTS_AT_ONCE]), axis=1):
                order = np.argsort(-row, kind="stable")
                predictions.append(Prediction(self.labels[order[0]], {self.labels[i]: float(row[i]) for i in order}))
        return predictions

    def _logits(self, texts: Sequence[str]) -> np.ndarray:
        logits = np.zeros((len(texts), len(self.labels)))
        if linear := self.linear:
            features = linear_features(texts, linear.vectoriser, self.han if linear.pooled else None)
            logits += features @ linear.weights + linear.bias
        if self.han and self.han_weight:
            logits += self.han_weight * self.han.logits(texts)
        return logits


def linear_features(texts: Sequence[str], vectoriser: Vectoriser, pool: "Han | None") -> sparse.csr_matrix:
    ngrams = vectoriser.transform(texts)
    return sparse.hstack([ngrams, sparse.csr_matrix(pool.pooled(texts))], format="csr") if pool else ngrams
