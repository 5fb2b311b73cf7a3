from pydantic import Field, SecretStr

from nativelike.workers.settings.area import Area


class BotSettings(Area):
    """The bot and its destinations"""

    webhook_url: SecretStr | None = Field(None, description="Gets one POST of the result for each flagged comment.")
    webhook_secret: SecretStr | None = Field(None, description="The key that signs each webhook request.")
