import typer

from nativelike.workers.cli import options
from nativelike.workers.settings import Settings


def register(app: typer.Typer) -> None:
    app.command()(bot)


@options.takes("model", "metrics_port")
def bot(settings: Settings) -> None:
    """Deliver flags: replies, digests, Discord's commands, the webhook and Kafka. A second one stands by."""
    from nativelike.workers.bot.worker import bot_roles
    from nativelike.workers.runtime import run_process

    run_process(settings, bot_roles(settings))
