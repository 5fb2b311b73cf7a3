"""The tuned path on any device: cuts a batch into parts for the kernels, and applies the classifier's head."""

from collections.abc import Callable, Iterator, Sequence
from itertools import starmap
from typing import Protocol, TypeVar

import numpy as np
import torch
from torch import Tensor

from nativelike.model.cd import layers
from nativelike.model.cd.classifier import Classifier
from nativelike.model.cd.plan import Sentences, flatten
from nativelike.model.compute.threads import equal_parts, on_threads
from nativelike.model.results import NATIVE

T = TypeVar("T")
HEAD_ROWS = {"cpu": 192, "cuda": 2**20}
"""Spans that go through the head together. On a CPU its many small steps then stay in the cache."""


class Kernels(Protocol):
    """`ids` holds the sentences end to end. Results have the forward LSTM's units, then the backward one's."""

    name: str
    tolerance: float
    """A greater difference from the eager path is a fault, not rounding."""
    tokens_per_part: int
    spans_per_part: int

    def states(self, ids: np.ndarray, lengths: np.ndarray) -> Tensor:
        """h for each token."""

    def sums(self, ids: np.ndarray, lengths: np.ndarray) -> Tensor:
        """The sum of h for each sentence."""

    def span_sums(self, ids: np.ndarray, lengths: np.ndarray, spans: np.ndarray) -> tuple[Tensor, Tensor]:
        """The sum of beta_h for each span, and of h for each sentence."""


class Tuned:
    """As `Eager`. The kernels check no bounds, so spans must lie within their sentences."""

    def __init__(self, network: Classifier, kernels: Kernels) -> None:
        self.network, self.kernels, self.name = network, kernels, kernels.name
        self._device = network.embeddings.device

    @torch.inference_mode()
    def states(self, sentences: Sentences) -> Tensor:
        parts = [flatten(sentences[part]) for part in equal_parts(self._shares(sentences))]
        return torch.cat(list(self._run(self.kernels.states, parts)))

    @torch.inference_mode()
    def outputs(self, sentences: Sentences) -> Tensor:
        parts = [flatten(sentences[part]) for part in equal_parts(self._shares(sentences))]
        sums = torch.cat(list(self._run(self.kernels.sums, parts)))
        return self.network.head(sums / self._tensor(np.concatenate([lengths for _, lengths in parts]))[:, None])

    @torch.inference_mode()
    def scores(self, sentences: Sentences, spans: np.ndarray) -> Tensor:
        firsts = np.diff(spans[:, 0], prepend=-1) != 0
        sentences, bounds = [sentences[number] for number in spans[firsts, 0]], np.flatnonzero(np.append(firsts, True))
        spans = np.column_stack([np.cumsum(firsts) - 1, spans[:, 1:]])
        parts = [
            (*flatten(sentences[part]), spans[bounds[part.start] : bounds[part.stop]] - (part.start, 0, 0))
            for part in equal_parts(np.maximum(self._shares(sentences), np.diff(bounds) / self.kernels.spans_per_part))
        ]
        scores = []
        for (_, lengths, own), (beta, whole) in zip(parts, self._run(self.kernels.span_sums, parts), strict=True):
            owner, length = self._tensor(np.stack([own[:, 0], lengths[own[:, 0]]]))
            whole, size = whole @ self.network.inner.weight.T, HEAD_ROWS[self._device.type]
            for sums, owners, tokens in zip(beta.split(size), owner.split(size), length.split(size), strict=True):
                scores.append(self._head(sums, whole[owners], tokens[:, None]))
        return torch.cat(scores)

    def _head(self, beta: Tensor, whole: Tensor, length: Tensor) -> Tensor:
        """`whole` has been through the first product already, once for each sentence, so gamma needs none."""
        inner, outer = self.network.inner, self.network.outer
        beta = beta @ inner.weight.T
        hidden = layers.tanh(*layers.with_bias(inner, beta / length, (whole - beta) / length))
        return layers.linear(outer, *hidden)[0][:, NATIVE]

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._device, non_blocking=True)

    def _shares(self, sentences: Sentences) -> np.ndarray:
        return np.fromiter(map(len, sentences), np.int64) / self.kernels.tokens_per_part

    def _run(self, kernel: Callable[..., T], parts: Sequence[tuple[np.ndarray, ...]]) -> Iterator[T]:
        return on_threads(kernel, parts) if self._device.type == "cpu" else starmap(kernel, parts)
