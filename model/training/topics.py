"""Rough topics for a corpus that names no subreddits: clusters of the mean embedding of a sentence's rarer words."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nativelike.model.training.corpus import TRAIN, Corpus

TOPICS = 32


class Topics:
    def __init__(self, corpus: Corpus, embeddings: Tensor, seed: int) -> None:
        frequency = torch.from_numpy(np.bincount(corpus.ids, minlength=len(embeddings)) / len(corpus.ids))
        self._weighted = embeddings * (3e-4 / (3e-4 + frequency)).float()[:, None]
        batches = corpus.batches(TRAIN, 64, np.random.default_rng(seed))[:400]
        points = torch.cat([self._point(torch.from_numpy(corpus.matrix(batch))) for batch in batches])
        self._middle = points.mean(0)
        points = functional.normalize(points - self._middle, dim=1)
        self._centres = points[torch.randint(len(points), (TOPICS,), generator=torch.Generator().manual_seed(seed))]
        for _ in range(15):
            nearest = (points @ self._centres.T).argmax(1)
            self._centres = functional.normalize(self._centres.index_add(0, nearest, points), dim=1)

    def of(self, ids: Tensor) -> Tensor:
        return ((self._point(ids) - self._middle) @ self._centres.T).argmax(1)

    def _point(self, ids: Tensor) -> Tensor:
        return functional.normalize(functional.embedding_bag(ids, self._weighted), dim=1)
