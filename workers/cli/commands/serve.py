from typing import Annotated

import typer

from nativelike.workers.cli import options
from nativelike.workers.settings import Settings

Host = Annotated[str | None, typer.Option("--host", help="The address to serve on. Default: 127.0.0.1.")]
Port = Annotated[int | None, typer.Option("--port", help="The port. Default: 8000, or any free one if that is taken.")]


def register(app: typer.Typer) -> None:
    app.command()(serve)


@options.takes("model", "metrics_port", server_host=Host, server_port=Port)
def serve(settings: Settings) -> None:
    """Serve the API and the dashboard. Scans are answered by `nativelike score`."""
    from nativelike.workers.server.process import run_server

    run_server(settings)
