"""The bot's roles: a desk for each platform, a feed for each outlet, and listeners for commands."""

import logging
import time
from contextlib import closing, nullcontext, suppress
from functools import partial
from threading import Event

from nativelike.model import NativelikeError
from nativelike.model.manifest import Manifest
from nativelike.stream.platforms.destination import Destination
from nativelike.stream.platforms.platform import UnreachableError
from nativelike.stream.platforms.table import PLATFORMS, POSTING
from nativelike.stream.store.connection import OUTAGES
from nativelike.stream.store.ledger import Ledger, NotHolderError
from nativelike.workers.bot import metrics
from nativelike.workers.bot.chat import Chat
from nativelike.workers.bot.courier import Courier
from nativelike.workers.bot.desk import OTHER, Desk
from nativelike.workers.bot.outlets import feeds
from nativelike.workers.bot.planner import Planner
from nativelike.workers.bot.reports import Reports
from nativelike.workers.runtime import Role, Runtime, backoff
from nativelike.workers.settings import Settings

IDLE_SECONDS = 0.5
REPORT_SECONDS = 30
log = logging.getLogger(__name__)


def bot_roles(settings: Settings) -> list[Role]:
    listening = [name for name, posting in POSTING.items() if posting.listen and posting.can_post(settings)]
    return [
        *map(desk_role, [*POSTING, OTHER]),
        *(feed.role for feed in feeds(settings)),
        *map(commands_role, listening),
    ]


def desk_role(platform: str) -> Role:
    return Role(f"bot {platform}", partial(_run, platform))


def commands_role(platform: str) -> Role:
    PLATFORMS[platform].require()
    return Role(f"{platform} commands", partial(_listen, platform))


def connect(platform: str, settings: Settings) -> Destination | None:
    """None without the credentials to post. Makes no request."""
    if platform == OTHER or not POSTING[platform].can_post(settings):
        return None
    PLATFORMS[platform].require()
    return POSTING[platform].destination(settings)


def _listen(platform: str, runtime: Runtime) -> None:
    name, listen, pauses = f"{platform} commands", POSTING[platform].listen, backoff(300, 1)
    chat = Chat(platform, runtime.store, runtime.settings)
    while listen and not runtime.stop.is_set():
        try:
            listen(runtime.settings, chat, runtime.stop, partial(runtime.health.ready, name))
        except NativelikeError as error:
            # A refused token must not stop the outlets, or the bot on other platforms.
            level = logging.WARNING if isinstance(error, UnreachableError) else logging.ERROR
            log.log(level, "commands are down", extra={"platform": platform, "cause": str(error)})
            runtime.health.not_ready(name, f"waiting for {platform.title()}")
        runtime.stop.wait(next(pauses))


def _run(platform: str, runtime: Runtime) -> None:
    name, settings = f"bot {platform}", runtime.settings
    ledger = Ledger(runtime.store.connection, platform, settings.claim_after_seconds)
    strict, destination = Manifest.read(settings.model).levels.strict, connect(platform, settings)
    shift = _Shift(Desk(platform, settings, runtime.store, ledger, destination, strict), runtime.stop)
    runtime.health.ready(name)
    with closing(destination) if destination else nullcontext():
        while not runtime.stop.is_set():
            runtime.retry(name, shift.turn)
    with suppress(NotHolderError, *OUTAGES):
        ledger.release()


class _Shift:
    """One platform's work, a little of each kind in turn, for as long as this process holds the ledger."""

    def __init__(self, desk: Desk, stop: Event) -> None:
        self._desk, self._stop = desk, stop
        self._planner, self._reports = Planner(desk), Reports(desk)
        self._courier = Courier(desk, desk.destination) if desk.destination else None
        self._next_renewal = self._next_reports = 0.0

    def turn(self) -> None:
        desk, now = self._desk, time.monotonic()
        renewal = desk.settings.claim_after_seconds / 4
        if now >= self._next_renewal:
            metrics.ACTIVE.labels(desk.platform).set(active := desk.ledger.acquire())
            if not active:
                self._stop.wait(min(IDLE_SECONDS, renewal))
                return
            self._next_renewal = now + renewal
        try:
            busy = self._courier is not None and self._courier.step()
            self._planner.step(0 if busy else min(IDLE_SECONDS, renewal))
            if desk.platform != OTHER and now >= self._next_reports:
                self._reports.step()
                self._next_reports = now + min(REPORT_SECONDS, desk.settings.bot_recheck_seconds)
        except NotHolderError:
            self._next_renewal = 0
