from pathlib import Path

from pydantic import Field

from nativelike.stream.settings import Area


class BotSettings(Area):
    """The bot"""

    data_dir: Path | None = Field(
        None, description="A folder for a Redis of its own. With no Redis set, `run` uses nativelike-data."
    )
    bot_delay_seconds: float = Field(
        300, ge=0, le=3600, description="How long an unasked post waits for its comment to be edited or removed."
    )
    bot_doubt_seconds: float = Field(
        120, gt=0, le=1800, description="How long after a send with no clear answer the bot looks for its own post."
    )
    bot_recheck_seconds: float = Field(
        600, gt=0, description="How soon, and at most how often, the bot checks that its posts can be seen."
    )
    delivery_wait_seconds: float = Field(
        30, gt=0, description="How long `run FILE` waits at its end for a webhook or topic that accepts nothing."
    )
