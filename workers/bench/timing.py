"""Timing with warm-up and repeats."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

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


FULL = Effort(repeats=5, seconds=0.6, comments=10_000)
QUICK = Effort(repeats=1, seconds=0.15, comments=1000)


def repeat_for(seconds: float, job: Job) -> Job:
    """The job at least once, and again until the time is up."""

    def run() -> float:
        deadline = time.perf_counter() + seconds
        done = job()
        while time.perf_counter() < deadline:
            done += job()
        return done

    return run


def in_turn(jobs: Mapping[str, Job], repeats: int) -> dict[str, Rate]:
    """Jobs take turns, so that a machine whose speed drifts moves them all alike. Warm them up first."""
    rates: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(repeats):
        for name, job in jobs.items():
            started = time.perf_counter()
            rates[name].append(job() / (time.perf_counter() - started))
    return {name: Rate(statistics.median(own), min(own), max(own)) for name, own in rates.items()}
