from enum import StrEnum
from typing import Annotated

import typer

from nativelike.model import NativelikeError
from nativelike.model.results import Markup
from nativelike.stream.records import DEFAULT_COMMUNITY
from nativelike.stream.sources.files import FileSource
from nativelike.stream.sources.formats import InputFormat
from nativelike.workers import options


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
    model: options.Model = None,
    device: options.Device = None,
    redis_url: options.RedisUrl = None,
    metrics_port: options.MetricsPort = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Run every configured role in one process, on an in-memory store unless Redis is set.

    Given files, it prints their results and exits, and starts the other roles only with --stay or --follow.
    """
    from nativelike.workers.printing import Printer
    from nativelike.workers.roles import configured_roles
    from nativelike.workers.runtime import run_process
    from nativelike.workers.score import score_role

    settings = options.load_settings(
        config, set_, model=model, device=device, redis_url=redis_url, metrics_port=metrics_port
    )
    if not paths:
        run_process(settings, configured_roles(settings), embedded=True)
        return
    options.check_files(paths)
    parser, stay = options.make_parser(field, community, markup), stay or follow
    printer = Printer(FileSource(paths, input_format, parser, encoding, follow, rate), format)
    roles = configured_roles(settings) if stay else [score_role()]
    run_process(settings, roles + printer.roles(stay=stay), embedded=True, service=stay)
    if not stay and (bad := printer.ingest.counts["unreadable"] + printer.failed):
        raise NativelikeError(f"{bad} of {printer.ingest.counts.total()} records could not be read or scored")
    if not stay and not printer.complete:
        raise NativelikeError("stopped before the end of the input")
