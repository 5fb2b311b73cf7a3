"""Matrix products with weights that are stored in int8, for processors with AMX. Importing this imports Numba.

AMX multiplies whole tiles of bytes, so fast that every input can have two bytes. The weights stay exact. Each row of
inputs is rounded in a unit of its own, so its result is the same in any batch.
"""

import ctypes
import sys
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import register_jitable
from numpy import ndarray

from nativelike.model.compute.aligned import empty, round_up
from nativelike.model.compute.int8 import ROUNDER
from nativelike.model.compute.simd import (
    HAS_AMX,
    address,
    greatest,
    instruction,
    kernel,
    last_bytes,
    load,
    maximum,
    prefetch,
    splat,
    store,
    to_floats,
)

SIDE = 16
"""A tile is SIDE rows of SIDE int32: sums, or quads of bytes, one from each quarter of a row of inputs or weights."""
PANEL = 2 * SIDE
"""A product works on SIDE rows by PANEL columns."""
BASE = 254
"""An input is (its low byte + BASE * its high byte) * its row's unit."""
LAYOUT = np.array([1] + [0] * 15 + [4 * SIDE, 0] * 8 + [0] * 16 + [SIDE] * 8 + [0] * 8, np.uint8).view(np.int32)
"""For `ldtilecfg`: palette 1, then the bytes in a row and the rows of each of the eight tiles."""
ARCH_PRCTL, REQUEST_PERMISSION, TILE_DATA = 158, 0x1023, 18


@cache
def is_usable() -> bool:
    """Linux lets a process use the tiles only once it has asked."""
    if not HAS_AMX or sys.platform != "linux":
        return False
    return not ctypes.CDLL(None).syscall(*map(ctypes.c_long, (ARCH_PRCTL, REQUEST_PERMISSION, TILE_DATA)))


