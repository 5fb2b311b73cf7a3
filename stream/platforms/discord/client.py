"""The discord.py client, and what its errors mean."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import aiohttp
import discord
import yarl

from nativelike.model import NativelikeError
from nativelike.stream.platforms.discord.settings import DiscordSettings
from nativelike.stream.platforms.platform import UnreachableError

NO_INTENT = "turn on Message Content Intent on the application's Bot page, at discord.com/developers/applications"


def comment_id(message: int | str) -> str:
    return f"discord:{message}"


def community(server: int | str) -> str:
    return f"discord:{server}"


def new_client(settings: DiscordSettings, *, read_messages: bool = False) -> discord.Client:
    """A client that pings nobody and keeps no messages. Only `read_messages` needs a privileged intent."""
    # discord.py keeps this address for the whole process.
    discord.http.Route.BASE = settings.discord_api_url.rstrip("/")
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    intents = discord.Intents(guilds=True, guild_messages=read_messages, message_content=read_messages)
    return discord.Client(intents=intents, allowed_mentions=discord.AllowedMentions.none(), max_messages=None)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turns what waiting cannot mend into NativelikeError, and discord.py's other errors into UnreachableError."""
    try:
        yield
    except discord.LoginFailure:
        raise NativelikeError(
            "Discord refused discord_token: reset it on the application's Bot page, and use the new one"
        ) from None
    except discord.PrivilegedIntentsRequired:
        raise NativelikeError(f"Discord will not show messages: {NO_INTENT}") from None
    except discord.HTTPException as error:
        raise UnreachableError(f"Discord answered with status {error.status}") from None
    except (discord.ConnectionClosed, discord.GatewayNotFound, aiohttp.ClientError, OSError) as error:
        raise UnreachableError(f"cannot reach Discord ({type(error).__name__})") from None


@asynccontextmanager
async def logged_in(settings: DiscordSettings) -> AsyncIterator[discord.Client]:
    """A client for REST calls, with no gateway connection."""
    async with new_client(settings) as client:
        with plain_errors():
            await client.login(settings.discord_login)
        yield client


async def run_gateway(client: discord.Client, settings: DiscordSettings) -> None:
    """Use in place of `client.start`, which ignores the address that Discord gives. Runs until `client` is closed."""
    with plain_errors():
        await client.login(settings.discord_login)
        _, url, _ = await client.http.get_bot_gateway()
        discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url)
        try:
            await client.connect()
        except AttributeError:
            # If its first attempt fails, discord.py tries to resume a session that it never had.
            if client.ws is not None:
                raise
            raise UnreachableError("cannot reach Discord's gateway") from None
