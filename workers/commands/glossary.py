import io
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from nativelike.model import NativelikeError
from nativelike.workers import options
from nativelike.workers.bot.options import BY, DataDir, Name
from nativelike.workers.commands import group


class Format(StrEnum):
    CSV = "csv"
    WIKI = "wiki"
    AUTOMOD = "automod"


def register(app: typer.Typer) -> None:
    glossary = group(app, "glossary", "Import, export and trim a community's own glossary.")
    glossary.command("import")(import_)
    glossary.command()(export)
    glossary.command()(remove)


def import_(
    name: Name,
    path: Annotated[Path, typer.Argument(metavar="FILE", help="CSV or TSV, with the columns form and meaning.")],
    data_dir: DataDir = None,
    redis_url: options.RedisUrl = None,
    config: options.Config = None,
) -> None:
    """Add entries, which always match from then on. One of the same form is replaced."""
    from nativelike.model.glossary import read_entries
    from nativelike.workers.local_redis import lasting_store
    from nativelike.workers.views.terminal import printable

    entries, errors = read_entries(path)
    for error in errors:
        typer.echo(printable(error), err=True)
    latest = {entry.form: entry for entry in entries}
    for form in dict.fromkeys(entry.form for entry in entries if entry.meaning != latest[entry.form].meaning):
        typer.echo(f"note: {form!r} has several meanings in {path}; the last is kept", err=True)
    with lasting_store(options.load_settings(config, data_dir=data_dir, redis_url=redis_url)) as store:
        store.communities.add_entries(name, entries, by=BY)
        for suggestion in store.suggestions.pending(name):
            if suggestion.form in latest:
                store.suggestions.accept(name, suggestion.form, latest[suggestion.form], by=BY)
        print(f"imported {len(latest)} into the glossary {store.communities.settings(name).glossary}")
    if errors:
        raise NativelikeError(f"{len(errors)} of {len(entries) + len(errors)} rows could not be read")


def export(
    name: Name,
    format: Annotated[Format, typer.Option(help="A spreadsheet, a wiki page, or AutoModerator rules.")] = Format.CSV,
    top: Annotated[int, typer.Option(min=0, help="How many of the most met; 0 for its own entries alone.")] = 100,
    days: Annotated[int, typer.Option(min=1, max=31, help="How far back to count.")] = 30,
    data_dir: DataDir = None,
    redis_url: options.RedisUrl = None,
    config: options.Config = None,
) -> None:
    """Print the expressions that a community meets most, and its own entries."""
    from nativelike.model.glossary import write_entries
    from nativelike.workers.bot import exports
    from nativelike.workers.bot.answers import model_glossary
    from nativelike.workers.local_redis import lasting_store

    settings = options.load_settings(config, data_dir=data_dir, redis_url=redis_url)
    with lasting_store(settings) as store:
        if name not in store.communities.names():
            raise NativelikeError(f"there is no community {name!r}; see `nativelike community list`")
        entries = exports.most_met(store, name, model_glossary(settings.model), days, top)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # `import` reads UTF-8, whatever the locale.
        sys.stdout.reconfigure(encoding="utf-8")
    if format is Format.CSV:
        write_entries(entries, sys.stdout)
    else:
        print((exports.wiki_page if format is Format.WIKI else exports.automoderator_rules)(entries), end="")


def remove(
    name: Name, form: str, data_dir: DataDir = None, redis_url: options.RedisUrl = None, config: options.Config = None
) -> None:
    """Take an entry out of a community's own glossary."""
    from nativelike.workers.local_redis import lasting_store

    with lasting_store(options.load_settings(config, data_dir=data_dir, redis_url=redis_url)) as store:
        if not store.communities.remove_entry(name, form, by=BY):
            raise NativelikeError(f"{name} has no entry {form!r} of its own; `community mute` silences any other")
    print(f"removed: {form}")
