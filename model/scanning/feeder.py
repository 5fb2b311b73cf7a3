"""Hands a device its work in passes, prepared here or in a pool of processes."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from nativelike.model.compute.timing import Stopwatch
from nativelike.model.ranking.candidates import Prepared
from nativelike.model.results import Markup, Method
from nativelike.model.scanning.parts import Parts
from nativelike.model.scanning.preparing import Preparer
from nativelike.model.text.passages import Passage
from nativelike.model.text.sentences import Tokens

if TYPE_CHECKING:
    from nativelike.model.scanning.pool import Pool

PASSAGES_PER_PASS = {"cpu": 512, "cuda": 8192}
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
        own = Preparer()
        return list(self._pool.map(Preparer.split, own, texts, watch)) if self.preparers else own.split(texts, watch)

    def passes(
        self, passages: Sequence[Passage], method: Method, watch: Stopwatch, tokens: int | None = None
    ) -> Iterator[list[Prepared]]:
        """Given `tokens`, a pass ends with the passage that takes it past so many."""
        parts = self._parts
        own = parts.preparer if method is Method.DEFAULT else Preparer()
        # Until the switch the work is done in NumPy, and asking for the device would import torch.
        kind = parts.device.type if parts.meter.full else "cpu"
        size = PASSAGES_PER_PASS[kind]
        if self.preparers:
            count = max(min(len(passages) // FEWEST_PER_PASS[kind], OVERLAPPED_PASSES), len(passages) // size + 1)
            size = len(passages) // count + 1
        runs = _runs(passages, size, tokens or math.inf)
        if not self.preparers:
            yield from (own.prepare(run, watch) for run in runs)
            return
        prepared = self._pool.map(Preparer.prepare, own, passages, watch)
        yield from (list(islice(prepared, len(run))) for run in runs)

    @cached_property
    def _pool(self) -> "Pool":
        from nativelike.model.scanning.pool import Pool

        return Pool(self._parts.preparer, self.preparers)


def _runs(passages: Sequence[Passage], size: int, tokens: float) -> Iterator[Sequence[Passage]]:
    first = held = 0
    for end, passage in enumerate(passages, 1):
        held += len(passage.cased)
        if end == len(passages) or end - first == size or held >= tokens:
            yield passages[first:end]
            first, held = end, 0
