from nativelike.workers.runtime import Role
from nativelike.workers.settings import Settings


def roles(settings: Settings) -> list[Role]:
    """Always some: with no credentials, the bot still records what it would have said."""
    from nativelike.workers.bot.worker import bot_roles

    return bot_roles(settings)
