"""The bot's roles: a desk for each platform, a feed for each outlet, and Discord's commands."""

import time
from contextlib import ExitStack, closing, suppress
from functools import partial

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
    desk = Desk(platform, settings, runtime.store, ledger, destination, strict)
    planner, reports, courier = Planner(desk), Reports(desk), Courier(desk, destination) if destination else None
    idle, next_reports = min(IDLE_SECONDS, settings.claim_after_seconds / 4), 0.0

    def turn() -> None:
        nonlocal next_reports
        metrics.ACTIVE.labels(platform).set(active := ledger.acquire())
        if not active:
            runtime.stop.wait(idle)
            return
        busy = courier is not None and courier.step()
        planner.step(0 if busy else idle)
        if platform != OTHER and time.monotonic() >= next_reports:
            reports.step()
            next_reports = time.monotonic() + min(REPORT_SECONDS, settings.bot_recheck_seconds)

    runtime.health.ready(name)
    with ExitStack() as stack:
        if destination:
            stack.enter_context(closing(destination))
        while not runtime.stop.is_set():
            with suppress(NotHolderError):
                runtime.retry(name, turn)
    with suppress(NotHolderError, *OUTAGES):
        ledger.release()
