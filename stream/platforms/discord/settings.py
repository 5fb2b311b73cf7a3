from typing import Annotated

from pydantic import Field, SecretStr

from nativelike.stream.settings import Area, shaped

DiscordChannel = Annotated[str, shaped(r"(?:https://.*/)?([0-9]+)", "a channel's id (right-click, Copy Link)")]
DiscordServer = Annotated[str, shaped(r"(?:https://.*/channels/)?([0-9]+)(?:/.*)?", "a server's id, or a link into it")]


class DiscordSettings(Area):
    """Discord"""

    discord_token: SecretStr | None = Field(None, description="The Discord bot's token.")
    discord_channels: tuple[DiscordChannel, ...] = Field(
        (), description="Ids or links of the only channels to read, with their threads."
    )
    discord_servers: tuple[DiscordServer, ...] = Field(
        (), description="Ids of servers whose commands are answered, besides those of discord_channels."
    )
    discord_api_url: str = Field("https://discord.com/api/v10", description="Discord's API, for a proxy or a test.")
    discord_moderator_roles: tuple[int, ...] = Field(
        (), description="Ids of roles that may command the bot, besides those with Manage Messages or Manage Server."
    )

    @property
    def discord_login(self) -> str:
        return self.need("discord_token").strip()
