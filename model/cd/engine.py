"""Runs one classifier on one device: its plain pass, and the CD scores of spans. Importing this imports no torch."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from nativelike.model.cd.light import Light
from nativelike.model.cd.plan import Sentences
from nativelike.model.compute.device import Weights
from nativelike.model.compute.switch import Meter, Switch
from nativelike.model.results import LABELS

if TYPE_CHECKING:
    from torch import Tensor

    from nativelike.model.cd.classifier import Classifier
    from nativelike.model.cd.tuned import Kernels

WORTH_SWITCHING = 100_000
"""Steps of one span or one sentence. Before the switch, they take about as long as loading the kernels does."""
STEP_OVERHEAD = 20
"""What each turn of the loop costs before the switch, in such steps, however few rows it has."""


class CdPath(Protocol):
    """`Light` returns arrays, and `Eager` and `Tuned` return tensors."""

    name: str

    def states(self, sentences: Sentences) -> Any: ...

    def outputs(self, sentences: Sentences) -> Any: ...

    def scores(self, sentences: Sentences, spans: np.ndarray) -> Any: ...


class Engine(Switch[CdPath]):
    """Stored weights start on the light path, and a torch module on the eager one.

    The weights must not change afterwards. Sentences must not be empty.
    """

    def __init__(self, network: "Classifier | Weights", *, eager: bool = False, meter: Meter | None = None) -> None:
        super().__init__(eager=eager, meter=meter)
        self._given = network

    @cached_property
    def network(self) -> "Classifier":
        from nativelike.model.cd.classifier import Classifier

        if isinstance(self._given, Weights):
            return Classifier.from_tensors(self._given.tensors()).to(self._given.device.chosen)
        return self._given

    def states(self, sentences: Sentences) -> "Tensor":
        """The BiLSTM's output, with a row for each token, sentence after sentence."""
        import torch

        if not sentences:
            return self.network.embeddings.new_empty(0, 2 * self.network.lstm.hidden_size)
        return torch.as_tensor(self._path_for(_lengths(sentences)).states(sentences))

    def token_scores(self, sentences: Sentences, weight: np.ndarray) -> np.ndarray:
        """`states(sentences) @ weight`."""
        if not sentences:
            return np.empty(0, np.float32)
        states = self._path_for(_lengths(sentences)).states(sentences)
        return _array(states @ (weight if isinstance(states, np.ndarray) else states.new_tensor(weight)))

    def outputs(self, sentences: Sentences) -> np.ndarray:
        """y for each sentence."""
        if not sentences:
            return np.empty((0, len(LABELS)), np.float32)
        return _array(self._path_for(_lengths(sentences)).outputs(sentences))

    def scores(self, sentences: Sentences, spans: np.ndarray) -> np.ndarray:
        """beta of y_native for each row (sentence, start, end) of `spans`. Fastest if they are ordered by sentence."""
        if not len(spans):
            return np.empty(0, np.float32)
        spans = np.asarray(spans, np.int64)
        owner, start, end = spans.T
        lengths = _lengths(sentences)[owner]
        if not ((owner >= 0) & (start >= 0) & (start <= end) & (end <= lengths)).all():
            raise IndexError("a span is not within its sentence")
        return _array(self._path_for(lengths).scores(sentences, spans))

    def _path_for(self, steps: np.ndarray) -> CdPath:
        """For rows that have these many steps to take."""
        if not steps.all():
            raise ValueError("a sentence is empty")
        return self._choose(int(steps.sum() + STEP_OVERHEAD * steps.max()) / max(WORTH_SWITCHING, 1))

    def _load_first(self) -> CdPath:
        return Light(self._given.arrays) if isinstance(self._given, Weights) else self._eager

    def _load_eager(self) -> CdPath:
        from nativelike.model.cd.eager import Eager

        return Eager(self.network)

    def _load_tuned(self, standard: CdPath) -> tuple[CdPath, float]:
        from nativelike.model.cd.tuned import Tuned

        kernels = _kernels(self.network)
        return Tuned(self.network, kernels), kernels.tolerance

    def _sample(self, path: CdPath) -> np.ndarray:
        """It has shared starts and ragged lengths."""
        random = np.random.default_rng(0)
        sentences = [random.integers(len(self.network.embeddings), size=size).tolist() for size in (7, 1, 12, 2, 7)]
        spans = np.array(
            [
                (number, start, end)
                for number, ids in enumerate(sentences)
                for start in range(len(ids))
                for end in range(start + 1, min(start + 4, len(ids)) + 1)
            ]
        )
        results = path.states(sentences), path.outputs(sentences), path.scores(sentences, spans)
        return np.concatenate([_array(result).ravel() for result in results])


def _lengths(sentences: Sentences) -> np.ndarray:
    return np.fromiter(map(len, sentences), np.int64)


def _array(result: "np.ndarray | Tensor") -> np.ndarray:
    return result if isinstance(result, np.ndarray) else result.cpu().numpy()


def _kernels(network: "Classifier") -> "Kernels":
    if network.embeddings.is_cuda:
        from nativelike.model.cd.gpu import GpuKernels

        return GpuKernels(network)
    from nativelike.model.cd.cpu import CpuKernels

    return CpuKernels(network)
