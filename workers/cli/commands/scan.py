import json
import sys
from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from nativelike.model.results import Markup, Method
from nativelike.stream.platforms.files.formats import InputFormat
from nativelike.stream.platforms.files.source import FileSource
from nativelike.workers.cli import options
from nativelike.workers.cli.offline import Faults, load_detector, open_output

MethodName = Annotated[
    Method,
    typer.Option("--method", help="default: glossary and ranker. cd: trained CD alone. paper: the paper's rule."),
]
Strict = Annotated[bool, typer.Option("--strict", help="Only the surest flags: the level that the bot uses in public.")]
Asked = Annotated[
    bool, typer.Option("--asked", help="Easier and less sure flags too: the level for a reader who asked.")
]


class Output(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"


def register(app: typer.Typer) -> None:
    app.command()(scan)


def scan(
    paths: Annotated[list[str] | None, typer.Argument(metavar="[FILE]...", help="Default: standard input.")] = None,
    format: Annotated[Output, typer.Option(help="text shows flagged comments; jsonl, every result.")] = Output.TEXT,
    method: MethodName = Method.DEFAULT,
    strict: Strict = False,
    asked: Asked = False,
    plain: Annotated[bool, typer.Option("--plain", help="Also give each comment in plain English.")] = False,
    explain: Annotated[Path | None, typer.Option(metavar="PAGE.html", help="Write a heat map of CD scores.")] = None,
    glossary: Annotated[Path | None, typer.Option(help="A CSV file of your own entries, which always match.")] = None,
    glossary_encoding: Annotated[str, typer.Option(help="The encoding of that file.")] = "utf-8",
    input_format: options.Input = InputFormat.AUTO,
    encoding: options.Encoding = "utf-8",
    field: options.Fields = None,
    markup: options.MarkupName = Markup.REDDIT,
    model: options.Model = None,
    device: options.Device = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Flag the expressions in text, JSON Lines or CSV."""
    from rich.console import Console

    from nativelike.model import NativelikeError
    from nativelike.model.glossary import read_entries
    from nativelike.model.glossary.community import Community
    from nativelike.model.glossary.corrections import anchored
    from nativelike.model.glossary.plain import plain_english
    from nativelike.workers.cli.views.terminal import print_flagged

    paths = paths or ["-"]
    options.check_files(paths)
    if explain and (explain.suffix.lower() not in (".html", ".htm") and explain.exists()):
        # "scan --explain comments.jsonl" must not overwrite the comments.
        raise NativelikeError(f"--explain takes the page to write, such as heat.html, and will not overwrite {explain}")
    source = FileSource(paths, input_format, options.make_parser(field, markup=markup), encoding)
    faults, console = Faults(), Console(highlight=False)
    entries, errors = read_entries(glossary, glossary_encoding) if glossary else ([], [])
    faults.report(errors)
    detector = load_detector(options.load_settings(config, set_, model=model, device=device))
    community = Community(tuple(anchored(entry, detector.parts.glossary) for entry in entries))
    detector.expect(sum(Path(path).stat().st_size for path in paths if path != "-"))
    from nativelike.workers.cli.views import heat_map

    total = flagged = 0
    with open_output(explain) if explain else nullcontext() as page:
        if page:
            page.write(heat_map.HEAD)
        for comments in faults.comments(source):
            results = detector.scan(
                [comment.text for comment in comments],
                method=method,
                strict=strict,
                asked=asked,
                markups=[comment.markup for comment in comments],
                communities=[community] * len(comments),
                explain=bool(page),
            )
            for comment, result in zip(comments, results, strict=True):
                total, flagged = total + 1, flagged + bool(result.flags)
                simple = {"plain": plain_english(comment.text, result.flags)} if plain else {}
                if format is Output.JSONL:
                    print(json.dumps({"id": comment.id} | result.to_dict() | simple))
                elif result.flags:
                    print_flagged(console, comment.id, comment.text, result.flags, **simple)
                if page:
                    page.write(heat_map.article(comment.id, comment.text, result, method))
            sys.stdout.flush()
    if format is Output.TEXT:
        console.print(f"{flagged:,} of {total:,} comments flagged.", style="dim")
    faults.exit_if_any()
