"""Feeding flags to a webhook or a Kafka topic, at least once, whatever the communities' modes."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial

from nativelike.model import NativelikeError
from nativelike.stream.destinations import Outlet, UnavailableError
from nativelike.stream.events import FlagEvent
from nativelike.workers.bot import metrics
from nativelike.workers.runtime import Role, Runtime, backoff
from nativelike.workers.settings import Settings

MOST_HELD = 1000
log = logging.getLogger(__name__)


@dataclass
class _Held:
    event: FlagEvent
    due: float = 0
    pauses: Iterator[float] = field(default_factory=lambda: backoff(60, 0.5))


class Feed:
    """Each event is retried on its own schedule, so one that is never accepted holds up no other."""

    def __init__(self, outlet: Outlet, batch: int) -> None:
        self._outlet, self._batch, self._name = outlet, batch, f"outlet {outlet.name}"
        self._held: dict[str, _Held] = {}
        self._outage, self._quiet_until = backoff(30), 0.0
        self.caught_up = 0.0
        """The latest monotonic time by which every event had been accepted."""

    @property
    def role(self) -> Role:
        return Role(self._name, self._run)

    @property
    def is_behind(self) -> bool:
        return bool(self._held)

    def _run(self, runtime: Runtime) -> None:
        retry = partial(runtime.retry, self._name)
        subscription = runtime.store.events.subscribe(self._outlet.name, runtime.settings.claim_after_seconds)
        retry(subscription.forget_departed)
        runtime.health.ready(self._name)
        with closing(self._outlet):
            while not runtime.stop.is_set():
                started = time.monotonic()
                ripe = sum(held.due <= started for held in self._held.values())
                if ripe < self._batch and len(self._held) < MOST_HELD:
                    for event in retry(partial(subscription.take, self._batch, 0 if ripe else 0.25)):
                        self._held.setdefault(event.cursor, _Held(event))
                    if not self._held:
                        self.caught_up = started
                elif not ripe:
                    runtime.stop.wait(0.25)
                accepted, pause = self._deliver(retry(partial(self._ripe, runtime)))
                retry(partial(subscription.acknowledge, accepted))
                runtime.stop.wait(pause)

    def _ripe(self, runtime: Runtime) -> list[FlagEvent]:
        """A comment that was deleted or edited while its event waited is not sent."""
        now = time.monotonic()
        held = sorted((h for h in self._held.values() if h.due <= now), key=lambda h: h.due)[: self._batch]
        statuses = runtime.store.results.statuses([h.event.id for h in held])
        return [
            h.event if status.result == h.event.result else replace(h.event, result=None)
            for h, status in zip(held, statuses, strict=True)
        ]

    def _deliver(self, events: list[FlagEvent]) -> tuple[list[FlagEvent], float]:
        """Those that were accepted, and how long to leave the outlet alone."""
        name, accepted, outages = self._outlet.name, [], []
        for event, error in zip(events, self._outlet.deliver(events) if events else (), strict=True):
            metrics.DELIVERIES.labels(name, "failed" if error else "accepted").inc()
            if error is None:
                accepted.append(self._held.pop(event.cursor).event)
                continue
            held = self._held[event.cursor]
            held.due = time.monotonic() + next(held.pauses)
            if isinstance(error, UnavailableError):
                outages.append(error)
            if time.monotonic() > self._quiet_until:
                log.warning("flags were not accepted; retrying", extra={"outlet": name, "cause": str(error)})
                self._quiet_until = time.monotonic() + 60
        metrics.RETRYING.labels(name).set(len(self._held))
        if accepted:
            self._outage = backoff(30)
        pause = next(self._outage) if len(outages) > 1 and not accepted else 0
        return accepted, min(60, max([pause, *(error.wait or 0 for error in outages)]))


def feeds(settings: Settings) -> list[Feed]:
    found = []
    if settings.webhook_url:
        from nativelike.stream.destinations.webhook import AT_ONCE, Webhook

        secret = settings.webhook_secret.get_secret_value() if settings.webhook_secret else None
        found.append(Feed(Webhook(settings.webhook_url.get_secret_value(), secret), AT_ONCE))
    if settings.kafka_flags_topic:
        if settings.kafka_flags_topic in settings.kafka_topics:
            raise NativelikeError("kafka_flags_topic is also in kafka_topics, so flags would be read back as comments")
        from nativelike.stream.destinations.kafka import KafkaOutlet

        found.append(Feed(KafkaOutlet(settings.kafka_access(), settings.kafka_flags_topic), 200))
    return found


def finish_role(done: Callable[[], bool], waiting: list[Feed]) -> Role:
    """Ends the process once `done`, and once the feeds have delivered everything from before that."""

    def run(runtime: Runtime) -> None:
        runtime.health.ready("finish")
        while not done():
            if runtime.stop.wait(0.05):
                return
        moment = time.monotonic()
        while any(feed.caught_up < moment for feed in waiting) and not runtime.stop.wait(0.05):
            pass

    return Role("finish", run, ends_process=True)
