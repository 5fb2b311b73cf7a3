import csv
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nativelike.model import NativelikeError
from nativelike.model.results import Markup
from nativelike.model.text.spreadsheet import safe_cell
from nativelike.stream.platforms.files.formats import InputFormat
from nativelike.stream.platforms.files.source import FileSource
from nativelike.stream.records import community_name
from nativelike.workers.cli import options
from nativelike.workers.cli.offline import Faults, load_detector, open_output

if TYPE_CHECKING:
    from nativelike.model.training.discovery import Discovery


def register(app: typer.Typer) -> None:
    app.command()(discover)


def discover(
    paths: Annotated[list[str] | None, typer.Argument(metavar="[FILE]...", help="Default: standard input.")] = None,
    top: Annotated[int, typer.Option(min=1, help="How many expressions to list.")] = 50,
    fewest: Annotated[int, typer.Option(min=1, help="In how many sentences one must occur.")] = 2,
    out: Annotated[Path | None, typer.Option(help="Write CSV: add meanings, then `glossary import` it.")] = None,
    community: Annotated[str | None, typer.Option(help="Offer them in this community's dashboard.")] = None,
    stored: Annotated[bool, typer.Option("--stored", help="Read its flagged comments in Redis, not files.")] = False,
    input_format: options.Input = InputFormat.AUTO,
    encoding: options.Encoding = "utf-8",
    field: options.Fields = None,
    markup: options.MarkupName = Markup.REDDIT,
    model: options.Model = None,
    device: options.Device = None,
    data_dir: options.DataDir = None,
    redis_url: options.RedisUrl = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """List the expressions in a community's comments that the glossary lacks."""
    if stored and (paths or not community):
        raise NativelikeError("--stored needs --community, and takes no files")
    options.check_files(paths or [])
    if out and any(Path(path).resolve() == out.resolve() for path in paths or ()):
        raise NativelikeError(f"--out would overwrite the input {out}")

    from nativelike.model.glossary import Glossary
    from nativelike.model.training import discovery
    from nativelike.stream.store.suggestions import MAX_FORM_CHARACTERS, Suggestion
    from nativelike.workers.runtime import open_store

    settings = options.load_settings(config, set_, model=model, device=device, data_dir=data_dir, redis_url=redis_url)
    community, faults = community and community_name(community), Faults()
    source = FileSource(paths or ["-"], input_format, options.make_parser(field, markup=markup), encoding)
    with open_store(settings) if community else nullcontext() as store:
        comments, own = (comment for batch in faults.comments(source) for comment in batch), None
        if store and community:
            own = Glossary(store.communities.entries(community))
            if stored:
                comments = (result.comment for result in store.results.of(community))
        texts = ((comment.id, comment.text, comment.markup) for comment in comments)
        found = discovery.discover(load_detector(settings), texts, own, fewest)[:top]
        _print(found)
        if out:
            _write(found, out)
        if store and community:
            for each in found:
                # A suggestion outlives the time for which text may be kept, so it only points at its examples.
                ids = tuple(example.id for example in each.examples)
                suggestion = Suggestion(each.form[:MAX_FORM_CHARACTERS], "discover", each.count, examples=ids)
                store.suggestions.add(community, suggestion)
            if found:
                store.audit.record(community, "suggest", str(len(found)), by=options.BY)
    faults.exit_if_any()


def _print(found: Sequence["Discovery"]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from nativelike.workers.cli.views.terminal import printable

    table = Table("Expression", "Count", "Difficulty", "Example", box=None)
    for each in found:
        example = min((example.sentence for example in each.examples), key=len)
        table.add_row(
            Text(each.form, "bold yellow"), str(each.count), f"{each.difficulty:.2f}", Text(printable(example))
        )
    Console().print(table if found else "Found nothing that the glossary lacks. More comments may help.")


def _write(found: Sequence["Discovery"], path: Path) -> None:
    with open_output(path) as file:
        writer = csv.writer(file)
        writer.writerow(["form", "meaning", "count", "difficulty", "examples"])
        for each in found:
            examples = "\n".join(example.sentence for example in each.examples)
            writer.writerow([safe_cell(each.form), "", each.count, each.difficulty, safe_cell(examples)])
