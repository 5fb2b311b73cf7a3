"""Whether the bot can read, post and be commanded, for `setup` and `doctor`."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from typing import Any

import discord

from nativelike.stream.platforms.discord.client import NO_INTENT, logged_in, plain_errors
from nativelike.stream.platforms.discord.settings import DiscordSettings
from nativelike.stream.platforms.platform import Identity

PERMISSIONS = {
    "View Channel": 1 << 10,
    "Send Messages": 1 << 11,
    "Read Message History": 1 << 16,
    "Send Messages in Threads": 1 << 38,
}
REVIEWED_USERS = 10_000
_REFUSALS = (discord.Forbidden, discord.NotFound)


def check(settings: DiscordSettings, channels: Sequence[str] = ()) -> Identity:
    with plain_errors():
        return asyncio.run(_check(settings, channels))


async def _check(settings: DiscordSettings, channels: Sequence[str]) -> Identity:
    async with logged_in(settings) as client:
        assert client.user and client.application
        flags, problems, warnings = client.application_flags, [], []
        if channels and not (flags.gateway_message_content or flags.gateway_message_content_limited):
            problems.append(f"messages cannot be read: {NO_INTENT}")
        if client.application.interactions_endpoint_url:
            problems.append("commands go elsewhere: clear the application's Interactions Endpoint URL")
        if client.application.bot_public and not (channels or settings.discord_servers):
            problems.append("no server's commands are answered: set discord_channels or discord_servers")
        servers = _Servers(client)
        for channel in channels:
            problems += [problem async for problem in servers.channel_problems(channel)]
        for server in dict.fromkeys([*servers.seen, *map(int, settings.discord_servers)]):
            try:
                await client.http.get_guild_commands(client.application.id, server)
            except _REFUSALS:
                remedy = "invite the bot again, with the scope applications.commands"
                problems.append(f"commands cannot be registered in server {server}: {remedy}")
        users = sum(guild.approximate_member_count or 0 for guild, _ in servers.seen.values())
        if users >= 0.9 * REVIEWED_USERS and not flags.gateway_message_content:
            need = f"at {REVIEWED_USERS:,}, Discord must review its Message Content intent within 90 days"
            warnings.append(f"the bot has about {users:,} users; {need}")
        name, user, application = client.user.name, str(client.user.id), str(client.application.id)
        return Identity(name, user, application, tuple(problems), tuple(warnings))


class _Servers:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self.seen: dict[int, tuple[discord.Guild, discord.Member]] = {}

    async def channel_problems(self, id_: str) -> AsyncIterator[str]:
        try:
            data: Any = await self._client.http.get_channel(id_)
            guild, me = await self._server(int(data.get("guild_id", 0)))
            in_thread = "thread_metadata" in data
            channel = await guild.fetch_channel(int(data["parent_id"] if in_thread else id_))
        except _REFUSALS:
            yield f"channel {id_} cannot be seen: invite the bot, and give it View Channel there"
            return
        granted = channel.permissions_for(me).value
        missing = [name for name, bit in PERMISSIONS.items() if not granted & bit]
        # In a thread or a forum, the bot posts only in threads; a voice channel's chat has none.
        if in_thread or isinstance(channel, discord.ForumChannel):
            missing = [name for name in missing if name != "Send Messages"]
        elif not isinstance(channel, discord.TextChannel):
            missing = [name for name in missing if name != "Send Messages in Threads"]
        if isinstance(channel, discord.CategoryChannel):
            yield f"{id_} is a category: list its channels instead"
        elif missing:
            yield f"in channel {id_}, give the bot {' and '.join(missing)}"

    async def _server(self, id_: int) -> tuple[discord.Guild, discord.Member]:
        if id_ not in self.seen:
            assert self._client.user
            guild = await self._client.fetch_guild(id_, with_counts=True)
            self.seen[id_] = guild, await guild.fetch_member(self._client.user.id)
        return self.seen[id_]
