"""The demo's made-up communities."""

import secrets
import time
from collections.abc import Generator
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from threading import Event

from nativelike.stream.records import Comment
from nativelike.stream.scans import ScanRequest, ScanTimeoutError
from nativelike.stream.sources import Batch
from nativelike.stream.sources.files import read_records
from nativelike.stream.suggestions import Suggestion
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
        comments = (
            replace(comment, id=f"{comment.id}-{run}-{lap}", link=f"https://example.com/{comment.id}")
            for lap in count()
            for comment in bundled
        )
        started, sent = time.monotonic(), 0
        while not stop.wait(0.05):
            due = min(HEAD_START + int((time.monotonic() - started) * self._rate) - sent, 200)
            sent += due
            yield Batch(list(islice(comments, due)))


def demo_role(rate: float) -> Role:
    def run(runtime: Runtime) -> None:
        for community, form, times in QUESTIONS:
            runtime.store.suggestions.add(community, Suggestion(form, count=times))
        # Comments that queued while the model loaded would make the charts show a latency of seconds.
        while not runtime.stop.is_set() and not _scorer_answers(runtime):
            pass
        ingest.run(runtime)

    ingest = Ingest(DemoSource(rate)).role
    return replace(ingest, run=run)


def _scorer_answers(runtime: Runtime) -> bool:
    try:
        runtime.store.scans.scan(ScanRequest(""), timeout=1)
    except ScanTimeoutError:
        return False
    return True
