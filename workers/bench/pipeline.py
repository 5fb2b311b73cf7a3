"""Whole methods, text in and flags out, in this process. No cache is given."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from nativelike.model.detector import Detector
from nativelike.model.results import Method, Result
from nativelike.workers.bench.corpus import Batch, Sample, batches, sentences_in
from nativelike.workers.bench.figures import Agreement, Pipeline
from nativelike.workers.bench.search import bare_lstm
from nativelike.workers.bench.timing import Effort, in_turn, repeat_for


def scan(detector: Detector, batch: Batch, **options: Any) -> list[Result]:
    comments = [sample.comment for sample in batch]
    return detector.scan([c.text for c in comments], markups=[c.markup for c in comments], **options)


def measure_pipeline(detector: Detector, method: Method, work: Iterator[Batch], effort: Effort) -> Pipeline:
    seconds: dict[str, float] = defaultdict(float)
    sentences = 0

    def on_stage(stage: str, taken: float) -> None:
        seconds[stage] += taken

    def job() -> int:
        nonlocal sentences
        batch = next(work)
        scan(detector, batch, method=method, on_stage=on_stage)
        sentences += sentences_in(batch)
        return sentences_in(batch)

    repeat_for(2 * effort.seconds, job)()
    seconds.clear()
    sentences = 0
    turn = 2 * effort.seconds / effort.turns
    jobs = {"bare": repeat_for(turn / 4, bare_lstm()), "scan": repeat_for(turn, job)}
    rates = in_turn(jobs, effort.repeats, effort.turns)
    stages = {stage: 1000 * taken / max(sentences, 1) for stage, taken in seconds.items()}
    return Pipeline(rates["scan"], rates["bare"], stages)


def measure_agreement(detector: Detector, method: Method, samples: Sequence[Sample], seconds: float) -> Agreement:
    """Flags of the tuned path against the eager one's, on as many comments as there is time for."""
    deadline = time.perf_counter() + seconds
    comments = flags = same = 0
    for batch in batches(samples, 16):
        batch = batch[: len(samples) - comments]
        tuned = _flags(scan(detector, batch, method=method))
        with _eager(detector):
            eager = _flags(scan(detector, batch, method=method))
        comments, flags, same = comments + len(batch), flags + len(tuned | eager), same + len(tuned & eager)
        if comments == len(samples) or time.perf_counter() > deadline:
            break
    return Agreement(comments, flags, same)


def _flags(results: Sequence[Result]) -> set[tuple[object, ...]]:
    return {(n, flag.start, flag.end, flag.form, flag.meaning) for n, one in enumerate(results) for flag in one.flags}


@contextmanager
def _eager(detector: Detector) -> Iterator[None]:
    for engine in detector.engines:
        engine.eager = True
    try:
        yield
    finally:
        for engine in detector.engines:
            engine.eager = False
