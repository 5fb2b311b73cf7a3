"""Matrix products with weights that are stored in int8, for processors with VNNI. Importing this imports Numba.

The weights stay exact. Each row of inputs is rounded in a unit of its own, so its result is the same in any batch.
A few inputs of a row are many times the size of the rest, and a unit that fitted them into a byte would leave the rest
only a few steps. So the unit fits the rest, and those few get a second, high byte, which is multiplied separately.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy import ndarray

from nativelike.model.compute.aligned import empty, round_up
from nativelike.model.compute.simd import (
    LANES,
    STRIP,
    above,
    add_quads,
    carry,
    count_bits,
    empty_strip,
    greatest,
    kernel,
    last_bytes,
    load,
    maximum,
    prefetch,
    splat,
    store,
    to_floats,
    total,
)

TILE = 6
PANEL = STRIP * LANES
"""A product works on TILE rows by PANEL columns, and on a quad of inputs at a time: one from each quarter of a row."""
LARGEST = 32_000
"""Steps, in two bytes."""
ROUNDER = 1.5 * 2**23
"""Added to a float32, this rounds it, and leaves the whole number in its last two bytes."""
MOST_WIDE = 100
"""With more wide quads than this, a sum could overflow."""


def fits(weight: ndarray) -> bool:
    return weight.dtype == np.int8 and weight.shape[0] % PANEL == 0 and weight.shape[1] % (4 * LANES) == 0


class Linear:
    """x times the transpose of `weight`, times `scale`, plus `bias`.

    `wide` quads of each row may have high bytes. If no input is below `floor`, saying so halves the unit.
    """

    def __init__(self, weight: ndarray, scale: ndarray, bias: ndarray, wide: int, floor: float | None = None) -> None:
        outputs, quads = len(weight), weight.shape[1] // 4
        self._wide, self._floor = min(wide, quads, MOST_WIDE), np.float32(np.nan if floor is None else floor)
        self._panels = empty(outputs // PANEL, quads, PANEL).view(np.int32)
        _pack(weight.view(np.uint8), self._panels)
        self._columns = empty(3, outputs)
        self._columns[:] = weight.sum(1, np.int32), scale, bias

    def __call__(self, x: ndarray) -> ndarray:
        rows, quads = round_up(len(x), TILE), self._panels.shape[1]
        low, high = np.empty((rows, quads), np.int32), np.zeros((rows, self._wide + 1, 2), np.int32)
        units, offsets = np.zeros((rows, 2), np.float32), np.empty(rows, np.int32)
        _quantise(x, self._floor, low, high, units, offsets)
        out = empty(rows, self._columns.shape[1])
        _multiply(low, high, units, offsets, self._panels, self._columns, out)
        return out[: len(x)]


@kernel
def _pack(weight: ndarray, panels: ndarray) -> None:
    """The instruction wants one factor unsigned, so 128 is added to every weight."""
    n = panels.shape[1]
    for panel in range(len(panels)):
        for column in range(PANEL):
            w = weight[panel * PANEL + column]
            for k in range(n):
                panels[panel, k, column] = _quad(w[k], w[n + k], w[2 * n + k], w[3 * n + k]) ^ 0x80808080


@kernel
def _quantise(x: ndarray, floor: float, low: ndarray, high: ndarray, units: ndarray, offsets: ndarray) -> None:
    """An input is (its low byte + 256 * its high byte + the row's zero) * the row's unit.

    `high` gets the places and high bytes of the wide quads, `units` each row's unit and zero, and `offsets` what takes
    the weights' 128 out of the sums again.
    """
    n, wide, two_sided = low.shape[1], high.shape[1] - 1, np.isnan(floor)
    peaks, steps = np.empty(n, np.float32), np.empty((4, n), np.float32)
    bits = steps.view(np.int32)
    for row in range(len(x)):
        most = splat(0.0)
        for k in range(0, n, LANES):
            peak = splat(0.0)
            for quarter in range(4):
                value = load(x, (row, quarter * n + k))
                peak = maximum(peak, maximum(value, 0.0 - value))
            store(peaks, (k,), peak)
            most = maximum(most, peak)
        largest = greatest(most)
        top = _limit(peaks, largest, wide)
        bottom = -top if two_sided else max(floor, -top)
        unit = np.float32(max((top - bottom) / 253, largest / LARGEST, 1e-30))
        scale = np.float32(1) / unit
        zero, sums = np.rint((top + bottom) * np.float32(0.5) * scale), splat(0.0)
        for k in range(0, n, LANES):
            for quarter in range(4):
                whole = load(x, (row, quarter * n + k)) * scale + (ROUNDER - zero)
                store(steps, (quarter, k), whole)
                sums += whole - ROUNDER
            quarters = load(steps, (0, k)), load(steps, (1, k)), load(steps, (2, k)), load(steps, (3, k))
            store(low, (row, k), last_bytes(*quarters))
        found = 0
        for first in range(0, n, LANES):
            lanes = above(load(peaks, (first,)), top)
            while lanes and found < wide:
                k = first + count_bits(~lanes & (lanes - 1))
                quad = _quad(_high(bits[0, k]), _high(bits[1, k]), _high(bits[2, k]), _high(bits[3, k]))
                high[row, found, 0], high[row, found, 1] = k, quad
                lanes, found = lanes & (lanes - 1), found + 1
        units[row, 0], units[row, 1], offsets[row] = unit, zero, -128 * np.int64(total(sums))


@register_jitable(forceinline=True)
def _limit(peaks: Any, largest: Any, wide: Any) -> Any:
    """The least that no more than `wide` of the peaks exceed, to within 5%, down to a 245th of the largest."""
    limit = largest
    for factor in (0.0625, 0.25, 0.5, 0.7071, 0.8409, 0.917, 0.9576):
        lower, beyond = np.float32(limit * factor), 0
        for k in range(0, len(peaks), LANES):
            beyond += count_bits(above(load(peaks, (k,)), lower))
        limit = lower if beyond <= wide else limit
    return limit


@register_jitable(forceinline=True)
def _high(bits: Any) -> Any:
    """The low byte is signed, so it may borrow from this one."""
    return (bits + 128) >> 8


@register_jitable(forceinline=True)
def _quad(a: Any, b: Any, c: Any, d: Any) -> Any:
    return np.int32(a & 255 | (b & 255) << 8 | (c & 255) << 16 | (d & 255) << 24)


@kernel
def _multiply(
    low: ndarray, high: ndarray, units: ndarray, offsets: ndarray, panels: ndarray, columns: ndarray, out: ndarray
) -> None:
    # The tiles fetch the next panel between them, evenly, so that none waits for memory.
    stride = min(PANEL * TILE // max(len(low), 1) + 1, 16)
    for panel in range(len(panels)):
        ahead = 0
        for row in range(0, len(low), TILE):
            a = b = c = d = e = f = empty_strip()
            for k in range(high.shape[1] - 1):
                a, b = _add_high(a, high, row, k, panels, panel), _add_high(b, high, row + 1, k, panels, panel)
                c, d = _add_high(c, high, row + 2, k, panels, panel), _add_high(d, high, row + 3, k, panels, panel)
                e, f = _add_high(e, high, row + 4, k, panels, panel), _add_high(f, high, row + 5, k, panels, panel)
            a, b, c = carry(a, offsets[row]), carry(b, offsets[row + 1]), carry(c, offsets[row + 2])
            d, e, f = carry(d, offsets[row + 3]), carry(e, offsets[row + 4]), carry(f, offsets[row + 5])
            for k in range(panels.shape[1]):
                prefetch(panels, (panel + 1, 0, ahead))
                ahead += stride
                at = panel, k, 0
                a, b = add_quads(a, low[row, k], panels, at), add_quads(b, low[row + 1, k], panels, at)
                c, d = add_quads(c, low[row + 2, k], panels, at), add_quads(d, low[row + 3, k], panels, at)
                e, f = add_quads(e, low[row + 4, k], panels, at), add_quads(f, low[row + 5, k], panels, at)
            _finish(a, units, columns, out, row, panel)
            _finish(b, units, columns, out, row + 1, panel)
            _finish(c, units, columns, out, row + 2, panel)
            _finish(d, units, columns, out, row + 3, panel)
            _finish(e, units, columns, out, row + 4, panel)
            _finish(f, units, columns, out, row + 5, panel)


@register_jitable(forceinline=True)
def _add_high(sums: Any, high: Any, row: Any, k: Any, panels: Any, panel: Any) -> Any:
    return add_quads(sums, high[row, k, 1], panels, (panel, high[row, k, 0], 0))


@register_jitable(forceinline=True)
def _finish(sums: Any, units: Any, columns: Any, out: Any, row: Any, panel: Any) -> None:
    for n in range(STRIP):
        j = panel * PANEL + n * LANES
        steps = to_floats(sums[n]) + load(columns, (0, j)) * units[row, 1]
        store(out, (row, j), steps * units[row, 0] * load(columns, (1, j)) + load(columns, (2, j)))
