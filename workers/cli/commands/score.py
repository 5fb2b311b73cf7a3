from typing import Annotated

import typer

from nativelike.workers.cli import options
from nativelike.workers.settings import Settings


def register(app: typer.Typer) -> None:
    app.command()(score)


@options.takes(
    "model",
    "device",
    "metrics_port",
    batch_size=Annotated[int | None, typer.Option(help="The most comments scored at once.")],
)
def score(
    settings: Settings,
    until_empty: Annotated[bool, typer.Option("--until-empty", help="Exit once the queue is empty.")] = False,
) -> None:
    """Score queued comments. Start as many of these as you need."""
    from nativelike.workers.runtime import run_process
    from nativelike.workers.score import score_role

    run_process(settings, [score_role(until_empty=until_empty)], service=not until_empty)
