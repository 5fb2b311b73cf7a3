"""Messages of allow-listed Discord channels and their threads, through discord.py's gateway client."""

import asyncio
import time
from collections.abc import Coroutine, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from threading import Thread
from typing import Any, Self, TypeVar

import discord

from nativelike.model.results import Markup
from nativelike.stream.platforms.chat import ChatSource, Feed, NoHistoryError, NotYetError, Place
from nativelike.stream.platforms.discord import client as platform
from nativelike.stream.platforms.discord.settings import DiscordSettings
from nativelike.stream.platforms.platform import MakeSource, UnreachableError
from nativelike.stream.records import Comment

T = TypeVar("T")
RESUME_SECONDS = 20
"""How long discord.py may try to connect or resume before this counts as an outage."""
_RECENT_EDIT_SECONDS = 3600


def prepare(settings: DiscordSettings) -> MakeSource:
    return lambda store, _: ChatSource("discord", partial(DiscordLink, settings), settings.discord_channels, store)


class DiscordLink:
    def __init__(self, settings: DiscordSettings, feed: Feed) -> None:
        self._settings, self._channels, self._feed = settings, set(settings.discord_channels), feed
        self._client = platform.new_client(settings, read_messages=True)
        self._down_since: float | None = time.monotonic()
        for name in dir(self):
            if name.startswith("on_"):
                setattr(self._client, name, getattr(self, name))

    def __enter__(self) -> Self:
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, name="discord", daemon=True)
        self._thread.start()
        self._gateway = self._start(platform.run_gateway(self._client, self._settings))
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(TimeoutError):
            self._start(self._close()).result(10)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def connected(self) -> bool:
        if self._gateway.done():
            self._gateway.result()
            raise UnreachableError("Discord closed the connection")
        if (since := self._down_since) and time.monotonic() - since > RESUME_SECONDS:
            raise UnreachableError("cannot reach Discord's gateway")
        return since is None

    def history(self, place: Place, since: float) -> Iterator[Sequence[Comment] | Place]:
        channel = self._client.get_channel(int(place.channel))
        if channel is None and any(guild.unavailable for guild in self._client.guilds):
            raise NotYetError
        if not isinstance(channel, discord.abc.GuildChannel | discord.Thread):
            raise NoHistoryError("the bot cannot see this channel: check discord_channels, and invite the bot")
        # Without this permission Discord answers with no messages, which would look as if all were deleted.
        if not channel.permissions_for(channel.guild.me).read_message_history:
            raise NoHistoryError("give the bot View Channel and Read Message History")
        if not place.thread:
            threads = [thread for thread in channel.guild.threads if thread.parent_id == channel.id]
            yield from (Place(place.channel, str(thread.id)) for thread in threads)
            if not isinstance(channel, discord.abc.Messageable):
                return
        target = self._client.get_partial_messageable(int(place.thread or place.channel), guild_id=channel.guild.id)
        after = discord.utils.time_snowflake(datetime.fromtimestamp(since, UTC)) - 1
        while messages := self._page(target, after):
            after = messages[-1].id
            yield [comment for message in messages if (comment := self._comment(message, place))]

    async def on_ready(self) -> None:
        # A resumed session is sent what it missed, but a new one is not.
        self._feed.missed.set()
        self._down_since = None

    async def on_guild_available(self, _: discord.Guild) -> None:
        # A server's data can come at any time after "ready", and its messages are dropped until then.
        self._feed.missed.set()

    async def on_guild_join(self, _: discord.Guild) -> None:
        self._feed.missed.set()

    async def on_resumed(self) -> None:
        self._down_since = None

    async def on_disconnect(self) -> None:
        self._down_since = self._down_since or time.monotonic()

    async def on_message(self, message: discord.Message) -> None:
        if (place := self._place(message.channel.id)) and (comment := self._comment(message, place)):
            self._feed.offer(comment)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        # Pinning a message, or a preview of its link, is announced as an edit too.
        if (edited := event.message.edited_at) and time.time() - edited.timestamp() < _RECENT_EDIT_SECONDS:
            await self.on_message(event.message)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self._delete(event.channel_id, [event.message_id])

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        self._delete(event.channel_id, list(event.message_ids))

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        # Its messages get no events of their own.
        if str(event.parent_id) in self._channels:
            self._feed.missed.set()

    def _delete(self, channel: int, messages: Sequence[int]) -> None:
        # An archived thread is not cached, so there is no telling whose it is.
        if self._place(channel) or self._client.get_channel(channel) is None:
            for message in messages:
                self._feed.offer(Comment(platform.comment_id(message), platform="discord", deleted=True))

    def _place(self, channel: int) -> Place | None:
        if str(channel) in self._channels:
            return Place(str(channel))
        parent = str(getattr(self._client.get_channel(channel), "parent_id", None))
        return Place(parent, str(channel)) if parent in self._channels else None

    def _comment(self, message: discord.Message, place: Place) -> Comment | None:
        if message.guild is None or message.author == self._client.user or message.is_system():
            return None
        if not message.content and not message.edited_at:
            return None
        replied_to = message.reference and message.reference.message_id
        return Comment(
            id=platform.comment_id(message.id),
            text=message.content,
            community=platform.community(message.guild.id),
            platform="discord",
            markup=Markup.DISCORD,
            channel=place.channel,
            thread=place.thread,
            parent=str(replied_to) if replied_to else None,
            link=message.jump_url,
            author=str(message.author.id),
            is_bot=message.author.bot,
            created=message.created_at.timestamp(),
            version=message.edited_at.timestamp() if message.edited_at else 0,
        )

    def _page(self, target: discord.PartialMessageable, after: int) -> list[discord.Message]:
        async def read() -> list[discord.Message]:
            return [message async for message in target.history(limit=100, after=discord.Object(after))]

        with platform.plain_errors():
            try:
                return self._start(asyncio.wait_for(read(), 20)).result()
            except RuntimeError:
                # discord.py closes its HTTP session when the gateway ends for good.
                if not self._client.is_closed():
                    raise
                raise UnreachableError("Discord closed the connection") from None
            except discord.NotFound:
                return []
            except discord.Forbidden:
                raise NoHistoryError("give the bot View Channel and Read Message History") from None

    def _start(self, coroutine: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    async def _close(self) -> None:
        await self._client.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
