"""Processes that prepare text while the scanning process keeps its device busy. They import no torch."""

import gc
import logging
import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from multiprocessing.process import BaseProcess
from threading import Thread
from typing import Any, TypeVar, cast

from threadpoolctl import threadpool_limits

from nativelike.model.compute.timing import Stopwatch
from nativelike.model.results import Markup
from nativelike.model.scanning.preparing import WARM_UP, Preparer
from nativelike.model.text.passages import to_passages

FEWEST_ITEMS, MOST_ITEMS = 16, 128
"""In one task. Fewer are not worth sending, and more would keep the device waiting for its first work."""
RESTART_SECONDS = 60
A = TypeVar("A")
B = TypeVar("B")
Step = Callable[[Preparer, Sequence[A], Stopwatch], list[B]]

log = logging.getLogger(__name__)
_preparer: Preparer


class Pool:
    """If a process dies, the caller does the work itself, and the pool starts again a minute later."""

    def __init__(self, preparer: Preparer, processes: int) -> None:
        self._preparer, self._processes = preparer, processes
        self._executor: ProcessPoolExecutor | None = None
        self._start_at = 0.0

    def warm_up(self) -> None:
        for future in [self._submit(os.getpid) for _ in range(self._processes)]:
            self._result(future)

    def map(self, step: Step[A, B], own: Preparer, items: Sequence[A], watch: Stopwatch) -> Iterator[B]:
        """The items of `step(own, items, watch)`. The later ones are worked on while the caller uses the first."""
        size = min(max(len(items) // (2 * self._processes + 2), FEWEST_ITEMS), MOST_ITEMS)
        tasks = [items[first : first + size] for first in range(size, len(items), size)]
        futures = [self._submit(_run, step, own.prior is not None, task) for task in tasks]
        try:
            yield from step(own, items[:size], watch)
            for task, future in zip(tasks, futures, strict=True):
                with watch("preparers"):
                    done = self._result(future)
                yield from done or step(own, task, watch)
        finally:
            for future in filter(None, futures):
                future.cancel()

    def _submit(self, function: Callable[..., Any], *args: Any) -> Future[Any] | None:
        if not self._executor and time.monotonic() >= self._start_at:
            # A fork would inherit the GPU's context and the other threads' locks.
            context = multiprocessing.get_context("spawn")
            self._executor = ProcessPoolExecutor(self._processes, context, _start, (self._preparer,))
        try:
            return self._executor.submit(function, *args) if self._executor else None
        except (BrokenExecutor, OSError) as error:
            self._give_up(error)
            return None

    def _result(self, future: Future[Any] | None) -> Any:
        try:
            return future and future.result()
        except BrokenExecutor as error:
            self._give_up(error)
            return None

    def _give_up(self, error: Exception) -> None:
        if self._executor:
            log.warning("a preparer died; preparing text in this process for a minute", extra={"cause": str(error)})
            self._executor.shutdown(wait=False)
            self._executor, self._start_at = None, time.monotonic() + RESTART_SECONDS


def _start(preparer: Preparer) -> None:
    global _preparer
    _preparer = preparer
    # Ctrl-C reaches every process of the terminal, and the parent wants to finish its batch.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with, args=(cast(BaseProcess, multiprocessing.parent_process()),), daemon=True).start()
    threadpool_limits(1)
    [sentences] = preparer.split([(WARM_UP, Markup.REDDIT)], Stopwatch())
    preparer.prepare([passage for passage, _ in to_passages(WARM_UP, sentences)], Stopwatch())
    gc.freeze()


def _end_with(parent: BaseProcess) -> None:
    parent.join()
    os._exit(0)


def _run(step: Step[A, B], with_glossary: bool, items: Sequence[A]) -> list[B]:
    return step(_preparer if with_glossary else Preparer(), items, Stopwatch())
