"""Messages in Discord channels, through discord.py."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from datetime import UTC, datetime
from typing import Any

import aiohttp
import discord
from discord.http import Route

from nativelike.model.results import Markup
from nativelike.stream.platforms.destination import (
    CLOCK_MARGIN,
    CONTEXT_MESSAGES,
    ClosedError,
    Guard,
    NoAccessError,
    RefusedError,
    Sent,
    Sight,
    UnavailableError,
    retry_after,
)
from nativelike.stream.platforms.discord.client import comment_id, new_client
from nativelike.stream.platforms.discord.settings import DiscordSettings
from nativelike.stream.records import Comment
from nativelike.stream.store.posts import Post

_MESSAGES = "/channels/{channel_id}/messages"
_MESSAGE = "/channels/{channel_id}/messages/{message_id}"
_CLOSED = {50083: "the thread is archived", 160005: "the thread is locked"}
_QUIET = {"allowed_mentions": {"parse": []}, "flags": discord.MessageFlags(suppress_embeds=True).value}


class _GoneError(RefusedError):
    pass


class DiscordDestination:
    """Use from one thread."""

    def __init__(self, settings: DiscordSettings) -> None:
        self._settings, self._runner, self._client = settings, asyncio.Runner(), new_client(settings)
        self._guard: Guard | None = None
        self._in_doubt = False
        self._client.http.max_ratelimit_timeout = 30
        self._client.http.http_trace = trace = aiohttp.TraceConfig()
        trace.on_request_start.append(self._before_request)
        trace.on_request_end.append(self._after_request)

    def look(self, post: Post, ids: Collection[str]) -> Sight:
        latest = self._request("GET", _MESSAGES, post, params={"limit": CONTEXT_MESSAGES})
        found = {comment_id(message["id"]): message for message in latest}
        for id_ in set(ids) - found.keys():
            if message := self._message(post, id_.removeprefix("discord:")):
                found[id_] = message
        context = [message["content"] for message in latest if not self._is_own(message)]
        if post.thread:
            context.append(self._request("GET", "/channels/{channel_id}", post).get("name", ""))
        comments = {
            id_: Comment(id_, message["content"], markup=Markup.DISCORD, author=message["author"]["id"])
            for id_, message in found.items()
        }
        others = [comment_id(message["id"]) for message in latest if not self._is_own(message)]
        return Sight(comments, "\n".join(context), context_ids=others)

    def find(self, post: Post) -> Sent | None:
        oldest = discord.utils.time_snowflake(datetime.fromtimestamp(post.created - CLOCK_MARGIN, UTC))
        params = {"limit": 100}
        while True:
            page = self._request("GET", _MESSAGES, post, params=params)
            if found := next((m for m in page if self._is_own(m) and f"Ref {post.id}" in m["content"]), None):
                return _sent(post, found)
            if len(page) < 100 or int(page[-1]["id"]) < oldest:
                return None
            params = {"limit": 100, "before": page[-1]["id"]}

    def send(self, post: Post, text: str, guard: Guard) -> Sent:
        # Discord would take the message, and reopen the thread.
        state = self._request("GET", "/channels/{channel_id}", post).get("thread_metadata", {}) if post.thread else {}
        if state.get("archived") or state.get("locked"):
            raise ClosedError("the thread is locked or archived")
        # For a few minutes, Discord itself refuses a second message with the same nonce.
        body = {"content": text, "nonce": post.id, "enforce_nonce": True} | _QUIET
        return _sent(post, self._request("POST", _MESSAGES, post, guard=guard, json=body))

    def edit(self, post: Post, text: str, guard: Guard) -> None:
        self._request("PATCH", _MESSAGE, post, post.remote, guard=guard, json={"content": text} | _QUIET)

    def delete(self, post: Post) -> None:
        self._message(post, post.remote, "DELETE")

    def is_visible(self, post: Post) -> bool:
        return self._message(post, post.remote) is not None

    def check_access(self, community: str, channels: Collection[str]) -> None:
        for channel in channels:
            try:
                self._call(lambda channel=channel: self._client.http.logs_from(channel, 1))
            except RefusedError as error:
                raise NoAccessError(f"it cannot read channel {channel} ({error})") from None

    def close(self) -> None:
        self._runner.run(self._client.close())
        self._runner.close()

    def _is_own(self, message: Any) -> bool:
        return self._client.user is not None and message["author"]["id"] == str(self._client.user.id)

    def _message(self, post: Post, id_: str | None, method: str = "GET") -> Any:
        try:
            return self._request(method, _MESSAGE, post, id_)
        except _GoneError:
            return None

    def _request(
        self, method: str, path: str, post: Post, message: str | None = None, guard: Guard | None = None, **options: Any
    ) -> Any:
        route = Route(method, path, channel_id=post.thread or post.channel, message_id=message)
        return self._call(lambda: self._client.http.request(route, **options), guard)

    def _call(self, request: Callable[..., Awaitable[Any]], guard: Guard | None = None) -> Any:
        async def call() -> Any:
            self._guard, self._in_doubt = None, False
            if self._client.application is None:
                try:
                    await self._client.login(self._settings.discord_login)
                except BaseException:
                    await self._client.http.close()
                    self._client.http.connector = discord.utils.MISSING
                    raise
            self._guard = guard
            return await asyncio.wait_for(request(), 60)

        try:
            return self._runner.run(call())
        except discord.LoginFailure:
            raise NoAccessError("Discord refused its token") from None
        except discord.RateLimited as error:
            raise UnavailableError("Discord asked the bot to slow down", wait=retry_after(error.retry_after)) from None
        except discord.HTTPException as error:
            if error.code in _CLOSED:
                raise ClosedError(_CLOSED[error.code]) from None
            cause = f"Discord answered with status {error.status}"
            if error.status == 429:
                raise UnavailableError(cause, wait=retry_after(error.response.headers.get("Retry-After"))) from None
            kinds = {401: NoAccessError, 403: NoAccessError, 404: _GoneError}
            raise kinds.get(error.status, UnavailableError if error.status >= 500 else RefusedError)(cause) from None
        except (aiohttp.ClientError, OSError) as error:
            raise UnavailableError(f"cannot reach Discord ({type(error).__name__})") from None

    async def _before_request(self, *_: Any) -> None:
        """discord.py repeats a request after a 5xx, which posts twice if only the answer was lost."""
        if self._in_doubt:
            raise UnavailableError("Discord did not say whether it took the message")
        if self._guard:
            self._guard()
            self._in_doubt = True

    async def _after_request(self, _session: Any, _context: Any, end: aiohttp.TraceRequestEndParams) -> None:
        self._in_doubt = self._in_doubt and end.response.status != 429


def _sent(post: Post, message: Any) -> Sent:
    server = post.community.removeprefix("discord:")
    return Sent(message["id"], f"https://discord.com/channels/{server}/{message['channel_id']}/{message['id']}")
