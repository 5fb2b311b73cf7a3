"""Feeding flags to machines, at least once, whatever the communities' modes."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

from nativelike.stream.platforms.destination import Outlet, UnavailableError
from nativelike.stream.platforms.table import PLATFORMS
from nativelike.stream.records import Scored
from nativelike.stream.store.events import FlagEvent, Kind
from nativelike.workers.bot import metrics
from nativelike.workers.runtime import Role, Runtime, backoff
from nativelike.workers.settings import Settings

MOST_HELD = 1000
REFUSALS = 3
"""An event is set aside after this many refusals."""
LONE_FAILURES = 8
"""Or after failing this often while others were accepted, which is how a receiver that crashes on it looks."""
log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Held:
    event: FlagEvent
    due: float = 0
    """0 until it has been tried."""
    failed: float = 0
    refusals: int = 0
    lone_failures: int = 0
    pauses: Iterator[float] = field(default_factory=lambda: backoff(60, 0.5))


class _Brake:
    """Ever longer pauses while nothing is accepted."""

    def __init__(self) -> None:
        self.release()

    def release(self) -> None:
        self.until, self._pauses = 0.0, backoff(30)

    def press(self) -> None:
        self.until = time.monotonic() + next(self._pauses)


class Feed:
    """New events go first, and each is retried on its own schedule, so those that are never accepted hold up none."""

    def __init__(self, outlet: Outlet) -> None:
        self._outlet, self._batch, self._name = outlet, outlet.batch, f"outlet {outlet.name}"
        self._held: dict[str, _Held] = {}
        self._new, self._retries = _Brake(), _Brake()
        self._accepted = self._quiet_until = 0.0
        self.name, self.cause, self.set_aside = outlet.name, "", 0
        self.caught_up = 0.0
        """The latest monotonic time by which every event had been accepted or set aside."""
        self.progress = 0.0
        """When that last happened to an event, or when the first wait that the outlet asked for since then ends."""
        self._asked_to_wait = False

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
                started, ripe = time.monotonic(), self._ripe()
                if started >= self._new.until and len(self._held) < MOST_HELD and (not ripe or ripe[0].due):
                    for event in retry(partial(subscription.take, self._batch, 0 if ripe else 0.25)):
                        self._held.setdefault(event.cursor, _Held(event))
                    if not self._held:
                        self.caught_up = started
                    ripe = self._ripe()
                elif not ripe:
                    runtime.stop.wait(0.05)
                news = retry(partial(self._news, runtime, ripe))
                ended = [held for held in ripe if held not in news]
                accepted, refused, pause = self._deliver(news)
                if refused:
                    retry(partial(runtime.store.dead.set_aside, self.name, [(h.event, why) for h, why in refused]))
                    self.set_aside += len(refused)
                self._end(ended := ended + accepted + [held for held, _ in refused])
                retry(partial(subscription.acknowledge, [held.event for held in ended]))
                runtime.stop.wait(pause)

    def _ripe(self) -> list[_Held]:
        now = time.monotonic()
        ripe = (h for h in self._held.values() if now >= max(h.due, (self._retries if h.due else self._new).until))
        return sorted(ripe, key=lambda held: held.due)[: self._batch]

    def _news(self, runtime: Runtime, ripe: list[_Held]) -> list[_Held]:
        """Not a result that has since been replaced, nor word to forget a comment that has flags again."""
        wanted = [held for held in ripe if self._outlet.wants(held.event)]
        statuses = runtime.store.results.statuses([held.event.ref for held in wanted])
        return [held for held, status in zip(wanted, statuses, strict=True) if _holds(held.event, status.result)]

    def _deliver(self, some: list[_Held]) -> tuple[list[_Held], list[tuple[_Held, str]], float]:
        """Those that were accepted, those to set aside with the cause, and how long the outlet asks to be left."""
        errors = self._outlet.deliver([held.event for held in some]) if some else []
        accepted = [held for held, error in zip(some, errors, strict=True) if error is None]
        failed = [(held, error) for held, error in zip(some, errors, strict=True) if error]
        outages = [(held, error) for held, error in failed if isinstance(error, UnavailableError)]
        pause = min(60, max((error.wait or 0 for _, error in outages), default=0))
        if accepted:
            self._accepted = time.monotonic()
            self._new.release()
            self._retries.release()
        elif len(outages) > 1:
            self._retries.press()
            if not all(held.due for held, _ in outages):
                self._new.press()
        if pause and not self._asked_to_wait:
            self.progress, self._asked_to_wait = time.monotonic() + pause, True
        metrics.DELIVERIES.labels(self.name, "accepted").inc(len(accepted))
        return accepted, [(held, str(error)) for held, error in failed if self._is_hopeless(held, error)], pause

    def _is_hopeless(self, held: _Held, error: Exception) -> bool:
        """Counts a failure, and schedules the next attempt."""
        now, self.cause = time.monotonic(), str(error)
        if not isinstance(error, UnavailableError):
            held.refusals += 1
        elif error.wait is None and self._accepted > held.failed > 0:
            held.lone_failures += 1
        held.failed, held.due = now, now + next(held.pauses)
        hopeless = held.refusals >= REFUSALS or held.lone_failures >= LONE_FAILURES
        metrics.DELIVERIES.labels(self.name, "set aside" if hopeless else "failed").inc()
        if now > self._quiet_until:
            log.warning("flags were not accepted; retrying", extra={"outlet": self.name, "cause": self.cause})
            self._quiet_until = now + 60
        return hopeless

    def _end(self, ended: list[_Held]) -> None:
        for held in ended:
            del self._held[held.event.cursor]
        if ended:
            self.progress, self._asked_to_wait = time.monotonic(), False
        metrics.RETRYING.labels(self.name).set(len(self._held))


def _holds(event: FlagEvent, now: Scored | None) -> bool:
    if event.kind is Kind.FLAGGED:
        return now is not None and now == event.result
    return not (now and now.flags)


def feeds(settings: Settings) -> list[Feed]:
    return [Feed(p.feeding.outlet(settings)) for p in PLATFORMS.values() if p.feeding and p.is_fed(settings)]


def finish_role(done: Callable[[], bool], waiting: list[Feed]) -> Role:
    """Ends the process once `done`, and once each feed has dealt with everything from before that, or is stuck."""

    def run(runtime: Runtime) -> None:
        runtime.health.ready("finish")
        while not done():
            if runtime.stop.wait(0.05):
                return
        moment = time.monotonic()
        patience = runtime.settings.delivery_wait_seconds

        def is_busy(feed: Feed) -> bool:
            stuck = feed.is_behind and time.monotonic() > max(moment, feed.progress) + patience
            return feed.caught_up < moment and not stuck

        while any(map(is_busy, waiting)) and not runtime.stop.wait(0.05):
            pass

    return Role("finish", run, ends_process=True)


def shortfalls(ended: list[Feed], *, kept: bool) -> Iterator[str]:
    """What each feed left undelivered. `kept` says whether the store outlives this process."""
    for feed in ended:
        if feed.set_aside:
            remedy = "`nativelike dead replay` sends them again" if kept else "run this again once it is mended"
            yield f"the {feed.name} outlet refused {feed.set_aside} for good ({feed.cause}); {remedy}"
        if feed.is_behind:
            yield f"stopped before every flag was delivered to the {feed.name} outlet ({feed.cause or 'interrupted'})"
