from typing import Annotated

import typer

from nativelike.workers import options
from nativelike.workers.commands import group

Channels = Annotated[list[str] | None, typer.Argument(metavar="[CHANNEL]...", help="Ids or links. Default: settings.")]


def register(app: typer.Typer) -> None:
    for command in (reddit, kafka, discord, slack):
        group(app, "ingest").command()(command)


def reddit(
    subreddits: Annotated[list[str] | None, typer.Argument(metavar="[SUBREDDIT]...", help="Default: settings.")] = None,
    redis_url: options.RedisUrl = None,
    metrics_port: options.MetricsPort = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Read subreddits' comments and posts. Needs API credentials that Reddit has approved."""
    _ingest("reddit", config, set_, redis_url=redis_url, metrics_port=metrics_port, reddit_subreddits=subreddits)


def kafka(
    topics: Annotated[list[str] | None, typer.Argument(metavar="[TOPIC]...", help="Default: settings.")] = None,
    brokers: Annotated[str | None, typer.Option(metavar="HOST:PORT,...", help="Bootstrap brokers.")] = None,
    consumer_group: Annotated[str | None, typer.Option("--group", help="The consumer group.")] = None,
    field: options.Fields = None,
    redis_url: options.RedisUrl = None,
    metrics_port: options.MetricsPort = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Read JSON records from Kafka topics. Start several to share the partitions."""
    flags = {"kafka_topics": topics, "kafka_brokers": brokers, "kafka_group": consumer_group}
    fields = options.pairs("--field", field) or None
    _ingest("kafka", config, set_, redis_url=redis_url, metrics_port=metrics_port, kafka_fields=fields, **flags)


def discord(
    channels: Channels = None,
    redis_url: options.RedisUrl = None,
    metrics_port: options.MetricsPort = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Read Discord channels and their threads."""
    _ingest("discord", config, set_, redis_url=redis_url, metrics_port=metrics_port, discord_channels=channels)


def slack(
    channels: Channels = None,
    redis_url: options.RedisUrl = None,
    metrics_port: options.MetricsPort = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Read Slack channels, and answer the app's commands."""
    _ingest("slack", config, set_, redis_url=redis_url, metrics_port=metrics_port, slack_channels=channels)


def _ingest(source: str, config: options.Config, set_: options.Set, **flags: object) -> None:
    from nativelike.workers.runtime import run_process
    from nativelike.workers.sources import ingest_role

    settings = options.load_settings(config, set_, **{name: value for name, value in flags.items() if value != []})
    run_process(settings, [ingest_role(source, settings)])
