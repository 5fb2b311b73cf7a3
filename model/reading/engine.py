"""Runs the reader on one device. Importing this imports no torch."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

import numpy as np

from nativelike.model.compute.device import Device
from nativelike.model.compute.switch import Meter, Switch
from nativelike.model.reading import OUTPUTS, Gate, Reader
from nativelike.model.reading.light import LightReader
from nativelike.model.reading.shape import BERT
from nativelike.model.reading.stored import Stored

if TYPE_CHECKING:
    from nativelike.model.reading.eager import EagerReader

WORTH_SWITCHING = 3e10
"""Pieces times layers times width squared. On the light path they take as long as loading torch and the kernels."""
PIECES_PER_CALL = 30
"""The light path takes as long to go through the weights as it does to read so many pieces."""
TOLERANCE = 0.25
"""Several times the rounding of int8."""


class ReaderEngine(Switch[Reader]):
    """The tuned path is int8 or int16 on a CPU with AVX2, float16 on a GPU, and otherwise the eager one."""

    def __init__(self, stored: Stored, device: Device, *, meter: Meter | None = None) -> None:
        super().__init__(meter=meter)
        self.shape, self.stored, self._device = stored.shape, stored, device

    def read(self, batch: Sequence[Sequence[int]], gate: Gate | None = None) -> list[np.ndarray]:
        """See `Reader`."""
        if not batch:
            return []
        work = (sum(map(len, batch)) + PIECES_PER_CALL) * self.shape.layers * self.shape.width**2
        return self._choose(work / WORTH_SWITCHING).read(batch, gate)

    def _load_first(self) -> Reader:
        return LightReader(self.stored) if self.shape.architecture == BERT else self._load_eager()

    def _load_eager(self) -> Reader:
        from nativelike.model.reading.eager import EagerReader, load_network

        return EagerReader(load_network(self.stored, self._device.chosen))

    def _load_standard(self) -> Reader:
        # The eager path's float32 weights would double a worker's peak memory.
        return self._load_first() if self._has_kernels else self._load_eager()

    @property
    def _has_kernels(self) -> bool:
        if self._device.chosen.type != "cpu" or self.shape.architecture != BERT:
            return False
        from nativelike.model.compute.simd import FAST_INT16

        return FAST_INT16

    def _load_tuned(self, standard: Reader) -> tuple[Reader, float]:
        if self._device.chosen.type == "cuda":
            import torch

            from nativelike.model.reading.eager import EagerReader

            return EagerReader(cast("EagerReader", standard).network, torch.float16), TOLERANCE
        if not self._has_kernels:
            return standard, TOLERANCE
        from nativelike.model.reading.cpu import CpuReader

        return CpuReader(self.stored), TOLERANCE

    def _sample(self, path: Reader) -> np.ndarray:
        random = np.random.default_rng(0)
        batch = [random.integers(1, self.shape.vocabulary, size).tolist() for size in (3, 21, 8)]
        return np.concatenate(path.read(batch))[:, : 2 * OUTPUTS]
