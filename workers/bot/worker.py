"""The bot's roles: a desk for each platform, a feed for each outlet, and Discord's commands."""

import time
from contextlib import closing, nullcontext, suppress
from functools import partial
from threading import Event

from nativelike.model.manifest import Manifest
from nativelike.stream.connection import OUTAGES
from nativelike.stream.destinations import Destination
from nativelike.stream.ledger import Ledger, NotHolderError
from nativelike.stream.platforms import require_extra
from nativelike.workers.bot import metrics
from nativelike.workers.bot.courier import Courier
from nativelike.workers.bot.desk import OTHER, PLATFORMS, Desk
from nativelike.workers.bot.outlets import feeds
from nativelike.workers.bot.planner import Planner
from nativelike.workers.bot.reports import Reports
from nativelike.workers.runtime import Role, Runtime
from nativelike.workers.settings import Settings

IDLE_SECONDS = 0.5
REPORT_SECONDS = 30


def bot_roles(settings: Settings) -> list[Role]:
    roles = [desk_role(platform) for platform in (*PLATFORMS, OTHER)] + [feed.role for feed in feeds(settings)]
    if settings.discord_token:
        require_extra("discord")
        from nativelike.workers.bot.discord import commands_role

        roles.append(commands_role())
    return roles


def desk_role(platform: str) -> Role:
    return Role(f"bot {platform}", partial(_run, platform))


def connect(platform: str, settings: Settings) -> Destination | None:
    """None without the credentials to post. Makes no request."""
    if platform == "reddit" and (settings.reddit_password or settings.reddit_refresh_token):
        from nativelike.stream.destinations.reddit import RedditDestination

        return RedditDestination(settings.reddit_access())
    if platform == "discord" and settings.discord_token:
        require_extra("discord")
        from nativelike.stream.destinations.discord import DiscordDestination

        return DiscordDestination(settings.discord_access())
    if platform == "slack" and settings.slack_bot_token:
        require_extra("slack")
        from nativelike.stream.destinations.slack import SlackDestination

        return SlackDestination(settings.slack_access())
    return None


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
