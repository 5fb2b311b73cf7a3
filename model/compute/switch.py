"""Which of a network's three paths does its work: the light one, the eager one or the tuned one."""

import logging
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Generic, Protocol, TypeVar

import numpy as np

log = logging.getLogger(__name__)


class Named(Protocol):
    @property
    def name(self) -> str: ...


P = TypeVar("P", bound=Named)


class Meter:
    """The work done before the switch. Networks that share a meter switch together, as they share most of its cost."""

    def __init__(self) -> None:
        self.spent = 0.0
        """At 1, the work has taken about as long as loading torch and the kernels does."""

    @property
    def full(self) -> bool:
        return self.spent >= 1

    def fill(self) -> None:
        self.spent = 1


class Switch(ABC, Generic[P]):
    """Starts on a path that is quick to load, and switches to the tuned one at `warm_up`, or after enough work."""

    def __init__(self, *, eager: bool = False, meter: Meter | None = None) -> None:
        self.eager = eager
        """Keep to eager PyTorch. May be changed at any time."""
        self.fell_back = False
        """The tuned path failed its check, so the eager one is in use instead."""
        self._meter = meter or Meter()
        self._settled: P | None = None

    @property
    def path(self) -> str:
        """What is in use now, in words."""
        return self._current.name

    def warm_up(self) -> None:
        """Switch now: load or compile the kernels, and check them."""
        if self.eager or self._settled:
            return
        self._meter.fill()
        # The first path's copy of the weights is not needed again, nor is the standard's after the check.
        vars(self).pop("_first", None)
        standard = self._load_standard()
        try:
            tuned, tolerance = self._load_tuned(standard)
            found, expected = self._sample(tuned), self._sample(standard)
            difference = (abs(found - expected) / abs(expected).clip(1)).max()
            cause = "" if difference <= tolerance else f"its results differ from float32's by {difference:.2g}"
        except Exception as error:
            cause = f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"
        if cause:
            log.warning("the tuned path failed its check; using the slower eager path", extra={"cause": cause})
        self._settled, self.fell_back = self._eager if cause else tuned, bool(cause)

    def _choose(self, cost: float) -> P:
        """The path for work that would fill this much of the meter."""
        if not self.eager:
            self._meter.spent += cost
            if self._meter.full:
                self.warm_up()
        return self._current

    @property
    def _current(self) -> P:
        return self._eager if self.eager else self._settled or self._first

    @cached_property
    def _eager(self) -> P:
        return self._load_eager()

    @cached_property
    def _first(self) -> P:
        return self._load_first()

    def _load_standard(self) -> P:
        """A float32 path to check the tuned one against."""
        return self._load_eager()

    @abstractmethod
    def _load_first(self) -> P: ...

    @abstractmethod
    def _load_eager(self) -> P: ...

    @abstractmethod
    def _load_tuned(self, standard: P) -> tuple[P, float]:
        """Also the greatest difference from the standard that is rounding, not a fault. Relative above 1."""

    @abstractmethod
    def _sample(self, path: P) -> np.ndarray:
        """The path's results on a fixed input."""
