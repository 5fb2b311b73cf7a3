"""Arrays for the CPU's kernels."""

import math

import numpy as np


def round_up(number: int, unit: int) -> int:
    return -(-number // unit) * unit


def empty(*shape: int) -> np.ndarray:
    """float32, aligned to 64 bytes, so that no vector straddles two cache lines."""
    size = math.prod(shape)
    buffer = np.empty(size + 16, np.float32)
    first = -buffer.ctypes.data % 64 // 4
    return buffer[first : first + size].reshape(shape)


def zeros(*shape: int) -> np.ndarray:
    array = empty(*shape)
    array.fill(0)
    return array
