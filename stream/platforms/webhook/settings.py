from typing import Literal

from pydantic import Field, SecretStr

from nativelike.stream.settings import Area


class WebhookSettings(Area):
    """Webhook"""

    webhook_url: SecretStr | None = Field(None, description="Gets one POST of the result for each flagged comment.")
    webhook_secret: SecretStr | None = Field(None, description="The key that signs each webhook request.")
    webhook_events: tuple[Literal["flagged", "cleared", "deleted"], ...] = Field(
        ("flagged",), description="What it gets. `cleared` and `deleted` tell it to forget a comment."
    )
    webhook_timeout_seconds: float = Field(10, gt=0, le=60, description="The longest that one attempt may take.")
