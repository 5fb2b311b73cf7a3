"""The tuned context reader on a CPU: products in int16, all else in float32. Importing this imports Numba."""

from collections.abc import Sequence

import numpy as np

from nativelike.model.cd import int16
from nativelike.model.cd.aligned import empty
from nativelike.model.cd.simd import LANES
from nativelike.model.cd.threads import equal_parts, on_threads
from nativelike.model.ranking import cpu_kernels as kernels
from nativelike.model.ranking.excerpts import MOST_PIECES, Answer, Excerpt
from nativelike.model.ranking.light import ERF, LightReader, Linear

PIECES_PER_PART = 192
"""Enough to reuse each panel of weights, few enough to stay in the second-level cache."""


class CpuReader(LightReader):
    name = f"Numba, {2 * LANES} int16 lanes"

    def answers(self, batch: Sequence[Excerpt]) -> list[Answer]:
        shares = np.array([len(excerpt.ids) for excerpt in batch]) / PIECES_PER_PART
        parts = [(batch[part],) for part in equal_parts(shares)]
        return [answer for answers in on_threads(super().answers, parts) for answer in answers]

    def linear(self, weight: np.ndarray, bias: np.ndarray) -> Linear:
        return int16.Linear(weight, bias)

    def gelu(self, x: np.ndarray) -> np.ndarray:
        if x.shape[1] % LANES:
            return super().gelu(x)
        kernels.gelu(x.reshape(-1), ERF)
        return x

    def norm(self, x: np.ndarray, change: np.ndarray, weight: np.ndarray, bias: np.ndarray) -> np.ndarray:
        kernels.norm(x, change, weight, bias)
        return change

    def attend(self, query_key_value: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        width = query_key_value.shape[1] // 3
        out = empty(len(query_key_value), width)
        kernels.attend(query_key_value, bounds, empty(width // self.heads, LANES), empty(MOST_PIECES + 1, LANES), out)
        return out
