import json
from dataclasses import asdict
from typing import Annotated

import typer

from nativelike.model import NativelikeError
from nativelike.model.results import Markup
from nativelike.stream.records import DEFAULT_COMMUNITY
from nativelike.workers import options
from nativelike.workers.commands import group


def register(app: typer.Typer) -> None:
    dead = group(app, "dead", "List and replay records that could not be read or scored.")
    dead.command("list")(list_letters)
    dead.command()(replay)


def list_letters(
    raw: Annotated[bool, typer.Option("--raw", help="Add each unreadable record as it was received.")] = False,
    redis_url: options.RedisUrl = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Print the dead letters and their causes as JSON Lines, newest first."""
    from nativelike.workers.runtime import open_store

    with open_store(options.load_settings(config, set_, redis_url=redis_url)) as store:
        for letter in store.dead:
            print(json.dumps({name: value for name, value in asdict(letter).items() if raw or name != "raw"}))


def replay(
    keys: Annotated[list[str] | None, typer.Argument(help="Keys from `dead list`. Default: all.")] = None,
    field: options.Fields = None,
    community: options.CommunityName = DEFAULT_COMMUNITY,
    markup: options.MarkupName = Markup.REDDIT,
    redis_url: options.RedisUrl = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Queue dead letters again. Those that still cannot be read stay on the list."""
    from nativelike.workers.runtime import open_store

    parser, replayed, left = options.make_parser(field, community, markup), 0, 0
    with open_store(options.load_settings(config, set_, redis_url=redis_url)) as store:
        named = {key: store.dead.get(key) for key in keys or ()}
        if missing := [key for key, letter in named.items() if letter is None]:
            raise NativelikeError(f"there is no dead letter with the key {missing[0]!r}")
        for letter in filter(None, named.values() if named else store.dead):
            if cause := store.dead.replay(letter, parser):
                typer.echo(f"{letter.place}: {cause}", err=True)
            replayed, left = replayed + (not cause), left + bool(cause)
    print(f"replayed {replayed}")
    if left:
        raise NativelikeError(f"{left} could not be replayed")
