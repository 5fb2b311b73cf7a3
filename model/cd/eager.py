"""The eager path: plain PyTorch in float32. It needs no compiling, and is what the tuned path is checked against."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from nativelike.model.cd import batched
from nativelike.model.classifier import NATIVE, Classifier

Sentences = Sequence[Sequence[int]]
SPANS_PER_PART = {"cpu": 512, "cuda": 32_768}
"""Few enough to stay in a CPU's cache; enough to keep a GPU busy."""


class Eager:
    def __init__(self, network: Classifier) -> None:
        self.network = network

    def states(self, sentences: Sentences) -> Tensor:
        lengths = torch.tensor([len(ids) for ids in sentences])
        padded = self.network.states(sentences)
        return padded[torch.arange(padded.shape[1]) < lengths[:, None]]

    def outputs(self, sentences: Sentences) -> Tensor:
        return self.network(sentences)

    def scores(self, sentences: Sentences, spans: np.ndarray) -> Tensor:
        size, scores = SPANS_PER_PART[self.network.embeddings.device.type], []
        for first in range(0, len(spans), size):
            part = spans[first : first + size].copy()
            needed, part[:, 0] = np.unique(part[:, 0], return_inverse=True)
            scores.append(batched.decompose(self.network, [sentences[s] for s in needed], part)[0][:, NATIVE])
        return torch.cat(scores)
