"""Runs one classifier on one device: its plain pass, and the CD scores of spans."""

import logging

import numpy as np
import torch

from nativelike.model.cd.eager import Eager, Sentences
from nativelike.model.cd.tuned import Kernels, Tuned
from nativelike.model.classifier import Classifier

WORTH_SWITCHING = 100_000
"""Steps of one span or one sentence. On the eager path they take about as long as loading the kernels does."""
STEP_OVERHEAD = 20
"""What each turn of the eager path's loop costs, in such steps, however few rows it has."""

log = logging.getLogger(__name__)


class Engine:
    """Starts on the eager path, and switches to the tuned one at `warm_up`, or once it has had enough work.

    The network's weights must not change afterwards. Sentences must not be empty.
    """

    def __init__(self, network: Classifier, *, eager: bool = False) -> None:
        self.network = network
        self.eager = eager
        """Keep to the eager path. May be changed at any time."""
        self.fell_back = False
        """The tuned path failed its check against the eager one, and is not in use."""
        self._eager = Eager(network)
        self._tuned: Tuned | None = None
        self._steps = 0

    @property
    def path(self) -> str:
        """What is in use now, in words."""
        return "eager PyTorch" if self.eager or self._tuned is None else self._tuned.kernels.name

    @torch.inference_mode()
    def warm_up(self) -> None:
        """Switch now: load or compile the kernels, and check them."""
        if self.eager or self.fell_back or self._tuned:
            return
        try:
            tuned = Tuned(self.network, _kernels(self.network))
            difference = _difference(tuned, self._eager)
            if difference <= tuned.kernels.tolerance:
                self._tuned = tuned
                return
            cause = f"its results differ from the eager path's by {difference:.2g}"
        except Exception as error:
            cause = f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"
        self.fell_back = True
        log.warning("the tuned path failed its check; using the slower eager path", extra={"cause": cause})

    @torch.inference_mode()
    def states(self, sentences: Sentences) -> torch.Tensor:
        """The BiLSTM's output, with a row for each token, sentence after sentence."""
        if not sentences:
            return self.network.embeddings.new_empty(0, 2 * self.network.lstm.hidden_size)
        return self._choose(_lengths(sentences)).states(sentences)

    @torch.inference_mode()
    def outputs(self, sentences: Sentences) -> np.ndarray:
        """y for each sentence."""
        if not sentences:
            return np.empty((0, self.network.outer.out_features), np.float32)
        return self._choose(_lengths(sentences)).outputs(sentences).cpu().numpy()

    @torch.inference_mode()
    def scores(self, sentences: Sentences, spans: np.ndarray) -> np.ndarray:
        """beta of y_native for each row (sentence, start, end) of `spans`. Fastest if they are ordered by sentence."""
        if not len(spans):
            return np.empty(0, np.float32)
        spans = np.asarray(spans, np.int64)
        owner, start, end = spans.T
        lengths = _lengths(sentences)[owner]
        if not ((owner >= 0) & (start >= 0) & (start <= end) & (end <= lengths)).all():
            raise IndexError("a span is not within its sentence")
        return self._choose(lengths).scores(sentences, spans).cpu().numpy()

    def _choose(self, steps: np.ndarray) -> Eager | Tuned:
        """The path for rows that have these many steps to take."""
        if not steps.all():
            raise ValueError("a sentence is empty")
        if self.eager:
            return self._eager
        self._steps += int(steps.sum() + STEP_OVERHEAD * steps.max())
        if self._steps >= WORTH_SWITCHING:
            self.warm_up()
        return self._tuned or self._eager


def _lengths(sentences: Sentences) -> np.ndarray:
    return np.fromiter(map(len, sentences), np.int64)


def _kernels(network: Classifier) -> Kernels:
    if network.embeddings.is_cuda:
        from nativelike.model.cd.gpu import GpuKernels

        return GpuKernels(network)
    from nativelike.model.cd.cpu import CpuKernels

    return CpuKernels(network)


def _difference(tuned: Tuned, eager: Eager) -> float:
    """The greatest, on a sample with shared starts and ragged lengths. Relative where values exceed 1."""
    random = np.random.default_rng(0)
    sentences = [random.integers(len(eager.network.embeddings), size=size).tolist() for size in (7, 1, 12, 2, 7)]
    spans = np.array(
        [
            (number, start, end)
            for number, ids in enumerate(sentences)
            for start in range(len(ids))
            for end in range(start + 1, min(start + 4, len(ids)) + 1)
        ]
    )
    found, expected = (
        torch.cat([path.states(sentences).flatten(), path.outputs(sentences).flatten(), path.scores(sentences, spans)])
        for path in (tuned, eager)
    )
    return float(((found - expected).abs() / expected.abs().clamp(min=1)).max())
