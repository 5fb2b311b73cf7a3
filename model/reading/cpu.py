"""The tuned reader on a CPU: products in int8 or int16, all else in float32. Importing this imports Numba."""

import numpy as np

from nativelike.model.compute import amx, int8, int16
from nativelike.model.compute.aligned import empty, round_up, zeros
from nativelike.model.compute.simd import FAST_INT8, LANES
from nativelike.model.compute.threads import equal_parts, on_threads
from nativelike.model.reading import cpu_kernels as kernels
from nativelike.model.reading.light import ERF, LightReader, Linear
from nativelike.model.reading.stored import SCALE, Stored

PIECES_PER_PART = 144
"""Enough to reuse each panel of weights, few enough to stay in the second-level cache."""
WIDE = {"query_key_value": 20, "mix": 10, "up": 20, "down": 32}
"""For each product with VNNI, the quads of a row that get high bytes."""
LEAST_GELU = -0.171


class CpuReader(LightReader):
    """Products are in int8 where the weights are stored so and the processor has VNNI or AMX."""

    def __init__(self, stored: Stored) -> None:
        super().__init__(stored)
        self.name = f"Numba, {2 * LANES} int16 lanes"
        if self._in_int8("encoder.layers.0.up"):
            self.name = "Numba, int8 tiles" if amx.is_usable() else f"Numba, {4 * LANES} int8 lanes"

    def layers(self, x: np.ndarray, bounds: np.ndarray, numbers: range) -> np.ndarray:
        cuts = (bounds[part.start : part.stop + 1] for part in equal_parts(np.diff(bounds) / PIECES_PER_PART))
        parts = [(x[own[0] : own[-1]], own - own[0], numbers) for own in cuts]
        return np.concatenate(list(on_threads(super().layers, parts)))

    def linear(self, name: str) -> Linear:
        weight, bias, kind = self._stored.arrays[f"{name}.weight"], self._floats(f"{name}.bias"), name.split(".")[-1]
        if not (kind in WIDE and self._in_int8(name)):
            return int16.Linear(self._stored.floats(f"{name}.weight"), bias)
        scale = self._stored.arrays[f"{name}.weight{SCALE}"]
        if amx.is_usable():
            return amx.Linear(weight, scale, bias)
        return int8.Linear(weight, scale, bias, WIDE[kind], LEAST_GELU if kind == "down" else None)

    def _in_int8(self, name: str) -> bool:
        return FAST_INT8 and int8.fits(self._stored.arrays[f"{name}.weight"])

    def gelu(self, x: np.ndarray) -> np.ndarray:
        if x.shape[1] % LANES:
            return super().gelu(x)
        kernels.gelu(x.reshape(-1), ERF)
        return x

    def norm(self, x: np.ndarray, change: np.ndarray, weight: np.ndarray, bias: np.ndarray) -> np.ndarray:
        kernels.norm(x, change, weight, bias, self.shape.epsilon)
        return change

    def attend(self, query_key_value: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        width = query_key_value.shape[1] // 3
        out, size = empty(len(query_key_value), width), width // self.shape.heads
        if size % LANES:
            return super().attend(query_key_value, bounds)
        longest = round_up(int(np.diff(bounds).max()), LANES)
        kernels.attend(query_key_value, bounds, zeros(size, longest), empty(kernels.QUERIES, longest), out)
        return out
