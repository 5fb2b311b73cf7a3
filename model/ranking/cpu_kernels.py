"""The context reader's kernels on a CPU. No excerpt is affected by another, so its result is the same in any batch."""

import numpy as np
from numpy import ndarray

from nativelike.model.cd.simd import LANES, clamp, kernel, load, maximum, splat, store, summing_kernel, tanh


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
