"""The ingest worker: one source into the queue."""

import json
import logging
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from nativelike.model import NativelikeError
from nativelike.stream.platforms.commands import Responder
from nativelike.stream.platforms.platform import UnreachableError
from nativelike.stream.platforms.source import Batch, Source
from nativelike.stream.platforms.table import PLATFORMS
from nativelike.stream.records import Comment, Unreadable
from nativelike.stream.store.connection import OUTAGES
from nativelike.stream.store.queue import AMBIGUOUS, Outcome, Receipt
from nativelike.stream.store.signs import NOTE_SECONDS, Signs
from nativelike.workers.runtime import Role, Runtime, StoppedError, backoff, metrics
from nativelike.workers.settings import Settings

log = logging.getLogger(__name__)


def configured_sources(settings: Settings) -> list[str]:
    return [name for name, platform in PLATFORMS.items() if platform.is_read(settings)]


def ingest_role(name: str, settings: Settings) -> Role:
    """Raises NativelikeError at once if a setting or an extra is missing."""
    reading = PLATFORMS[name].reading
    assert reading
    settings.need(reading.switch or reading.places)
    PLATFORMS[name].require(settings)
    make = reading.source(settings)

    def run(runtime: Runtime) -> None:
        def handler() -> Responder:
            # Only a source that carries commands pays for loading the glossary.
            from nativelike.workers.bot.chat import Chat

            return Chat(name, runtime.store, runtime.settings)

        Ingest(make(runtime.store, handler), patient=True).run(runtime)

    return Role(f"ingest {name}", run)


class Ingest:
    def __init__(
        self, source: Source, on_stored: Callable[[Sequence[Receipt]], None] | None = None, *, patient: bool = False
    ) -> None:
        """Once a `patient` source has worked, even a refusal is waited out, so that it cannot end other roles."""
        self._patient = patient
        self._source, self._on_stored, self._name = source, on_stored, f"ingest {source.name}"
        self._next_note = 0.0
        self.counts: Counter[str] = Counter()
        """Records by Outcome, and those that were unreadable."""
        self.finished = False
        """Whether the source was read to its end."""

    @property
    def role(self) -> Role:
        return Role(self._name, self.run)

    def run(self, runtime: Runtime) -> None:
        source, pauses, worked = self._source, backoff(60), False
        metrics.SOURCE_GAPS.labels(source.name)
        metrics.OUTAGES.labels(source.name)
        while not runtime.stop.is_set():
            started = time.monotonic()
            try:
                with closing(source.batches(runtime.stop)) as batches:
                    for batch in batches:
                        runtime.health.ready(self._name)
                        self._store(runtime, batch)
                        worked = True
                        # A connection that drops as soon as it is made must still back off.
                        if time.monotonic() - started > 10:
                            pauses = backoff(60)
            except OUTAGES:
                runtime.store.connection.reconnect()
                runtime.retry(self._name, runtime.store.connection.check)
                runtime.stop.wait(min(next(pauses), 5))
            except NativelikeError as error:
                refused = not isinstance(error, UnreachableError)
                if refused and not (self._patient and worked):
                    raise
                if runtime.stop.is_set():
                    return
                log.warning("waiting for the source", extra={"source": source.name, "cause": str(error)})
                metrics.OUTAGES.labels(source.name).inc()
                runtime.health.not_ready(self._name, "waiting for the source")
                runtime.health.beat(self._name)
                # A service may revoke a token that starts too many sessions: one allows 1,000 a day.
                runtime.stop.wait(next(pauses) * (3 if refused else 1))
            else:
                self.finished = not runtime.stop.is_set()
                return

    def _store(self, runtime: Runtime, batch: Batch) -> None:
        name = self._source.name
        runtime.health.beat(self._name)
        if time.monotonic() >= self._next_note:
            runtime.retry(
                self._name, partial(Signs(runtime.store.connection).note_connected, name), batch.while_waiting
            )
            self._next_note = time.monotonic() + NOTE_SECONDS
        metrics.SOURCE_GAPS.labels(name).inc(batch.gaps)
        self._set_aside(runtime, batch, [item for item in batch.items if isinstance(item, Unreadable)])
        comments = [item for item in batch.items if isinstance(item, Comment)]
        newest = max((c.created for c in comments if c.created and not c.version), default=None)
        if newest or not batch.items:
            metrics.SOURCE_LAG.labels(name).set(max(0, time.time() - newest) if newest else 0)
        while comments:
            submit = partial(runtime.store.queue.submit, comments, keep_both=batch.keep_both)
            receipts = runtime.retry(self._name, submit, batch.while_waiting)
            self._count([r for r in receipts if r.outcome not in (Outcome.FULL, Outcome.AMBIGUOUS)])
            unclear = [c for c, r in zip(comments, receipts, strict=True) if r.outcome is Outcome.AMBIGUOUS]
            self._set_aside(runtime, batch, list(map(_unclear, unclear)))
            if comments := [c for c, r in zip(comments, receipts, strict=True) if r.outcome is Outcome.FULL]:
                self._wait_for_room(runtime, batch)

    def _set_aside(self, runtime: Runtime, batch: Batch, records: list[Unreadable]) -> None:
        if records:
            runtime.retry(self._name, partial(runtime.store.dead.add, records), batch.while_waiting)
            metrics.DEAD_LETTERS.labels("read").inc(len(records))
            self.counts["unreadable"] += len(records)
            for record in records:
                log.error("%s", record)

    def _wait_for_room(self, runtime: Runtime, batch: Batch) -> None:
        queue, started, said = runtime.store.queue, time.monotonic(), False
        while True:
            before = time.monotonic()
            if batch.while_waiting:
                batch.while_waiting()
            if runtime.stop.wait(0.05):
                raise StoppedError
            metrics.QUEUE_FULL.labels(self._source.name).inc(time.monotonic() - before)
            if runtime.retry(self._name, queue.backlog, batch.while_waiting) < queue.limit:
                return
            if not said and (said := time.monotonic() - started > 5):
                log.warning("the queue is full; waiting for `nativelike score`", extra={"queue_limit": queue.limit})

    def _count(self, receipts: list[Receipt]) -> None:
        for receipt in receipts:
            self.counts[receipt.outcome.value] += 1
            metrics.INGESTED.labels(self._source.name, receipt.outcome.value).inc()
            if receipt.outcome is Outcome.RENAMED:
                log.warning("an id came again with other text, which is kept under a new id", extra={"id": receipt.id})
        if self._on_stored:
            self._on_stored(receipts)


def _unclear(deletion: Comment) -> Unreadable:
    """`dead replay --community` can then say which comment it meant."""
    raw = json.dumps({"id": deletion.id, "deleted": True, "version": deletion.version})
    return Unreadable(f"the deletion of {deletion.id}", AMBIGUOUS, raw, deletion.id, platform=deletion.platform)
