import json
from typing import Annotated

import typer

from nativelike.workers import options


def register(app: typer.Typer) -> None:
    app.command()(export)


def export(
    flagged: Annotated[bool, typer.Option("--flagged", help="Only results that have flags.")] = False,
    text: Annotated[bool, typer.Option("--text", help="Add the text of flagged comments.")] = False,
    community: Annotated[str | None, typer.Option(help="Only this community's results.")] = None,
    redis_url: options.RedisUrl = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Print every stored result as JSON Lines, in order of receipt."""
    from nativelike.workers.runtime import open_store

    with open_store(options.load_settings(config, set_, redis_url=redis_url)) as store:
        for result in store.results:
            if (result.flags or not flagged) and community in (None, result.comment.community):
                print(json.dumps(result.to_dict(text=text)))
        if backlog := store.queue.backlog():
            typer.echo(f"note: {backlog:,} more are still waiting to be scored", err=True)
