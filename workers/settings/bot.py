from pathlib import Path

from pydantic import Field, SecretStr

from nativelike.workers.settings.area import Area
from nativelike.workers.settings.sources import Topic


class BotSettings(Area):
    """The bot and its destinations"""

    data_dir: Path | None = Field(None, description="A folder in which `run` keeps a Redis of its own.")
    bot_delay_seconds: float = Field(
        300, ge=0, le=3600, description="How long an unasked post waits for its comment to be edited or removed."
    )
    bot_doubt_seconds: float = Field(
        120, gt=0, le=1800, description="How long after a send with no clear answer the bot looks for its own post."
    )
    bot_recheck_seconds: float = Field(
        600, gt=0, description="How soon, and at most how often, the bot checks that its posts can be seen."
    )
    discord_moderator_roles: tuple[int, ...] = Field(
        (), description="Ids of roles that may command the bot, besides those with Manage Messages or Manage Server."
    )
    slack_moderators: tuple[str, ...] = Field(
        (), description="Member ids of people who may command the bot, besides the workspace's admins and owners."
    )
    webhook_url: SecretStr | None = Field(None, description="Gets one POST of the result for each flagged comment.")
    webhook_secret: SecretStr | None = Field(None, description="The key that signs each webhook request.")
    kafka_flags_topic: Topic | None = Field(None, description="Gets the result for each flagged comment.")
