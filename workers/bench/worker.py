"""Scoring workers, as processes, through a real Redis."""

import random
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import accumulate, chain, count, islice, tee
from pathlib import Path

import numpy as np

from nativelike.model import NativelikeError
from nativelike.model.detector import Detector
from nativelike.stream.store import Store
from nativelike.stream.store.results import State
from nativelike.stream.store.scans import ScanRequest
from nativelike.workers.bench import processes
from nativelike.workers.bench.corpus import Batch, Sample, batches, sentences_in
from nativelike.workers.bench.figures import Rate, Worker
from nativelike.workers.bench.pipeline import scan
from nativelike.workers.bench.timing import Effort, in_turn, rate_of, stolen_seconds
from nativelike.workers.runtime import open_store
from nativelike.workers.settings import Settings

POLL_SECONDS = 0.002
PERCENTILES = (50, 90, 95, 99, 100)


class Load:
    """Feeds the queue, and watches it drain."""

    def __init__(self, store: Store) -> None:
        self.workers: list[subprocess.Popen[bytes]] = []
        self._store, self._ids, self._chance = store, count(), random.Random(0)

    def drain(self, work: Sequence[Batch]) -> int:
        """Submit everything, and wait for the last result."""
        for batch in work:
            self._submit(batch)
        while self._backlog():
            time.sleep(2 * POLL_SECONDS)
        return sum(map(sentences_in, work))

    def latencies(self, samples: Iterator[Sample], rate: float, total: int) -> list[float]:
        """Poisson arrivals.

        Each is timed from when it was due, not when it was sent, so a stall on this side hides nothing.
        """
        started = time.perf_counter()
        due = [started + offset for offset in accumulate(self._chance.expovariate(rate) for _ in range(total))]
        latencies: list[float] = []
        waiting: dict[str, float] = {}
        sent = 0
        while len(latencies) < total:
            ready = int(np.searchsorted(due, time.perf_counter()))
            waiting.update(zip(self._submit(list(islice(samples, ready - sent))), due[sent:ready], strict=True))
            sent = ready
            if self._backlog() < len(waiting):
                statuses, now = self._store.results.statuses(list(waiting)), time.perf_counter()
                done = [id_ for id_, status in zip(waiting, statuses, strict=True) if status.state != State.QUEUED]
                latencies += [now - waiting.pop(id_) for id_ in done]
            time.sleep(POLL_SECONDS)
        return latencies

    def requests(self, work: Iterator[Batch], seconds: float) -> list[float]:
        """One reader asks again and again, at random intervals, while three batches at least are queued."""
        deadline, times = time.perf_counter() + seconds, list[float]()
        while len(times) < 5 or time.perf_counter() < deadline:
            batch = next(work)
            while self._backlog() < 3 * len(batch):
                self._submit(next(work))
            time.sleep(self._chance.uniform(0, 0.1))
            started = time.perf_counter()
            self._store.scans.scan(ScanRequest(batch[0].comment.text, batch[0].comment.markup, asked=True), 120)
            times.append(time.perf_counter() - started)
        self.drain([])
        return times

    def _submit(self, batch: Batch) -> list[str]:
        comments = [replace(sample.comment, id=f"bench-{next(self._ids)}") for sample in batch]
        return [receipt.id for receipt in self._store.queue.submit(comments)]

    def _backlog(self) -> int:
        if any(worker.poll() is not None for worker in self.workers):
            raise NativelikeError("a scoring worker died")
        return self._store.queue.backlog()


def measure_worker(
    detector: Detector, samples: Sequence[Sample], expected: Rate, settings: Settings, folder: Path, effort: Effort
) -> Worker:
    """`expected` is the speed in this process, which sets the size of a pass. The settings' prefix is wiped."""
    per_comment = sentences_in(samples) / len(samples)
    size = max(1, round(6 * effort.seconds / effort.turns * expected.median / per_comment / settings.batch_size))
    here, there = tee(batches(samples, settings.batch_size))
    repeats = min(effort.repeats, 3)

    def in_process() -> int:
        return sum(sentences_in(batch) for batch in islice(here, size) if scan(detector, batch, sentences=False))

    with open_store(settings) as store, ExitStack() as stack:
        stack.callback(wipe, store)
        load = Load(store)

        def drain() -> int:
            return load.drain(list(islice(there, size * len(load.workers))))

        def add_worker() -> None:
            load.workers.append(stack.enter_context(processes.scoring_worker(settings, folder)))
            drain()

        add_worker()
        in_process()
        rounds, stream = [], chain.from_iterable(there)
        latencies: list[float] = []
        stolen = elapsed = 0.0
        for _ in range(repeats):
            # The load is half of the speed just measured, as that of a shared machine drifts.
            rounds.append(in_turn({"in_process": in_process, "one": drain}, 1, effort.turns))
            rate = rounds[-1]["one"].median / per_comment / 2
            before, started = stolen_seconds(), time.perf_counter()
            latencies += load.latencies(stream, rate, max(10, round(60 / repeats * effort.seconds * rate)))
            stolen, elapsed = stolen + stolen_seconds() - before, elapsed + time.perf_counter() - started
        requests = load.requests(batches(samples[::-1], settings.batch_size), 30 * effort.seconds)
        peak = processes.peak_megabytes(load.workers[0])
        add_worker()
        two = in_turn({"two": drain}, repeats, effort.turns)["two"]
        if dead := store.dead.count():
            raise NativelikeError(f"{dead:,} comments could not be scored")
    alone, one = (rate_of([rates[name].median for rates in rounds]) for name in ("in_process", "one"))
    timed = one.median / per_comment / 2, len(latencies), _percentiles(latencies)
    return Worker(alone, one, two, *timed, peak, stolen / elapsed, len(requests), _percentiles(requests))


def _percentiles(seconds: Sequence[float]) -> dict[str, float]:
    return {f"p{p}": 1000 * float(np.percentile(seconds, p)) for p in PERCENTILES}


def wipe(store: Store) -> None:
    redis = store.connection.redis
    keys = redis.scan_iter(store.connection.key("*"), count=1000)
    while some := list(islice(keys, 1000)):
        redis.unlink(*some)
