"""The CPU's kernels, for one direction of the LSTM. `plan` explains rows and the clock, and `cpu` makes the arrays.

`width` is the hidden size, rounded up to whole vectors; the gates i, f, g and o lie side by side, `width` apart. No row
is affected by another, so a sentence's result is the same in any batch.
"""

from typing import Any

from numba.extending import register_jitable
from numpy import ndarray

from nativelike.model.compute import int16
from nativelike.model.compute.simd import FAST_INT16, LANES, kernel, load, sigmoid, splat, store, tanh

TILE = 4
PANEL = 3 * LANES
"""A product works on TILE rows by PANEL columns: 12 sums, 3 weights and an input fill AVX2's 16 registers."""

Z_I, Z_F, Z_G, I, F, G, O, C, TANH_C = range(9)  # noqa: E741
TRACED = 9
"""What CD needs of the plain pass at each token: three gates before activation, four after, and the cell."""


@kernel
def multiply(x: ndarray, rows: int, panels: ndarray, out: ndarray) -> None:
    """The first `rows` of `x`, times as many panels of a matrix as fit in `out`. It may go on to a whole TILE."""
    for panel in range(out.shape[1] // PANEL):
        for row in range(0, rows, TILE):
            a = b = c = d = splat(0.0), splat(0.0), splat(0.0)
            if rows - row <= 2:
                # A quiet worker's batch is often a sentence or two.
                for k in range(panels.shape[1]):
                    w = _weights(panels, panel, k)
                    a, b = _add(a, x[row, k], w), _add(b, x[row + 1, k], w)
            else:
                for k in range(panels.shape[1]):
                    w = _weights(panels, panel, k)
                    a, b = _add(a, x[row, k], w), _add(b, x[row + 1, k], w)
                    c, d = _add(c, x[row + 2, k], w), _add(d, x[row + 3, k], w)
            for n, sums in enumerate((a, b, c, d)):
                for third in range(3):
                    store(out, (row + n, panel * PANEL + third * LANES), sums[third])


@register_jitable(forceinline=True)
def _weights(panels: ndarray, panel: int, k: int) -> Any:
    return load(panels, (panel, k, 0)), load(panels, (panel, k, LANES)), load(panels, (panel, k, 2 * LANES))


@register_jitable(forceinline=True)
def _add(sums: Any, x: float, weights: Any) -> Any:
    return sums[0] + x * weights[0], sums[1] + x * weights[1], sums[2] + x * weights[2]


@kernel
def plain_pass(
    weights: tuple[ndarray, ndarray, ndarray, ndarray],
    stride: int,
    rows: tuple[ndarray, ndarray],
    work: tuple[ndarray, ndarray, ndarray, ndarray],
    states: ndarray,
    trace: ndarray,
) -> None:
    """Adds each row's h to `total`. Fills in `states` and `trace` for each token, unless they are empty."""
    V, bias, table, slots = weights
    stop, steps = rows
    product, h, cell, total = work
    width = h.shape[1]
    live = 0
    for left in range(steps[0], 0, -1):
        multiply(h, live, V, product)
        while live < len(steps) and steps[live] >= left:
            live += 1
        for row in range(live):
            token = stop[row] - stride * left
            slot = slots[token]
            for j in range(0, width, LANES):
                j_f, j_g, j_o = j + width, j + 2 * width, j + 3 * width
                z_i = load(product, (row, j)) + load(table, (slot, j)) + load(bias, (0, j))
                z_f = load(product, (row, j_f)) + load(table, (slot, j_f)) + load(bias, (1, j))
                z_g = load(product, (row, j_g)) + load(table, (slot, j_g)) + load(bias, (2, j))
                z_o = load(product, (row, j_o)) + load(table, (slot, j_o)) + load(bias, (3, j))
                i, f, g, o = sigmoid(z_i), sigmoid(z_f), tanh(z_g), sigmoid(z_o)
                c = f * load(cell, (row, j)) + i * g
                tanh_c = tanh(c)
                output = o * tanh_c
                store(cell, (row, j), c)
                store(h, (row, j), output)
                store(total, (row, j), load(total, (row, j)) + output)
                if len(states):
                    store(states, (token, j), output)
                if len(trace):
                    for what, value in enumerate((z_i, z_f, z_g, i, f, g, o, c, tanh_c)):
                        store(trace, (token, what, j), value)


@kernel
def span_pass(
    weights: tuple[ndarray, ndarray, ndarray, ndarray],
    stride: int,
    rows: tuple[ndarray, ndarray, ndarray, ndarray],
    work: tuple[ndarray, ndarray, ndarray, ndarray],
    trace: ndarray,
    rounded: tuple[ndarray, ...],
) -> None:
    """Adds each row's beta_h to `total`. The names are those of `batched`. `rounded` is V as `int16` operands."""
    V, bias, table, slots = weights
    stop, steps, after, parent = rows
    product, beta_h, beta_c, total = work
    width = beta_h.shape[1]
    live = 0
    for left in range(steps[0], 0, -1):
        if not FAST_INT16:
            multiply(beta_h, live, V, product)
        elif live:
            int16.apply(rounded, beta_h[:live], product)
        while live < len(steps) and steps[live] >= left:
            source = parent[live]
            if source >= 0:
                for j in range(0, 3 * width, LANES):
                    store(product, (live, j), load(product, (source, j)))
                for j in range(0, width, LANES):
                    store(beta_c, (live, j), load(beta_c, (source, j)))
                    store(total, (live, j), load(total, (source, j)))
            live += 1
        for row in range(live):
            token = stop[row] - stride * left
            slot, inside = slots[token], left > after[row]
            for j in range(0, width, LANES):
                j_f, j_g = j + width, j + 2 * width
                r_i, r_f, r_g = load(product, (row, j)), load(product, (row, j_f)), load(product, (row, j_g))
                B_i, B_f, B_g = load(bias, (4, j)), load(bias, (5, j)), load(bias, (6, j))
                own = splat(0.0)
                if inside:
                    r_i += load(table, (slot, j))
                    r_f += load(table, (slot, j_f))
                    r_g += load(table, (slot, j_g))
                    own = B_i * B_g
                R_i = sigmoid(r_i + load(bias, (0, j))) - sigmoid(load(trace, (token, Z_I, j)) - r_i)
                R_f = sigmoid(r_f + load(bias, (1, j))) - sigmoid(load(trace, (token, Z_F, j)) - r_f)
                R_g = tanh(r_g + load(bias, (2, j))) - tanh(load(trace, (token, Z_G, j)) - r_g)
                R_i = 0.5 * (R_i + load(trace, (token, I, j)) - B_i)
                R_f = 0.5 * (R_f + load(trace, (token, F, j)) - B_f)
                R_g = 0.5 * (R_g + load(trace, (token, G, j)) - B_g)
                c = (R_f + B_f) * load(beta_c, (row, j)) + R_i * (R_g + B_g) + B_i * R_g + own
                store(beta_c, (row, j), c)
            # A loop of its own keeps the chain of dependent divisions short.
            for j in range(0, width, LANES):
                c = load(beta_c, (row, j))
                of_beta = tanh(c) + load(trace, (token, TANH_C, j)) - tanh(load(trace, (token, C, j)) - c)
                output = 0.5 * load(trace, (token, O, j)) * of_beta
                store(beta_h, (row, j), output)
                store(total, (row, j), load(total, (row, j)) + output)
