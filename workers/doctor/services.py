"""Whether each configured service accepts its credentials, and lets the bot read what it should."""

import importlib
from collections.abc import Iterator

from nativelike.stream.platforms import require_extra
from nativelike.workers.doctor import Finding
from nativelike.workers.settings import Settings

SERVICES = {
    "reddit": ("reddit_subreddits", "reddit_client_id", "reddit_client_secret"),
    "kafka": ("kafka_topics", "kafka_brokers", "kafka_flags_topic"),
    "discord": ("discord_channels", "discord_token"),
    "slack": ("slack_channels", "slack_bot_token", "slack_app_token"),
}
"""Settings that show that a service is meant to be used. The first lists what to read."""


def configured_services(settings: Settings) -> list[str]:
    return [name for name, signs in SERVICES.items() if any(getattr(settings, sign) for sign in signs)]


def check_service(settings: Settings, name: str) -> Iterator[Finding]:
    if name in ("discord", "slack"):
        require_extra(name)
    places = getattr(settings, SERVICES[name][0])
    if name == "kafka" and settings.kafka_flags_topic:
        places = (*places, settings.kafka_flags_topic)
    access = getattr(settings, f"{name}_access")()
    identity = importlib.import_module(f"nativelike.stream.platforms.{name}").check(access, places)
    yield Finding("ok", f"connected {'to' if name == 'kafka' else 'as'} {identity.name}")
    yield from (Finding("fail", problem) for problem in identity.problems)
    if name == "reddit" and not access.can_post:
        yield Finding("warn", "the bot can read but not post: set reddit_password or reddit_refresh_token")
