from typing import Annotated

import typer

from nativelike.model import NativelikeError
from nativelike.model.results import Markup
from nativelike.stream.platforms.files.formats import InputFormat
from nativelike.stream.platforms.files.source import FileSource
from nativelike.stream.records import DEFAULT_COMMUNITY
from nativelike.workers.cli import options
from nativelike.workers.cli.commands import group
from nativelike.workers.settings import Settings


def register(app: typer.Typer) -> None:
    group(app, "ingest", "Read one source of comments into Redis.").command("file")(ingest_file)


@options.takes("metrics_port")
def ingest_file(
    settings: Settings,
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files, or - for standard input.")],
    follow: options.Follow = False,
    rate: options.Rate = None,
    input_format: options.Input = InputFormat.AUTO,
    encoding: options.Encoding = "utf-8",
    field: options.Fields = None,
    community: options.CommunityName = DEFAULT_COMMUNITY,
    markup: options.MarkupName = Markup.REDDIT,
) -> None:
    """Queue the comments of JSON, CSV or text files, which may be .gz or .zst, and of chat exports."""
    import logging

    from nativelike.workers.ingest import Ingest
    from nativelike.workers.runtime import run_process

    options.check_files(paths)
    parser = options.make_parser(field, community, markup)
    ingest = Ingest(FileSource(paths, input_format, parser, encoding, follow, rate))
    run_process(settings, [ingest.role], service=follow)
    logging.getLogger(__name__).info("ingested", extra=dict(ingest.counts))
    if not follow and not ingest.finished:
        raise NativelikeError("stopped before the end of the input; it is safe to ingest it again")
    if not follow and (bad := ingest.counts["unreadable"]):
        raise NativelikeError(f"{bad} of {ingest.counts.total()} records could not be read: see `nativelike dead list`")
