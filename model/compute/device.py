"""Where the networks run. Importing torch takes longer than a short scan does, so it waits until it is needed."""

import logging
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from nativelike.model.errors import NativelikeError

if TYPE_CHECKING:
    import torch

log = logging.getLogger(__name__)

NVIDIA_DEVICE = Path("/dev/nvidiactl")
"""Present where the machine, or the container, has been given an NVIDIA card."""


def choose_device(name: str) -> "torch.device":
    """`auto` is a CUDA GPU if one works, and otherwise the CPU, with a warning if a card is left idle."""
    import torch

    kind, _, number = name.partition(":")
    if name != "auto" and (kind not in ("cpu", "cuda") or not (number or "0").isdecimal()):
        raise NativelikeError(f"unknown device {name!r}; use auto, cpu, cuda or cuda:N")
    if kind == "cpu":
        return torch.device(name)
    cause = _gpu_fault(int(number or 0))
    if not cause:
        return torch.device("cuda" if name == "auto" else name)
    if name != "auto":
        raise NativelikeError(f"device {name} is not available: {cause}")
    if NVIDIA_DEVICE.exists():
        log.warning("there is a GPU, but it cannot be used; using the CPU", extra={"cause": cause})
    return torch.device("cpu")


def _gpu_fault(number: int) -> str:
    """Why that GPU cannot be used, if it cannot. A card that is too old is counted, and fails only when put to work."""
    import torch

    if not torch.backends.cuda.is_built():
        return f"PyTorch {torch.__version__} was built without CUDA; install its CUDA build, or use the GPU image"
    try:
        torch.cuda.init()
        if number >= torch.cuda.device_count():
            return f"PyTorch sees {torch.cuda.device_count()} GPUs"
        torch.ones(1, device=torch.device("cuda", number)).add(1).item()
    except RuntimeError as error:
        return (
            f"{str(error).strip().splitlines()[0]} (this PyTorch needs a driver and a card for CUDA "
            f"{torch.version.cuda}, and the driver's libraries on the library path)"
        )
    return ""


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
