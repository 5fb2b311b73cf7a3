"""From settings to the live sources. Each service's library is imported only if it is used."""

from collections.abc import Callable
from functools import partial

from nativelike.model import NativelikeError
from nativelike.stream.parsing import Parser
from nativelike.stream.platforms import require_extra
from nativelike.stream.sources import Source
from nativelike.workers.ingest import Ingest
from nativelike.workers.runtime import Role, Runtime
from nativelike.workers.settings import Settings, variable

MakeSource = Callable[[Runtime], Source]


def _reddit(settings: Settings) -> MakeSource:
    from nativelike.stream.sources.reddit import RedditOptions, RedditSource

    access = settings.reddit_access()
    options = RedditOptions(
        tuple(dict.fromkeys(settings.reddit_subreddits)),
        settings.reddit_keywords,
        settings.reddit_known_bots,
        settings.reddit_poll_seconds,
        settings.reddit_recheck_seconds,
    )
    return lambda runtime: RedditSource(access, options, runtime.store)


def _kafka(settings: Settings) -> MakeSource:
    from nativelike.stream.sources.kafka import KafkaSource

    parser = Parser("kafka", settings.kafka_community, settings.kafka_markup, settings.kafka_fields)
    access = settings.kafka_access()
    return lambda _: KafkaSource(access, settings.kafka_topics, settings.kafka_group, parser, settings.kafka_key_is_id)


def _discord(settings: Settings) -> MakeSource:
    require_extra("discord")
    from nativelike.stream.sources.chat import ChatSource
    from nativelike.stream.sources.discord import DiscordLink

    connect = partial(DiscordLink, settings.discord_access(), settings.discord_channels)
    return lambda runtime: ChatSource("discord", connect, settings.discord_channels, runtime.store)


def _slack(settings: Settings) -> MakeSource:
    require_extra("slack")
    from nativelike.stream.sources.chat import ChatSource
    from nativelike.stream.sources.slack import SlackLink

    connect = partial(SlackLink, settings.slack_access(), settings.slack_channels)

    def make(runtime: Runtime) -> Source:
        from nativelike.workers.bot.slack import interactions

        handler = interactions(runtime)
        return ChatSource("slack", partial(connect, interactions=handler), settings.slack_channels, runtime.store)

    return make


SOURCES = {
    "reddit": ("reddit_subreddits", _reddit),
    "kafka": ("kafka_topics", _kafka),
    "discord": ("discord_channels", _discord),
    # Slack's connection is needed for commands even with no channels to read.
    "slack": ("slack_app_token", _slack),
}
"""The setting that turns each source on, and what makes it."""


def configured_sources(settings: Settings) -> list[str]:
    return [name for name, (switch, _) in SOURCES.items() if getattr(settings, switch)]


def ingest_role(name: str, settings: Settings) -> Role:
    """Raises NativelikeError at once if a setting or an extra is missing."""
    switch, prepare = SOURCES[name]
    if not getattr(settings, switch):
        raise NativelikeError(f"{switch} is not set: give {variable(switch)}, or put it in the settings file")
    make = prepare(settings)
    return Role(f"ingest {name}", lambda runtime: Ingest(make(runtime), patient=True).run(runtime))
