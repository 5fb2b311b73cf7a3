from datetime import UTC, datetime
from typing import Annotated

import typer

from nativelike.stream.access import Access
from nativelike.workers import options
from nativelike.workers.commands import group

BY = "command line"
Name = Annotated[str, typer.Argument(help="Whose token it is. The dashboard shows this name beside their changes.")]


def register(app: typer.Typer) -> None:
    token = group(app, "token", "Create, list and revoke tokens for the API and the dashboard.")
    token.command()(create)
    token.command("list")(list_tokens)
    token.command()(revoke)


def create(
    name: Name,
    role: Annotated[Access, typer.Option(help="A reader can look and scan, and change nothing.")] = Access.READER,
    redis_url: options.RedisUrl = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Print a new token. It is stored only as a hash, so it cannot be shown again."""
    from nativelike.stream.tokens import Tokens
    from nativelike.workers.runtime import open_store

    with open_store(options.load_settings(config, set_, redis_url=redis_url)) as store:
        print(Tokens(store.connection).create(name, role, by=BY))


def list_tokens(redis_url: options.RedisUrl = None, config: options.Config = None, set_: options.Set = None) -> None:
    """Print each token's name, role and day of creation."""
    from nativelike.stream.tokens import Tokens
    from nativelike.workers.runtime import open_store

    with open_store(options.load_settings(config, set_, redis_url=redis_url)) as store:
        for token in Tokens(store.connection).all():
            print(token.name, token.role, datetime.fromtimestamp(token.created, UTC).date(), sep="\t")


def revoke(
    name: Name, redis_url: options.RedisUrl = None, config: options.Config = None, set_: options.Set = None
) -> None:
    """Withdraw a token, and sign out the browsers that used it."""
    from nativelike.stream.tokens import Tokens
    from nativelike.workers.runtime import open_store

    with open_store(options.load_settings(config, set_, redis_url=redis_url)) as store:
        Tokens(store.connection).revoke(name, by=BY)
    print(f"revoked {name}")
