"""The reader's kernels on a CPU. No passage is affected by another, so its result is the same in any batch."""

from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy import ndarray

from nativelike.model.compute.simd import (
    LANES,
    clamp,
    greatest,
    kernel,
    load,
    maximum,
    splat,
    store,
    summing_kernel,
    tanh,
    total,
)

QUERIES = 8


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
def norm(x: ndarray, change: ndarray, weight: ndarray, bias: ndarray, epsilon: float) -> None:
    """Overwrites `change` with the layer normalisation of `x + change`."""
    width = x.shape[1]
    for row in range(len(x)):
        whole = squares = np.float32(0)
        for j in range(width):
            change[row, j] += x[row, j]
            whole += change[row, j]
        mean = np.float32(whole / width)
        for j in range(width):
            squares += (change[row, j] - mean) * (change[row, j] - mean)
        scale = np.float32(1 / np.sqrt(squares / width + epsilon))
        for j in range(width):
            change[row, j] = (change[row, j] - mean) * scale * weight[j] + bias[j]


@kernel
def attend(query_key_value: ndarray, bounds: ndarray, keys: ndarray, weights: ndarray, out: ndarray) -> None:
    """A head is a whole number of vectors wide.

    `keys` has room for a row for each unit of a head, and `weights` for QUERIES rows; both as long as any passage.
    """
    x, width, size = query_key_value, out.shape[1], len(keys)
    for passage in range(len(bounds) - 1):
        first, last = bounds[passage], bounds[passage + 1]
        length, padded = last - first, (last - first + LANES - 1) // LANES * LANES
        for head in range(0, width, size):
            for key in range(length):
                own = x[first + key, width + head : width + head + size]
                for unit in range(size):
                    keys[unit, key] = own[unit]
            for query in range(first, last, QUERIES):
                for key in range(0, padded, LANES):
                    for n, scores in enumerate(_product(x, query, last - 1, head, keys, 0, key, size)):
                        store(weights, (n, key), scores)
                rows = min(QUERIES, last - query)
                for n in range(rows):
                    weights[n, length:padded] = -np.inf
                    _softmax(weights, n, padded, 1 / np.sqrt(size))
                for unit in range(head, head + size, LANES):
                    for n, mixed in enumerate(_product(weights, 0, rows - 1, 0, x, first, 2 * width + unit, length)):
                        if n < rows:
                            store(out, (query + n, unit), mixed)


@register_jitable(forceinline=True)
def _product(left: Any, row: Any, last: Any, first: Any, right: Any, top: Any, column: Any, size: Any) -> Any:
    """QUERIES rows of `left`, from (row, first), times a vector's columns of `right`, from (top, column).

    Rows past `last` repeat it.
    """
    a = b = c = d = e = f = g = h = splat(0.0)
    for k in range(size):
        v, j = load(right, (top + k, column)), np.uint64(first + k)
        a, b = a + v * left[row, j], b + v * left[min(row + 1, last), j]
        c, d = c + v * left[min(row + 2, last), j], d + v * left[min(row + 3, last), j]
        e, f = e + v * left[min(row + 4, last), j], f + v * left[min(row + 5, last), j]
        g, h = g + v * left[min(row + 6, last), j], h + v * left[min(row + 7, last), j]
    return a, b, c, d, e, f, g, h


@register_jitable(forceinline=True)
def _softmax(weights: Any, row: Any, size: Any, scale: Any) -> None:
    highest, sums = splat(-np.inf), splat(0.0)
    for j in range(0, size, LANES):
        highest = maximum(highest, load(weights, (row, j)))
    top = greatest(highest)
    for j in range(0, size, LANES):
        # exp, to within 1e-7 of the greatest weight.
        t = tanh((load(weights, (row, j)) - top) * (0.5 * scale))
        store(weights, (row, j), (1.0 + t) / (1.0 - t))
        sums += load(weights, (row, j))
    share = 1.0 / splat(total(sums))
    for j in range(0, size, LANES):
        store(weights, (row, j), load(weights, (row, j)) * share)
