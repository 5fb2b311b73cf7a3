"""The discord.py client, and what its errors mean."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager

import aiohttp
import discord
import yarl

from nativelike.model import NativelikeError
from nativelike.stream.platforms import DiscordAccess, Identity, UnreachableError

NO_INTENT = "turn on Message Content Intent on the application's Bot page, at discord.com/developers/applications"


def comment_id(message: int | str) -> str:
    return f"discord:{message}"


def community(server: int | str) -> str:
    return f"discord:{server}"


def new_client(access: DiscordAccess, *, read_messages: bool = False) -> discord.Client:
    """A client that pings nobody and keeps no messages. Only `read_messages` needs a privileged intent."""
    # discord.py keeps this address for the whole process.
    discord.http.Route.BASE = access.api_url.rstrip("/")
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    intents = discord.Intents(guilds=True, guild_messages=read_messages, message_content=read_messages)
    return discord.Client(
        intents=intents, allowed_mentions=discord.AllowedMentions.none(), max_messages=None, guild_ready_timeout=0.5
    )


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
async def logged_in(access: DiscordAccess) -> AsyncIterator[discord.Client]:
    """A client for REST calls, with no gateway connection."""
    async with new_client(access) as client:
        with plain_errors():
            await client.login(access.token)
        yield client


async def run_gateway(client: discord.Client, access: DiscordAccess) -> None:
    """Use in place of `client.start`, which ignores the address that Discord gives. Runs until `client` is closed."""
    with plain_errors():
        await client.login(access.token)
        _, url, _ = await client.http.get_bot_gateway()
        discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url)
        try:
            await client.connect()
        except AttributeError:
            # If its first attempt fails, discord.py tries to resume a session that it never had.
            if client.ws is not None:
                raise
            raise UnreachableError("cannot reach Discord's gateway") from None


def check(access: DiscordAccess, channels: Sequence[str] = ()) -> Identity:
    with plain_errors():
        return asyncio.run(_check(access, channels))


async def _check(access: DiscordAccess, channels: Sequence[str]) -> Identity:
    async with logged_in(access) as client:
        flags, problems = client.application_flags, []
        if channels and not (flags.gateway_message_content or flags.gateway_message_content_limited):
            problems.append(f"messages cannot be read: {NO_INTENT}")
        for channel in channels:
            try:
                await client.http.get_channel(channel)
            except (discord.Forbidden, discord.NotFound):
                problems.append(f"channel {channel} cannot be seen: invite the bot, and give it View Channel there")
        assert client.user
        return Identity(client.user.name, str(client.user.id), str(client.application_id), tuple(problems))
