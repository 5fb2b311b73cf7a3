"""The tuned context reader on a CPU: products in int16, all else in float32. Importing this imports Numba."""

from collections.abc import Sequence

import numpy as np

from nativelike.model.cd.aligned import empty, round_up, zeros
from nativelike.model.cd.simd import LANES
from nativelike.model.cd.threads import equal_parts, on_threads
from nativelike.model.ranking import cpu_kernels as kernels
from nativelike.model.ranking.excerpts import MOST_PIECES, Answer, Excerpt
from nativelike.model.ranking.light import ERF, LightReader, Linear

PIECES_PER_PART = 192
"""Enough to reuse each panel of weights, few enough to stay in the second-level cache."""


class _Linear:
    def __init__(self, weight: np.ndarray, bias: np.ndarray) -> None:
        self._outputs, inputs = weight.shape
        columns, self._inputs = round_up(self._outputs, kernels.PANEL), round_up(inputs, 2)
        units = np.maximum(np.linalg.norm(weight, axis=1) / kernels.WEIGHT_LENGTH, np.abs(weight).max(1) / 32_767)
        integers = np.zeros((columns, self._inputs), np.int16)
        integers[: self._outputs, :inputs] = np.rint(weight / units.clip(1e-30)[:, None])
        self._panels = empty(columns // kernels.PANEL, self._inputs // 2, kernels.PANEL).view(np.int32)
        self._panels[:] = integers.view(np.int32).reshape(len(self._panels), kernels.PANEL, -1).mT
        self._scale_and_bias = zeros(2, columns)
        self._scale_and_bias[:, : self._outputs] = units, bias

    def __call__(self, x: np.ndarray) -> np.ndarray:
        rows = round_up(len(x), kernels.TILE)
        # The padding may hold any integers: it meets zero weights, or makes rows that are dropped.
        integers, units = np.empty((rows, self._inputs), np.int16), np.zeros(rows, np.float32)
        out = empty(rows, self._scale_and_bias.shape[1])
        kernels.quantise(x, integers, units)
        kernels.multiply(integers.view(np.int32), units, self._panels, self._scale_and_bias, out)
        return np.ascontiguousarray(out[: len(x), : self._outputs])


class CpuReader(LightReader):
    name = f"Numba, {2 * LANES} int16 lanes"

    def answers(self, batch: Sequence[Excerpt]) -> list[Answer]:
        shares = np.array([len(excerpt.ids) for excerpt in batch]) / PIECES_PER_PART
        parts = [(batch[part],) for part in equal_parts(shares)]
        return [answer for answers in on_threads(super().answers, parts) for answer in answers]

    def linear(self, weight: np.ndarray, bias: np.ndarray) -> Linear:
        return _Linear(weight, bias)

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
