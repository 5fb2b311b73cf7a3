import json
from typing import TYPE_CHECKING, Annotated

import typer

from nativelike.workers.cli import options

if TYPE_CHECKING:
    from nativelike.stream.store import Store


def register(app: typer.Typer) -> None:
    app.command()(export)


@options.on_store
def export(
    store: "Store",
    flagged: Annotated[bool, typer.Option("--flagged", help="Only results that have flags.")] = False,
    text: Annotated[bool, typer.Option("--text", help="Add the text of flagged comments.")] = False,
    community: options.OneCommunity = None,
) -> None:
    """Print every stored result as JSON Lines, in order of receipt."""
    for result in store.results.of(community):
        if result.flags or not flagged:
            print(json.dumps(result.to_dict(text=text)))
    if backlog := store.queue.backlog():
        typer.echo(f"note: {backlog:,} more are still waiting to be scored", err=True)
