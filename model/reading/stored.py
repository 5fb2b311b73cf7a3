"""The reader's weights as they are stored: each large matrix in int8, with a scale for each of its rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nativelike.model.reading.shape import Shape

SCALE = ".scale"
LARGE = 200_000


@dataclass(frozen=True)
class Stored:
    shape: Shape
    arrays: Mapping[str, np.ndarray]
    config: Mapping[str, Any] = field(default_factory=dict)
    """That of transformers, for an encoder which it runs."""

    def floats(self, name: str, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        values = self.arrays[name][rows]
        if name + SCALE in self.arrays:
            return values * self.arrays[name + SCALE][rows, None]
        return values.astype(np.float32)


def rounded(arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    stored = {}
    for name, array in arrays.items():
        stored[name] = np.ascontiguousarray(array)
        if array.ndim == 2 and array.size >= LARGE and array.dtype == np.float32:
            scale = np.abs(array).max(1).clip(1e-12) / 127
            stored |= {name: np.rint(array / scale[:, None]).astype(np.int8, order="C"), name + SCALE: scale}
    return stored
