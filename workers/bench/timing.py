"""Timing with warm-up and repeats."""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from nativelike.workers.bench.figures import Rate

Job = Callable[[], float]
"""Does some work, and returns how many sentences that was."""


@dataclass(frozen=True)
class Effort:
    repeats: int
    seconds: float
    """The unit of every measurement's length, so that a run takes about as long on any machine."""
    comments: int
    """The most that are used."""
    turns: int = 1
    """That a method or a worker takes, in each repeat, with what it is compared with."""
    flags: int = 2000
    """Flagged comments in the store while a page of them is timed."""
    characters: int = 50_000
    """In each awkward text."""
    eager_units: int = 150
    """Spent on comparing the default method's flags with the eager path's."""


FULL = Effort(repeats=5, seconds=0.6, comments=10_000, turns=5, flags=200_000)
SHORT = Effort(repeats=3, seconds=0.3, comments=5000, turns=2, flags=20_000, eager_units=50)
QUICK = Effort(repeats=1, seconds=0.15, comments=1000, characters=2000, eager_units=15)


def counting(done: float, work: Callable[[], object]) -> Job:
    def run() -> float:
        work()
        return done

    return run


def repeat_for(seconds: float, job: Job) -> Job:
    """The job at least once, and again until the time is up."""

    def run() -> float:
        deadline = time.perf_counter() + seconds
        done = job()
        while time.perf_counter() < deadline:
            done += job()
        return done

    return run


def in_turn(jobs: Mapping[str, Job], repeats: int, turns: int = 1) -> dict[str, Rate]:
    """Jobs take `turns` turns in each repeat, so that a machine whose speed drifts moves them all alike.

    Warm them up first.
    """
    rates: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(repeats):
        done, taken = dict.fromkeys(jobs, 0.0), dict.fromkeys(jobs, 0.0)
        for name in [*jobs] * turns:
            started = time.perf_counter()
            done[name] += jobs[name]()
            taken[name] += time.perf_counter() - started
        for name in jobs:
            rates[name].append(done[name] / taken[name])
    return {name: rate_of(own) for name, own in rates.items()}


def rate_of(repeats: Sequence[float]) -> Rate:
    return Rate(statistics.median(repeats), min(repeats), max(repeats))


def stolen_seconds() -> float:
    """How long, since it started, this virtual machine's cores have waited for their host. Only Linux tells."""
    counters = Path("/proc/stat")
    return int(counters.read_text().split()[8]) / 100 if counters.exists() else 0.0
