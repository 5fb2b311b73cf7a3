import typer

from nativelike.workers import options
from nativelike.workers.bot.options import DataDir


def register(app: typer.Typer) -> None:
    app.command()(bot)


def bot(
    model: options.Model = None,
    data_dir: DataDir = None,
    redis_url: options.RedisUrl = None,
    metrics_port: options.MetricsPort = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Deliver flags: replies, digests, Discord's commands, the webhook and Kafka. A second one stands by."""
    from nativelike.workers.bot.worker import bot_roles
    from nativelike.workers.local_redis import LocalRedis
    from nativelike.workers.runtime import run_process

    settings = options.load_settings(
        config, set_, model=model, data_dir=data_dir, redis_url=redis_url, metrics_port=metrics_port
    )
    roles = bot_roles(settings)
    with LocalRedis(settings) as redis:
        run_process(redis.settings, roles + redis.roles)
