from typing import Annotated

from pydantic import Field, SecretStr

from nativelike.stream.settings import Area, shaped

SlackChannel = Annotated[str, shaped(r"(?:https://.*/)?([CG][A-Z0-9]+)", "a channel's id (right-click, Copy link)")]


class SlackSettings(Area):
    """Slack"""

    slack_bot_token: SecretStr | None = Field(None, description="The Slack bot's token, which starts xoxb-.")
    slack_app_token: SecretStr | None = Field(None, description="The app's Socket Mode token, which starts xapp-.")
    slack_channels: tuple[SlackChannel, ...] = Field((), description="Ids or links of the only channels to read.")
    slack_api_url: str = Field("https://slack.com/api/", description="Slack's API, for GovSlack, a proxy or a test.")
    slack_moderators: tuple[str, ...] = Field(
        (), description="Member ids of people who may command the bot, besides the workspace's admins and owners."
    )