class Linear:
    """x times the transpose of `weight`, times `scale`, plus `bias`."""

    def __init__(self, weight: ndarray, scale: ndarray, bias: ndarray) -> None:
        panels, steps = len(weight) // PANEL, weight.shape[1] // (4 * SIDE)
        self._panels = empty(panels, steps, 2, SIDE, SIDE).view(np.int32)
        tiles = weight.reshape(panels, 2, SIDE, 4, steps, SIDE).transpose(0, 4, 1, 5, 2, 3)
        self._panels.view(np.int8).reshape(tiles.shape)[:] = tiles
        self._columns = empty(2, len(weight))
        self._columns[:] = scale, bias

    def __call__(self, x: ndarray) -> ndarray:
        rows = round_up(len(x), SIDE)
        # The padding may hold any bytes: it meets a unit of zero.
        tiles = empty(rows // SIDE, *self._panels.shape[1:]).view(np.int32)
        units, out = np.zeros(rows, np.float32), empty(rows, self._columns.shape[1])
        _quantise(x, tiles, units)
        _multiply(LAYOUT, tiles, units, self._panels, self._columns, empty(4, SIDE, SIDE).view(np.int32), out)
        return out[: len(x)]


@kernel
def _quantise(x: ndarray, tiles: ndarray, units: ndarray) -> None:
    n = x.shape[1] // 4
    for row in range(len(x)):
        most = least = splat(1e-20)
        for k in range(0, 4 * n, SIDE):
            value = load(x, (row, k))
            most, least = maximum(most, value), maximum(least, 0.0 - value)
        units[row] = greatest(maximum(most, least)) / (127 * BASE)
        scale = np.float32(1) / units[row]
        for k in range(0, n, SIDE):
            a, b = _split(load(x, (row, k)) * scale), _split(load(x, (row, n + k)) * scale)
            c, d = _split(load(x, (row, 2 * n + k)) * scale), _split(load(x, (row, 3 * n + k)) * scale)
            for byte in range(2):
                quads = last_bytes(a[byte], b[byte], c[byte], d[byte])
                store(tiles, (row // SIDE, k // SIDE, byte, row % SIDE, 0), quads)


@register_jitable(forceinline=True)
def _split(steps: Any) -> Any:
    """The low and the high byte, each as the last byte of a float."""
    high = steps * (1 / BASE) + ROUNDER
    return steps - (high - ROUNDER) * BASE + ROUNDER, high


@kernel
def _multiply(
    layout: ndarray, tiles: ndarray, units: ndarray, panels: ndarray, columns: ndarray, sums: ndarray, out: ndarray
) -> None:
    """Tiles 0 to 3 hold sums, 4 and 5 the inputs' low and high bytes, and 6 and 7 weights."""
    _configure(layout, (0,))
    # The rows fetch the next panel between them, evenly, so that none waits for memory.
    lines = (2 * SIDE + len(tiles) - 1) // max(len(tiles), 1)
    for panel in range(len(panels)):
        ahead = 0
        for top in range(len(tiles)):
            _clear(0)
            _clear(1)
            _clear(2)
            _clear(3)
            for k in range(panels.shape[1]):
                _stream(tiles, (top, k, 0, 0, 0), 4)
                _load(panels, (panel, k, 0, 0, 0), 6)
                _add_products(0, 4, 6)
                _load(panels, (panel, k, 1, 0, 0), 7)
                _add_products(1, 4, 7)
                _stream(tiles, (top, k, 1, 0, 0), 5)
                _add_products(2, 5, 6)
                _add_products(3, 5, 7)
                for line in range(4 * k, min(4 * k + 4, 2 * SIDE)):
                    prefetch(out, (top * SIDE + line // 2, panel * PANEL + line % 2 * SIDE))
                for _ in range(lines):
                    prefetch(panels, (panel + 1, 0, 0, 0, ahead))
                    ahead += SIDE
            _store(sums, (0, 0, 0), 0)
            _store(sums, (1, 0, 0), 1)
            _store(sums, (2, 0, 0), 2)
            _store(sums, (3, 0, 0), 3)
            for row in range(SIDE):
                for half in range(2):
                    j = panel * PANEL + half * SIDE
                    steps = to_floats(load(sums, (2 + half, row, 0))) * BASE + to_floats(load(sums, (half, row, 0)))
                    scale = load(columns, (0, j)) * units[top * SIDE + row]
                    store(out, (top * SIDE + row, j), steps * scale + load(columns, (1, j)))
    _release()


def _call(builder: Any, name: str, *args: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [arg.type for arg in args])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.{name}"), args)


def _tile(number: Any) -> Any:
    """An instruction names its tiles, so each must be a literal."""
    return ir.IntType(8)(number.literal_value)


def _transfer(name: str) -> Any:
    """Between a tile and the SIDE rows from `array[index]` on."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        first = builder.bitcast(address(context, builder, signature, args), cgutils.voidptr_t)
        _call(builder, name, _tile(signature.args[2]), first, ir.IntType(64)(4 * SIDE))

    return instruction(prefer_literal=True)(lambda typing, array, index, tile: (types.void(array, index, tile), emit))


_load, _stream, _store = _transfer("tileloadd64"), _transfer("tileloaddt164"), _transfer("tilestored64")
"""`_stream` leaves the first-level cache to the weights."""


@instruction
def _configure(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        _call(builder, "ldtilecfg", builder.bitcast(address(context, builder, signature, args), cgutils.voidptr_t))

    return types.void(array, index), emit


@instruction(prefer_literal=True)
def _clear(typing: Any, tile: Any) -> Any:
    return types.void(tile), lambda _, builder, *__: _call(builder, "tilezero", _tile(tile))


@instruction(prefer_literal=True)
def _add_products(typing: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    tiles = sums, inputs, weights
    return types.void(*tiles), lambda _, builder, *__: _call(builder, "tdpbssd", *map(_tile, tiles))


@instruction
def _release(typing: Any) -> Any:
    """Or every switch of thread would save the tiles."""
    return types.void(), lambda _, builder, *__: _call(builder, "tilerelease")
