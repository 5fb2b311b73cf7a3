"""The GPU's kernels. A launch is one step of one direction: the recurrent product and all that follows it, fused.

A program takes ROWS rows and UNITS hidden units of every gate. Its product needs all of the last step's h, so state is
read from one buffer and written to another. h and the weights are float16; sums, gates and cells are float32.
`plan` explains rows and the clock.
"""

# Triton reads annotations: all but `tl.constexpr` are left to the launch.
# ruff: noqa: ANN001, ANN201, ANN202
# mypy: allow-untyped-defs

import triton
import triton.language as tl

ROWS, UNITS, DEPTH = tl.constexpr(64), tl.constexpr(32), tl.constexpr(32)
TRACED = tl.constexpr(5)
"""What CD needs of the plain pass at each token: i, f and g before activation, o after, and the cell."""


@triton.jit
def _tanh(x):
    return 2 * tl.sigmoid(2 * x) - 1


@triton.jit
def _products(h, source, known, V, unit, WIDTH: tl.constexpr, GATES: tl.constexpr):
    """V h for the rows `source`, or zero where they are not `known`. V is (input, gate, unit)."""
    i = tl.zeros((ROWS, UNITS), tl.float32)
    f, g, o = i, i, i
    for first in range(0, WIDTH, DEPTH):
        k = first + tl.arange(0, DEPTH)
        x = tl.load(h + source[:, None] * WIDTH + k[None, :], known[:, None], 0.0)
        weights = V + k[:, None] * 4 * WIDTH + unit
        i = tl.dot(x, tl.load(weights), i)
        f = tl.dot(x, tl.load(weights + WIDTH), f)
        g = tl.dot(x, tl.load(weights + 2 * WIDTH), g)
        if GATES == 4:
            o = tl.dot(x, tl.load(weights + 3 * WIDTH), o)
    return i, f, g, o


@triton.jit(do_not_specialize=["stride", "left", "live"])
def plain_step(
    V, bias, table, ids, stop, steps, h, cell, total, new_h, new_cell, new_total, states, trace,
    stride, left, live, WIDTH: tl.constexpr, STATES: tl.constexpr, TRACE: tl.constexpr,
):  # fmt: skip
    row = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    unit = tl.program_id(1) * UNITS + tl.arange(0, UNITS)[None, :]
    is_live = row < live
    known = tl.load(steps + row, is_live, 0) > left
    token = tl.load(stop + row, is_live, stride * left) - stride * left
    x = table + tl.load(ids + token).to(tl.int64)[:, None] * 4 * WIDTH + unit

    z_i, z_f, z_g, z_o = _products(h, row, known, V, unit, WIDTH, 4)
    z_i += tl.load(x).to(tl.float32) + tl.load(bias + unit)
    z_f += tl.load(x + WIDTH).to(tl.float32) + tl.load(bias + WIDTH + unit)
    z_g += tl.load(x + 2 * WIDTH).to(tl.float32) + tl.load(bias + 2 * WIDTH + unit)
    o = tl.sigmoid(z_o + tl.load(x + 3 * WIDTH).to(tl.float32) + tl.load(bias + 3 * WIDTH + unit))
    own, kept = row[:, None] * WIDTH + unit, is_live[:, None]
    c = tl.sigmoid(z_f) * tl.load(cell + own, known[:, None], 0.0) + tl.sigmoid(z_i) * _tanh(z_g)
    output = o * _tanh(c)

    tl.store(new_h + own, output.to(tl.float16), kept)
    tl.store(new_cell + own, c, kept)
    tl.store(new_total + own, tl.load(total + own, known[:, None], 0.0) + output, kept)
    if STATES:
        tl.store(states + token[:, None] * WIDTH + unit, output, kept)
    if TRACE:
        at = trace + token[:, None] * TRACED * WIDTH + unit
        tl.store(at, z_i, kept)
        tl.store(at + WIDTH, z_f, kept)
        tl.store(at + 2 * WIDTH, z_g, kept)
        tl.store(at + 3 * WIDTH, o, kept)
        tl.store(at + 4 * WIDTH, c, kept)


@triton.jit(do_not_specialize=["stride", "left", "live"])
def span_step(
    V, bias, table, ids, stop, steps, after, parent, h, cell, total, new_h, new_cell, new_total, trace,
    stride, left, live, WIDTH: tl.constexpr,
):  # fmt: skip
    """h, the cell and the total are beta's. The other names are those of `batched`."""
    row = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    unit = tl.program_id(1) * UNITS + tl.arange(0, UNITS)[None, :]
    is_live = row < live
    source = tl.where(tl.load(steps + row, is_live, 0) > left, row, tl.load(parent + row, is_live, -1))
    known = source >= 0
    inside = (tl.load(after + row, is_live, left) < left)[:, None]
    token = tl.load(stop + row, is_live, stride * left) - stride * left
    x = table + tl.load(ids + token).to(tl.int64)[:, None] * 4 * WIDTH + unit
    at = trace + token[:, None] * TRACED * WIDTH + unit

    r_i, r_f, r_g, _ = _products(h, source, known, V, unit, WIDTH, 3)
    r_i += tl.load(x, inside, 0.0).to(tl.float32)
    r_f += tl.load(x + WIDTH, inside, 0.0).to(tl.float32)
    r_g += tl.load(x + 2 * WIDTH, inside, 0.0).to(tl.float32)
    b_i, b_f, b_g = tl.load(bias + unit), tl.load(bias + WIDTH + unit), tl.load(bias + 2 * WIDTH + unit)
    z_i, z_f, z_g = tl.load(at), tl.load(at + WIDTH), tl.load(at + 2 * WIDTH)
    B_i, B_f, B_g = tl.sigmoid(b_i), tl.sigmoid(b_f), _tanh(b_g)
    R_i = (tl.sigmoid(r_i + b_i) - B_i + tl.sigmoid(z_i) - tl.sigmoid(z_i - r_i)) * 0.5
    R_f = (tl.sigmoid(r_f + b_f) - B_f + tl.sigmoid(z_f) - tl.sigmoid(z_f - r_f)) * 0.5
    R_g = (_tanh(r_g + b_g) - B_g + _tanh(z_g) - _tanh(z_g - r_g)) * 0.5
    before = source[:, None] * WIDTH + unit
    beta_c = (R_f + B_f) * tl.load(cell + before, known[:, None], 0.0) + R_i * (R_g + B_g) + B_i * R_g
    beta_c += tl.where(inside, B_i * B_g, 0.0)
    c = tl.load(at + 4 * WIDTH)
    beta_h = tl.load(at + 3 * WIDTH) * (_tanh(beta_c) + _tanh(c) - _tanh(c - beta_c)) * 0.5

    own, kept = row[:, None] * WIDTH + unit, is_live[:, None]
    tl.store(new_h + own, beta_h.to(tl.float16), kept)
    tl.store(new_cell + own, beta_c, kept)
    tl.store(new_total + own, tl.load(total + before, known[:, None], 0.0) + beta_h, kept)
