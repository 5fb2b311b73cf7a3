from typing import Annotated

import typer

from nativelike.workers import options


def register(app: typer.Typer) -> None:
    app.command()(score)


def score(
    until_empty: Annotated[bool, typer.Option("--until-empty", help="Exit once the queue is empty.")] = False,
    batch_size: Annotated[int | None, typer.Option(help="The most comments scored at once.")] = None,
    model: options.Model = None,
    device: options.Device = None,
    redis_url: options.RedisUrl = None,
    metrics_port: options.MetricsPort = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Score queued comments. Start as many of these as you need."""
    from nativelike.workers.runtime import run_process
    from nativelike.workers.score import score_role

    settings = options.load_settings(
        config, set_, batch_size=batch_size, model=model, device=device, redis_url=redis_url, metrics_port=metrics_port
    )
    run_process(settings, [score_role(until_empty=until_empty)], service=not until_empty)
