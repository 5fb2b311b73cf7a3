from typing import Annotated

import typer

from nativelike.workers import options

Host = Annotated[str | None, typer.Option("--host", help="The address to serve on. Default: 127.0.0.1.")]
Port = Annotated[int | None, typer.Option("--port", help="The port. Default: 8000, or any free one if that is taken.")]


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    host: Host = None,
    port: Port = None,
    model: options.Model = None,
    redis_url: options.RedisUrl = None,
    metrics_port: options.MetricsPort = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Serve the API and the dashboard. Scans are answered by `nativelike score`."""
    from nativelike.workers.server.process import run_server

    flags = {"server_host": host, "server_port": port, "redis_url": redis_url, "metrics_port": metrics_port}
    run_server(options.load_settings(config, set_, model=model, **flags))
