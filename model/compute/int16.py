"""Matrix products in int16, for CD's spans and for the context reader. Importing this imports Numba.

Each row of inputs and of weights is rounded in a unit of its own, so a row's result is the same in any batch.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy import ndarray

from nativelike.model.compute.aligned import empty, round_up, zeros
from nativelike.model.compute.simd import (
    LANES,
    add_products,
    kernel,
    load,
    no_sums,
    prefetch,
    store,
    summing_kernel,
    to_floats,
)

TILE = 6
PANEL = 2 * LANES
"""A product works on TILE rows by PANEL columns: 12 sums, 2 weights, an input and a product fill AVX2's registers."""
INPUT_LENGTH, WEIGHT_LENGTH = 32_767, 64_000
"""The lengths to which rows are scaled before rounding. No dot product can exceed their product, which fits int32."""


class Linear:
    """x times the transpose of `weight`, plus `bias`."""

    def __init__(self, weight: ndarray, bias: ndarray) -> None:
        self._outputs, inputs = weight.shape
        self.columns, self._inputs = round_up(self._outputs, PANEL), round_up(inputs, 2)
        units = np.maximum(np.linalg.norm(weight, axis=1) / WEIGHT_LENGTH, np.abs(weight).max(1) / 32_767)
        integers = np.zeros((self.columns, self._inputs), np.int16)
        integers[: self._outputs, :inputs] = np.rint(weight / units.clip(1e-30)[:, None])
        self._panels = empty(self.columns // PANEL, self._inputs // 2, PANEL).view(np.int32)
        self._panels[:] = integers.view(np.int32).reshape(len(self._panels), PANEL, -1).mT
        self._scale_and_bias = zeros(2, self.columns)
        self._scale_and_bias[:, : self._outputs] = units, bias

    def __call__(self, x: ndarray) -> ndarray:
        out = empty(round_up(len(x), TILE), self.columns)
        apply(self.operands(len(x)), x, out)
        return np.ascontiguousarray(out[: len(x), : self._outputs])

    def operands(self, rows: int) -> tuple[ndarray, ...]:
        """For `apply`: the weights, and room for up to so many rows."""
        rows = round_up(rows, TILE)
        # The padding may hold any integers: it meets zero weights, or a unit of zero.
        integers, units = np.empty((rows, self._inputs), np.int16), np.zeros(rows, np.float32)
        return self._panels, self._scale_and_bias, integers, integers.view(np.int32), units


@kernel
def apply(operands: tuple[ndarray, ...], x: ndarray, out: ndarray) -> None:
    """It goes on to a whole TILE of rows. Those that the operands have never held come out as the bias."""
    panels, scale_and_bias, integers, pairs, units = operands
    _quantise(x, integers, units)
    multiply(pairs[: (len(x) + TILE - 1) // TILE * TILE], units, panels, scale_and_bias, out)


@summing_kernel
def _quantise(x: ndarray, integers: ndarray, units: ndarray) -> None:
    """Round each row of `x` to int16, in a unit of its own."""
    for row in range(len(x)):
        squares = np.float32(1e-30)
        for j in range(x.shape[1]):
            squares += x[row, j] * x[row, j]
        units[row] = np.sqrt(squares) / INPUT_LENGTH
        scale = np.float32(1) / units[row]
        for j in range(x.shape[1]):
            integers[row, j] = np.int32(np.rint(x[row, j] * scale))


@kernel
def multiply(x: ndarray, units: ndarray, panels: ndarray, scale_and_bias: ndarray, out: ndarray) -> None:
    """`x`, in whole TILEs of rows, and `panels` hold two int16 in each int32."""
    for panel in range(len(panels)):
        for row in range(0, len(x), TILE):
            a = b = c = d = e = f = no_sums(), no_sums()
            # A quiet worker's few rows would mostly wait for memory, so two tiles fetch the next panel between them.
            ahead, column = panel + (row < 2 * TILE), LANES * (row == TILE)
            for k in range(panels.shape[1]):
                prefetch(panels, (ahead, k, column))
                w = load(panels, (panel, k, 0)), load(panels, (panel, k, LANES))
                a, b, c = _add(a, x[row, k], w), _add(b, x[row + 1, k], w), _add(c, x[row + 2, k], w)
                d, e, f = _add(d, x[row + 3, k], w), _add(e, x[row + 4, k], w), _add(f, x[row + 5, k], w)
            for n, sums in enumerate((a, b, c, d, e, f)):
                for half in range(2):
                    j = panel * PANEL + half * LANES
                    scale, bias = load(scale_and_bias, (0, j)), load(scale_and_bias, (1, j))
                    store(out, (row + n, j), to_floats(sums[half]) * units[row + n] * scale + bias)


@register_jitable(forceinline=True)
def _add(sums: Any, pair: Any, weights: Any) -> Any:
    return add_products(sums[0], pair, weights[0]), add_products(sums[1], pair, weights[1])
