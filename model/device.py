"""Where the networks run. Importing torch takes longer than a short scan does, so it waits until it is needed."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from nativelike.model.errors import NativelikeError

if TYPE_CHECKING:
    import torch


def choose_device(name: str) -> "torch.device":
    """`auto` is a CUDA GPU if there is one, and otherwise the CPU."""
    import torch

    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    kind, _, number = name.partition(":")
    if kind not in ("cpu", "cuda") or not (number or "0").isdecimal():
        raise NativelikeError(f"unknown device {name!r}; use auto, cpu, cuda or cuda:N")
    if kind == "cuda" and int(number or 0) >= torch.cuda.device_count():
        raise NativelikeError(f"device {name} is not available: torch sees {torch.cuda.device_count()} GPUs")
    return torch.device(name)


def is_out_of_memory(error: Exception) -> bool:
    import torch

    return isinstance(error, torch.OutOfMemoryError)


class Device:
    """A name that cannot work is refused at once. `threads` holds for the whole process."""

    def __init__(self, name: str, threads: int | None = None) -> None:
        self._name, self._threads = name, threads
        if name not in ("auto", "cpu"):
            choose_device(name)
        if threads:
            from threadpoolctl import threadpool_limits

            threadpool_limits(threads, "blas")

    @cached_property
    def chosen(self) -> "torch.device":
        import torch

        if self._threads:
            torch.set_num_threads(self._threads)
        return choose_device(self._name)


@dataclass(frozen=True)
class Weights:
    """A network as it is stored, and the device that it is meant for."""

    arrays: dict[str, np.ndarray]
    device: Device

    def tensors(self) -> dict[str, "torch.Tensor"]:
        import torch

        return {name: torch.from_numpy(array) for name, array in self.arrays.items()}
