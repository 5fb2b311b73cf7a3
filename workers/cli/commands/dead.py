import json
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated

import typer

from nativelike.model import NativelikeError
from nativelike.model.results import Markup
from nativelike.workers.cli import options
from nativelike.workers.cli.commands import group

if TYPE_CHECKING:
    from nativelike.stream.parsing import Parser
    from nativelike.stream.store import Store
    from nativelike.stream.store.dead import DeadLetter
    from nativelike.workers.moderation import Moderator


def register(app: typer.Typer) -> None:
    dead = group(app, "dead", "List and replay records that could not be read, scored or delivered.")
    dead.command("list")(list_letters)
    dead.command()(replay)


@options.on_store
def list_letters(
    store: "Store",
    raw: Annotated[bool, typer.Option("--raw", help="Add each unreadable record as it was received.")] = False,
    community: options.OneCommunity = None,
) -> None:
    """Print the dead letters and their causes as JSON Lines, newest first."""
    for letter in store.dead.of([community] if community else None):
        hidden = {"source_key", "offset"} | (set() if raw else {"raw"})
        print(json.dumps({name: value for name, value in asdict(letter).items() if name not in hidden}))


@options.moderating
def replay(
    moderator: "Moderator",
    keys: Annotated[list[str] | None, typer.Argument(help="Keys from `dead list`. Default: all.")] = None,
    field: options.Fields = None,
    community: Annotated[str | None, typer.Option(help="For records that name none. Default: as it was read.")] = None,
    markup: Annotated[Markup | None, typer.Option(help="For records that name none. Default: as it was read.")] = None,
) -> None:
    """Queue dead letters again. Those that still cannot be read stay on the list."""
    store, fields = moderator.store, options.make_parser(field).fields
    named = {key: store.dead.get(key) for key in keys or ()}
    if missing := [key for key, letter in named.items() if letter is None]:
        raise NativelikeError(f"there is no dead letter with the key {missing[0]!r}")

    def parser(letter: "DeadLetter") -> "Parser":
        own = store.dead.parser(letter)
        return replace(own, community=community or own.community, markup=markup or own.markup, fields=fields)

    outcomes = moderator.replay_letters(filter(None, named.values() if named else store.dead), parser)
    left = [f"{letter.place}: {cause}" for letter, cause in outcomes if cause]
    for line in left:
        typer.echo(line, err=True)
    print(f"replayed {len(outcomes) - len(left)}")
    if left:
        raise NativelikeError(f"{len(left)} could not be replayed")
