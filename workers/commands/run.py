from enum import StrEnum
from typing import Annotated

import typer

from nativelike.model import NativelikeError
from nativelike.model.results import Markup
from nativelike.stream.records import DEFAULT_COMMUNITY
from nativelike.stream.sources.files import FileSource
from nativelike.stream.sources.formats import InputFormat
from nativelike.workers import options
from nativelike.workers.bot.options import DataDir


class Output(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    NONE = "none"


def register(app: typer.Typer) -> None:
    app.command()(run)


def run(
    paths: Annotated[list[str] | None, typer.Argument(metavar="[FILE]...", help="Files to read as well.")] = None,
    format: Annotated[Output, typer.Option(help="How to print the files' results.")] = Output.TEXT,
    stay: Annotated[bool, typer.Option("--stay", help="Keep running once the files are scored.")] = False,
    follow: options.Follow = False,
    rate: options.Rate = None,
    input_format: options.Input = InputFormat.AUTO,
    encoding: options.Encoding = "utf-8",
    field: options.Fields = None,
    community: options.CommunityName = DEFAULT_COMMUNITY,
    markup: options.MarkupName = Markup.REDDIT,
    data_dir: DataDir = None,
    model: options.Model = None,
    device: options.Device = None,
    redis_url: options.RedisUrl = None,
    metrics_port: options.MetricsPort = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Run every configured role in one process, on an in-memory store unless Redis or a data folder is set.

    Given files, it prints their results, delivers them to any webhook or Kafka topic, and exits. The other roles
    start only with --stay or --follow.
    """
    from nativelike.workers.bot.outlets import feeds, finish_role
    from nativelike.workers.local_redis import LocalRedis
    from nativelike.workers.printing import Printer
    from nativelike.workers.roles import configured_roles
    from nativelike.workers.runtime import run_process
    from nativelike.workers.score import score_role

    settings = options.load_settings(
        config, set_, data_dir=data_dir, model=model, device=device, redis_url=redis_url, metrics_port=metrics_port
    )
    if not paths:
        with LocalRedis(settings) as redis:
            run_process(redis.settings, configured_roles(settings) + redis.roles, embedded=True)
        return
    options.check_files(paths)
    parser, stay = options.make_parser(field, community, markup), stay or follow
    printer = Printer(FileSource(paths, input_format, parser, encoding, follow, rate), format)
    if stay:
        outlets, roles = [], configured_roles(settings)
    else:
        outlets = feeds(settings)
        roles = [score_role(), *(feed.role for feed in outlets), finish_role(lambda: printer.complete, outlets)]
    with LocalRedis(settings) as redis:
        run_process(redis.settings, roles + printer.roles(stay=True) + redis.roles, embedded=True, service=stay)
    if not stay and (bad := printer.ingest.counts["unreadable"] + printer.failed):
        raise NativelikeError(f"{bad} of {printer.ingest.counts.total()} records could not be read or scored")
    if not stay and not printer.complete:
        raise NativelikeError("stopped before the end of the input")
    if any(feed.is_behind for feed in outlets):
        raise NativelikeError("stopped before every flag was delivered")
