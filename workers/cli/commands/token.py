from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from nativelike.stream.access import Access
from nativelike.workers.cli import options
from nativelike.workers.cli.commands import group

if TYPE_CHECKING:
    from nativelike.stream.store import Store

Name = Annotated[str, typer.Argument(help="Whose token it is. The dashboard shows this name beside their changes.")]


def register(app: typer.Typer) -> None:
    token = group(app, "token", "Create, list and revoke tokens for the API and the dashboard.")
    token.command()(create)
    token.command("list")(list_tokens)
    token.command()(revoke)


@options.on_store
def create(
    store: "Store",
    name: Name,
    role: Annotated[
        Access, typer.Option(help="A reader can look and scan. A submitter can only send comments and scan.")
    ] = Access.READER,
    community: Annotated[list[str] | None, typer.Option(help="Limit it to this one. Repeat it for several.")] = None,
) -> None:
    """Print a new token. It is stored only as a hash, so it cannot be shown again."""
    from nativelike.stream.store.tokens import Tokens

    print(Tokens(store.connection).create(name, role, community or (), by=options.BY))


@options.on_store
def list_tokens(store: "Store") -> None:
    """Print each token's name, role and day of creation, then any communities that it is limited to."""
    from nativelike.stream.store.tokens import Tokens

    for token in Tokens(store.connection).all():
        day = datetime.fromtimestamp(token.created, UTC).date()
        print(token.name, token.role, day, *(token.communities or ()), sep="\t")


@options.on_store
def revoke(store: "Store", name: Name) -> None:
    """Withdraw a token, and sign out the browsers that used it."""
    from nativelike.stream.store.tokens import Tokens

    Tokens(store.connection).revoke(name, by=options.BY)
    print(f"revoked {name}")
