from pathlib import Path

import typer

from nativelike.stream.sources.files import FileSource
from nativelike.workers import options

COMMENTS = Path(__file__).parents[1] / "data" / "demo.jsonl"


def register(app: typer.Typer) -> None:
    app.command()(demo)


def demo(rate: options.Rate = 4, device: options.Device = None, redis_url: options.RedisUrl = None) -> None:
    """Run the pipeline on bundled comments, and print their flags as they arrive."""
    from nativelike.workers.printing import Printer
    from nativelike.workers.runtime import run_process
    from nativelike.workers.score import score_role

    # Its own prefix keeps made-up comments away from a real install that shares the Redis.
    settings = options.load_settings(
        device=device, redis_url=redis_url, redis_prefix="nativelike-demo", log_level="warning"
    )
    printer = Printer(FileSource([COMMENTS], rate=rate), "text")
    typer.echo("Loading the model. The comments and communities are made up.\n", err=True)
    run_process(settings, [score_role(), *printer.roles(stay=False)], embedded=True, service=False)
    typer.echo(f"{printer.flagged} of {printer.results} comments had something to explain.")
