"""The eager path: plain PyTorch in float32. It needs no compiling, and is what the tuned path is checked against."""

import numpy as np
import torch
from torch import Tensor

from nativelike.model.cd import batched
from nativelike.model.cd.classifier import Classifier
from nativelike.model.cd.plan import Sentences
from nativelike.model.results import NATIVE

SPANS_PER_PART = {"cpu": 512, "cuda": 32_768}
"""Few enough to stay in a CPU's cache; enough to keep a GPU busy."""


class Eager:
    name = "eager PyTorch"

    def __init__(self, network: Classifier) -> None:
        self.network = network

    @torch.inference_mode()
    def states(self, sentences: Sentences) -> Tensor:
        lengths = torch.tensor([len(ids) for ids in sentences])
        padded = self.network.states(sentences)
        return padded[torch.arange(padded.shape[1]) < lengths[:, None]]

    @torch.inference_mode()
    def outputs(self, sentences: Sentences) -> Tensor:
        return self.network(sentences)

    @torch.inference_mode()
    def scores(self, sentences: Sentences, spans: np.ndarray) -> Tensor:
        size, scores = SPANS_PER_PART[self.network.embeddings.device.type], []
        for first in range(0, len(spans), size):
            part = spans[first : first + size].copy()
            needed, part[:, 0] = np.unique(part[:, 0], return_inverse=True)
            scores.append(batched.decompose(self.network, [sentences[s] for s in needed], part)[0][:, NATIVE])
        return torch.cat(scores)
