import io
import json
import sys
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from nativelike.model import NativelikeError
from nativelike.stream.platforms.table import POSTING
from nativelike.workers.cli import options
from nativelike.workers.cli.commands import group
from nativelike.workers.cli.options import Name

if TYPE_CHECKING:
    from nativelike.workers.moderation import Moderator
    from nativelike.workers.settings import Settings

EXPORTS = {name: write for posting in POSTING.values() for name, write in posting.exports.items()}
Format = StrEnum("Format", ["csv", *EXPORTS, "app"])  # type: ignore[misc]


def register(app: typer.Typer) -> None:
    glossary = group(app, "glossary", "Import, export and trim a community's own glossary.")
    glossary.command("import")(import_)
    glossary.command()(export)
    glossary.command()(remove)


@options.moderating
def import_(
    moderator: "Moderator",
    name: Name,
    path: Annotated[Path, typer.Argument(metavar="FILE", help="CSV or TSV, with the columns form and meaning.")],
    encoding: options.Encoding = "utf-8",
    clear_tags: Annotated[bool, typer.Option("--clear-tags", help="A row with no tags clears the known ones.")] = False,
) -> None:
    """Add entries, which always match and replace any of the same form. A row with a shipped sense's id corrects it."""
    from nativelike.model.glossary import read_entries
    from nativelike.workers.cli.views.terminal import printable

    entries, errors = read_entries(path, encoding)
    for error in errors:
        typer.echo(printable(error), err=True)
    kept = moderator.define_all(name, entries, clear_tags=clear_tags)
    latest = {(entry.form, entry.id): entry.meaning for entry in kept}
    for form in dict.fromkeys(entry.form for entry in kept if entry.meaning != latest[entry.form, entry.id]):
        typer.echo(f"note: {form!r} has several meanings in {path}; the last is kept", err=True)
    print(f"imported {len(latest)} into the glossary {moderator.store.communities.settings(name).glossary}")
    if corrections := sum(bool(id_) for _, id_ in latest):
        print(f"corrections among them, which change only a shipped sense's meaning, plain and tags: {corrections}")
    if unchanged := len(entries) - len(kept):
        print(f"rows with a shipped sense's meaning, plain and tags, which the model still judges: {unchanged}")
    if errors:
        raise NativelikeError(f"{len(errors)} of {len(entries) + len(errors)} rows could not be read")


@options.takes()
def export(
    settings: "Settings",
    name: Annotated[str | None, get_args(Name)[1]] = None,
    format: Annotated[
        Format, typer.Option(help="A spreadsheet, a page or rules for a platform, or the Reddit app's table.")
    ] = Format["csv"],
    top: Annotated[int, typer.Option(min=0, help="How many of the most met; 0 for its own entries alone.")] = 100,
    days: Annotated[int, typer.Option(min=1, max=31, help="How far back to count.")] = 30,
) -> None:
    """Print the expressions that a community meets most, and its own entries. The format app takes no community."""
    from nativelike.model.manifest import SHIPPED
    from nativelike.workers.cli.app_table import app_table
    from nativelike.workers.moderation import Moderator
    from nativelike.workers.runtime import open_store

    if isinstance(sys.stdout, io.TextIOWrapper):
        # `import` reads UTF-8, whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8")
    if format == "app":
        if name:
            raise NativelikeError("the app's table is the same for every community; paste a csv export into the app")
        print(json.dumps(app_table(settings.model or SHIPPED), ensure_ascii=False, separators=(",", ":")))
    elif not name:
        raise typer.BadParameter("name one; see `nativelike community list`", param_hint="COMMUNITY")
    else:
        with open_store(settings) as store:
            _export(Moderator(store, settings.model, options.BY), name, format, top, days)


def _export(moderator: "Moderator", name: str, format: str, top: int, days: int) -> None:
    from nativelike.model.glossary import write_entries
    from nativelike.model.glossary.corrections import OWN
    from nativelike.workers.answers.most_met import most_met
    from nativelike.workers.answers.offence import may_offend
    from nativelike.workers.answers.reference import model_glossary

    if name not in moderator.store.communities.names():
        raise NativelikeError(f"there is no community {name!r}; see `nativelike community list`")
    entries = most_met(moderator.store, name, model_glossary(moderator.model), days, top)
    own = {entry for entry in moderator.store.communities.entries(name) if not entry.id}
    if format not in EXPORTS:
        write_entries([replace(e, origin=OWN) if e in own else replace(e, id=e.key) for e in entries], sys.stdout)
    else:
        # An own entry hides the corrections of its form.
        forms = {entry.form for entry in own}
        shown = [entry for entry in entries if (entry in own or entry.form not in forms) and not may_offend(entry)]
        print(EXPORTS[format](shown), end="")


@options.moderating
def remove(moderator: "Moderator", name: Name, form: str) -> None:
    """Take an entry, or the corrections of a form, out of a community's glossary."""
    moderator.undefine(name, form)
    print(f"removed: {form}")
