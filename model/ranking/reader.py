"""Runs the context reader on one device. Importing this imports no torch."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

import numpy as np

from nativelike.model.device import Weights
from nativelike.model.ranking.excerpts import TRAITS, Answer, Excerpt, Question, Reader, Sense
from nativelike.model.ranking.light import LightReader
from nativelike.model.switch import Meter, Switch

if TYPE_CHECKING:
    from nativelike.model.ranking.context import ContextReader

WORTH_SWITCHING = 20_000
"""Word pieces. On the light path they take about as long as loading torch and the kernels does."""
TOLERANCE = 0.05


class ReaderEngine(Switch[Reader]):
    """The tuned path is int16 on a CPU with AVX2, float16 on a GPU, and otherwise the eager one."""

    def __init__(self, weights: Weights, *, meter: Meter | None = None) -> None:
        super().__init__(meter=meter)
        self._weights = weights
        self.shape: list[int] = weights.arrays["shape"].tolist()
        """The encoder's arguments."""

    def answers(self, batch: Sequence[Excerpt]) -> list[Answer]:
        """For each question of each excerpt in turn."""
        if not batch:
            return []
        return self._choose(sum(len(excerpt.ids) for excerpt in batch) / WORTH_SWITCHING).answers(batch)

    def _load_first(self) -> Reader:
        return LightReader(self._weights.arrays)

    def _load_eager(self) -> Reader:
        from nativelike.model.ranking.context import ContextReader

        return ContextReader.from_tensors(self._weights.tensors()).to(self._weights.device.chosen)

    def _load_tuned(self, eager: Reader) -> tuple[Reader, float]:
        if self._weights.device.chosen.type == "cuda":
            from nativelike.model.ranking.context import HalfReader

            return HalfReader(cast("ContextReader", eager)), TOLERANCE
        from nativelike.model.cd.simd import FAST_INT16
        from nativelike.model.ranking.cpu import CpuReader

        return CpuReader(self._weights.arrays) if FAST_INT16 else eager, TOLERANCE

    def _sample(self, path: Reader) -> np.ndarray:
        """It has ragged lengths, and questions with no, one and two senses."""
        random = np.random.default_rng(0)

        def ids(size: int) -> tuple[int, ...]:
            return tuple(random.integers(1, self.shape[0], size).tolist())

        senses = tuple(Sense(ids(3), tuple(random.integers(2, size=TRAITS).astype(float))) for _ in range(2))
        questions = Question((1,), ()), Question((1, 2), senses[:1]), Question((2, 4), senses)
        answers = path.answers([Excerpt(ids(size), questions[:count]) for size, count in ((3, 1), (21, 3), (8, 2))])
        return np.array([(*answer.grades, answer.literal) for answer in answers])
