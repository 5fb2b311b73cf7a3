import typer

from nativelike.workers.cli import options
from nativelike.workers.cli.commands.serve import Host, Port

HONOURED = ("token", "server_", "metrics_", "model", "device", "threads", "log_format")
"""The settings that the demo takes, by prefix. The rest could send made-up comments to a real Redis or webhook."""


def register(app: typer.Typer) -> None:
    app.command()(demo)


def demo(port: Port = None, host: Host = None, rate: options.Rate = 1, device: options.Device = None) -> None:
    """Run everything in one process on made-up comments, and print a link to the dashboard."""
    from nativelike.workers.bot.worker import bot_roles
    from nativelike.workers.runtime import run_process
    from nativelike.workers.server.demo import demo_roles
    from nativelike.workers.server.process import server_role
    from nativelike.workers.settings import Settings

    given = options.load_settings(server_host=host, server_port=port, device=device)
    taken = {name: value for name, value in given if name.startswith(HONOURED)}
    settings = Settings(**taken, log_level="warning", retention_hours=2)

    def welcome(address: str, token: str) -> None:
        typer.echo(f"Dashboard: {address}/sign-in?token={token}")
        typer.echo(f"API token: {'the one in NATIVELIKE_TOKEN' if settings.token else token}")
        typer.echo("The comments are made up, and start once the model has loaded. Nothing is kept. Ctrl-C stops it.")

    roles = [server_role(demo=welcome), *demo_roles(rate or 1), *bot_roles(settings)]
    run_process(settings, roles, embedded=True)
