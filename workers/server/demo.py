"""The demo's made-up communities."""

import random
import secrets
import time
from collections.abc import Generator
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from threading import Event

from nativelike.stream.platforms.files.source import read_records
from nativelike.stream.platforms.source import Batch
from nativelike.stream.records import Comment
from nativelike.stream.store.suggestions import Suggestion
from nativelike.workers import score
from nativelike.workers.ingest import Ingest
from nativelike.workers.runtime import Role, Runtime

COMMENTS = Path(__file__).parents[1] / "data" / "demo.jsonl"
HEAD_START = 24
"""Comments that arrive at once, so that the first view is not empty."""
QUESTIONS = (("weekendbakers", "autolyse", 4), ("tinygamedev", "coyote time", 3), ("newintown", "warm rent", 2))
"""Expressions that made-up readers asked about, and how often."""


class DemoSource:
    """The bundled comments, round and round under new ids."""

    name = "demo"

    def __init__(self, rate: float) -> None:
        self._rate = rate

    def batches(self, stop: Event) -> Generator[Batch, None, None]:
        bundled = [record for record in read_records(COMMENTS) if isinstance(record, Comment)]
        run = secrets.token_hex(2)
        # Later rounds leave some comments out, each with its own odds, so that the rankings are not all ties.
        chance = random.Random(0)
        odds = [chance.uniform(0.2, 1) for _ in bundled]
        comments = (
            replace(comment, id=f"{comment.id}-{run}-{lap}", link=f"https://example.com/{comment.id}")
            for lap in count()
            for comment, likely in zip(bundled, odds, strict=True)
            if lap == 0 or chance.random() < likely
        )
        started, sent = time.monotonic(), 0
        while not stop.wait(0.05):
            due = min(HEAD_START + int((time.monotonic() - started) * self._rate) - sent, 200)
            sent += due
            yield Batch(list(islice(comments, due)))


def demo_roles(rate: float) -> list[Role]:
    """A scorer, and the made-up comments."""
    loaded, ingest = Event(), Ingest(DemoSource(rate)).role

    def load_and_score(runtime: Runtime) -> None:
        from nativelike.workers.settings.detector import detector_for

        detector = detector_for(runtime.settings)
        # The tuned kernels take longer to compile than they would ever save here.
        for engine in detector.engines:
            engine.eager = True
        detector.warm_up()
        loaded.set()
        score.Scorer(runtime, detector).run()

    def send(runtime: Runtime) -> None:
        for community, form, times in QUESTIONS:
            runtime.store.suggestions.add(community, Suggestion(form, count=times))
        # Comments that queued while the model loaded would make the charts show a latency of seconds.
        while not (loaded.wait(0.1) or runtime.stop.is_set()):
            pass
        ingest.run(runtime)

    return [Role(score.NAME, load_and_score), replace(ingest, run=send)]
