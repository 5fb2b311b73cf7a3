"""The context reader's kernels on a CPU. No excerpt is affected by another, so its result is the same in any batch."""

from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy import ndarray

from nativelike.model.cd.simd import (
    LANES,
    add_products,
    clamp,
    kernel,
    load,
    maximum,
    no_sums,
    prefetch,
    splat,
    store,
    summing_kernel,
    tanh,
    to_floats,
)

TILE = 6
PANEL = 2 * LANES
"""A product works on TILE rows by PANEL columns: 12 sums, 2 weights, an input and a product fill AVX2's registers."""
INPUT_LENGTH, WEIGHT_LENGTH = 32_767, 64_000
"""The lengths to which rows are scaled before rounding. No dot product can exceed their product, which fits int32."""


@summing_kernel
def quantise(x: ndarray, integers: ndarray, units: ndarray) -> None:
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


@kernel
def gelu(x: ndarray, erf: tuple[float, ...]) -> None:
    """In place, on a flat array of whole vectors."""
    for j in range(0, len(x), LANES):
        value = load(x, (j,))
        near = clamp(value, 6.0)
        s = near * near
        slope = ((((erf[0] * s + erf[1]) * s + erf[2]) * s + erf[3]) * s + erf[4]) * s + erf[5]
        store(x, (j,), 0.5 * value * (1.0 + tanh(near * slope)))


@summing_kernel
def norm(x: ndarray, change: ndarray, weight: ndarray, bias: ndarray) -> None:
    """Overwrites `change` with the layer normalisation of `x + change`."""
    width = x.shape[1]
    for row in range(len(x)):
        total = squares = np.float32(0)
        for j in range(width):
            change[row, j] += x[row, j]
            total += change[row, j]
        mean = np.float32(total / width)
        for j in range(width):
            squares += (change[row, j] - mean) * (change[row, j] - mean)
        scale = np.float32(1 / np.sqrt(squares / width + 1e-12))
        for j in range(width):
            change[row, j] = (change[row, j] - mean) * scale * weight[j] + bias[j]


@kernel
def attend(query_key_value: ndarray, bounds: ndarray, turned: ndarray, weights: ndarray, out: ndarray) -> None:
    """Each lane is a query, so the softmax needs no sum across lanes.

    `turned` and `weights` are room for a vector for each unit of a head, and for each token of an excerpt and one more.
    """
    x, width, size = query_key_value, out.shape[1], len(turned)
    for excerpt in range(len(bounds) - 1):
        first, last = bounds[excerpt], bounds[excerpt + 1]
        for head in range(0, width, size):
            for queries in range(first, last, LANES):
                lanes = min(LANES, last - queries)
                for lane in range(LANES):
                    for unit in range(size):
                        turned[unit, lane] = x[min(queries + lane, last - 1), head + unit]
                highest = splat(-np.inf)
                # Two at a time, here and below, so that one sum need not wait for the last.
                for key in range(first, last, 2):
                    one = other = splat(0.0)
                    for unit in range(size):
                        one += load(turned, (unit, 0)) * x[key, width + head + unit]
                        other += load(turned, (unit, 0)) * x[min(key + 1, last - 1), width + head + unit]
                    highest = maximum(highest, maximum(one, other))
                    store(weights, (key - first, 0), one)
                    store(weights, (key - first + 1, 0), other)
                total = splat(0.0)
                for key in range(last - first):
                    # exp, to within 1e-7 of the greatest weight.
                    t = tanh((load(weights, (key, 0)) - highest) * (0.5 / np.sqrt(size)))
                    store(weights, (key, 0), (1.0 + t) / (1.0 - t))
                    total += load(weights, (key, 0))
                for unit in range(0, size, 2):
                    second = min(unit + 1, size - 1)
                    one = other = splat(0.0)
                    for key in range(first, last):
                        one += load(weights, (key - first, 0)) * x[key, 2 * width + head + unit]
                        other += load(weights, (key - first, 0)) * x[key, 2 * width + head + second]
                    store(turned, (unit, 0), one / total)
                    store(turned, (second, 0), other / total)
                for lane in range(lanes):
                    for unit in range(size):
                        out[queries + lane, head + unit] = turned[unit, lane]
