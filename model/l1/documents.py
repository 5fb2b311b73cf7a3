"""Writers' documents, and how a set of them is divided."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from nativelike.model.errors import NativelikeError

MOST_LABELS = 200


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str
    label: str | None = None


@dataclass(frozen=True)
class TrainingSet:
    """Text `i` has the label `labels[targets[i]]`."""

    texts: Sequence[str]
    targets: np.ndarray
    labels: tuple[str, ...]

    @classmethod
    def of(cls, documents: Sequence[Document], fewest: int = 2) -> Self:
        """Refuses a set with under two labels, or under `fewest` documents of any."""
        if missing := next((document for document in documents if not document.label), None):
            raise NativelikeError(f"{missing.id}: no label")
        counts = Counter(str(document.label) for document in documents)
        if not 2 <= len(counts) <= MOST_LABELS:
            raise NativelikeError(f"training needs 2 to {MOST_LABELS} different labels, and the data has {len(counts)}")
        label, count = counts.most_common()[-1]
        if count < fewest:
            raise NativelikeError(f"each label needs at least {fewest} documents, and {label!r} has {count}")
        labels = tuple(sorted(counts))
        return cls([d.text for d in documents], np.array([labels.index(str(d.label)) for d in documents]), labels)

    def folds(self, count: int, seed: int) -> list[np.ndarray]:
        """Masks that share out every label's documents evenly; fewer than `count` if the documents are."""
        order = np.concatenate(self._shuffled_by_label(seed))
        fold = np.empty_like(order)
        fold[order] = np.arange(len(order)) % count
        return [fold == number for number in np.unique(fold)]

    def held_out(self, share: float, seed: int) -> np.ndarray:
        """A mask of this share of each label's documents: at least one, and never all."""
        held = np.zeros(len(self.texts), bool)
        for rows in self._shuffled_by_label(seed):
            held[rows[: np.clip(round(share * len(rows)), 1, len(rows) - 1)]] = True
        return held

    def _shuffled_by_label(self, seed: int) -> list[np.ndarray]:
        rng = np.random.default_rng(seed)
        return [rng.permutation(np.flatnonzero(self.targets == target)) for target in range(len(self.labels))]
