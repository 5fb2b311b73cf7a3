from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from nativelike.model import NativelikeError
from nativelike.model.results import Markup
from nativelike.stream.platforms.files.formats import InputFormat
from nativelike.stream.platforms.files.source import FileSource
from nativelike.stream.records import DEFAULT_COMMUNITY
from nativelike.workers.cli import options
from nativelike.workers.settings import Settings

if TYPE_CHECKING:
    from nativelike.workers.runtime import Role


class Output(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    NONE = "none"


def register(app: typer.Typer) -> None:
    app.command()(run)


@options.takes("model", "device", "metrics_port")
def run(
    settings: Settings,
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
) -> None:
    """Run every configured role in one process, with its data in ./nativelike-data unless another place is set.

    Given files, it prints their results, delivers them to any webhook or Kafka topic, and exits. The other roles
    start only with --stay or --follow, and nothing is kept unless Redis or a data folder is set.
    """
    from nativelike.workers.bot.outlets import feeds, finish_role, shortfalls
    from nativelike.workers.cli.printing import Printer
    from nativelike.workers.runtime import run_process
    from nativelike.workers.runtime.local_redis import with_default_folder
    from nativelike.workers.score import score_role

    if not paths:
        run_process(with_default_folder(settings, create=True), _configured_roles(settings), embedded=True)
        return
    options.check_files(paths)
    parser, stay = options.make_parser(field, community, markup), stay or follow
    printer = Printer(FileSource(paths, input_format, parser, encoding, follow, rate), format)
    if stay:
        outlets, roles = [], _configured_roles(settings)
    else:
        outlets = feeds(settings)
        roles = [score_role(), *(feed.role for feed in outlets), finish_role(lambda: printer.complete, outlets)]
    run_process(settings, roles + printer.roles(stay=True), embedded=True, service=stay)
    undelivered = "; ".join(shortfalls(outlets, kept=bool(settings.redis_url or settings.data_dir)))
    if not stay and (bad := printer.ingest.counts["unreadable"] + printer.failed):
        also = f"; {undelivered}" * bool(undelivered)
        raise NativelikeError(f"{bad} of {printer.ingest.counts.total()} records could not be read or scored{also}")
    if not stay and not printer.complete:
        raise NativelikeError("stopped before the end of the input")
    if undelivered:
        raise NativelikeError(undelivered)


def _configured_roles(settings: Settings) -> list["Role"]:
    """The bot runs even with no credentials, to record what it would have said."""
    from nativelike.workers.bot.worker import bot_roles
    from nativelike.workers.ingest import configured_sources, ingest_role
    from nativelike.workers.score import score_role
    from nativelike.workers.server.process import check_token, server_role

    check_token(settings)
    ingests = [ingest_role(name, settings) for name in configured_sources(settings)]
    return [*bot_roles(settings), *ingests, score_role(), server_role()]
