"""Hands a device its work in passes, prepared here or in a pool of processes."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from nativelike.model.parts import Parts
from nativelike.model.preparing import Prepared, Preparer
from nativelike.model.results import Markup, Method
from nativelike.model.text.sentences import Tokens
from nativelike.model.timing import Stopwatch
from nativelike.model.windows import Words

if TYPE_CHECKING:
    from nativelike.model.pool import Pool

WINDOWS_PER_PASS = {"cpu": 512, "cuda": 8192}
OVERLAPPED_PASSES, FEWEST_PER_PASS = 4, {"cpu": 32, "cuda": 256}
"""With a pool, a batch is cut finer, so that one pass is scored while the next is prepared."""
PREPARERS = {"cpu": 0, "cuda": 2}


class Feeder:
    """The pool starts with the tuned kernels: like them, it would only delay a short scan."""

    def __init__(self, parts: Parts, preparers: int | None) -> None:
        self._parts, self._wanted = parts, preparers

    @property
    def preparers(self) -> int:
        """How many processes the pool has now."""
        if not self._parts.meter.full:
            return 0
        return PREPARERS[self._parts.device.type] if self._wanted is None else self._wanted

    def warm_up(self) -> None:
        if self.preparers:
            self._pool.warm_up()

    def sentences(self, texts: Sequence[tuple[str, Markup]], watch: Stopwatch) -> list[list[Tokens]]:
        own = Preparer(self._parts.vocabulary, None)
        return list(self._pool.map(Preparer.split, own, texts, watch)) if self.preparers else own.split(texts, watch)

    def passes(
        self, windows: Sequence[Words], method: Method, watch: Stopwatch, most: int | None = None
    ) -> Iterator[list[Prepared]]:
        parts = self._parts
        own = Preparer(parts.vocabulary, parts.prior if method is Method.DEFAULT else None)
        # Until the switch the work is done in NumPy, and asking for the device would import torch.
        kind = parts.device.type if parts.meter.full else "cpu"
        size = most or WINDOWS_PER_PASS[kind]
        if not self.preparers:
            yield from (own.prepare(windows[first : first + size], watch) for first in range(0, len(windows), size))
            return
        count = max(min(len(windows) // FEWEST_PER_PASS[kind], OVERLAPPED_PASSES), len(windows) // size + 1)
        prepared = self._pool.map(Preparer.prepare, own, windows, watch)
        while part := list(islice(prepared, len(windows) // count + 1)):
            yield part

    @cached_property
    def _pool(self) -> "Pool":
        from nativelike.model.pool import Pool

        return Pool(Preparer(self._parts.vocabulary, self._parts.prior), self.preparers)
