"""Messages in Slack channels, through slack-sdk."""

import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from http.client import HTTPException
from itertools import islice
from typing import Any

from slack_sdk.errors import SlackApiError, SlackClientError

from nativelike.model.results import Markup
from nativelike.stream.platforms.destination import (
    CLOCK_MARGIN,
    CONTEXT_MESSAGES,
    Guard,
    NoAccessError,
    RefusedError,
    Sent,
    Sight,
    UnavailableError,
    retry_after,
)
from nativelike.stream.platforms.slack import client as slack
from nativelike.stream.platforms.slack.settings import SlackSettings
from nativelike.stream.records import Comment
from nativelike.stream.store.posts import Post

_PACE_SECONDS = 1
_PASSING = ("internal_error", "fatal_error", "service_unavailable", "request_timeout", "no code")
_NO_ACCESS = (
    *slack.CLOSED,
    *("invalid_auth", "account_inactive", "token_revoked", "token_expired", "restricted_action", "is_archived"),
)


class _GoneError(RefusedError):
    pass


class SlackDestination:
    def __init__(self, settings: SlackSettings) -> None:
        self._web = slack.connect(settings)
        self._last_sent: dict[str | None, float] = {}

    def look(self, post: Post, ids: Collection[str]) -> Sight:
        if post.thread:
            messages = list(self._messages(post))
            context = messages[:1] + messages[-CONTEXT_MESSAGES:]
        else:
            context = list(islice(self._messages(post, limit=CONTEXT_MESSAGES), CONTEXT_MESSAGES))
            older = {id_.rpartition(":")[2] for id_ in ids} - {message["ts"] for message in context}
            messages = context + [message for ts in older if (message := self._message(post, ts))]
        comments = [
            Comment(slack.comment_id(post.channel or "", m["ts"]), m["text"], markup=Markup.SLACK, author=m.get("user"))
            for m in messages
        ]
        others = {slack.comment_id(post.channel or "", m["ts"]): m["text"] for m in context if not self._is_own(m)}
        return Sight({c.id: c for c in comments}, "\n".join(others.values()), context_ids=list(others))

    def find(self, post: Post) -> Sent | None:
        messages = self._messages(post, oldest=f"{post.created - CLOCK_MARGIN:.6f}")
        return next((self._sent(post, m["ts"]) for m in messages if self._is_own(m) and post.id in m["text"]), None)

    def send(self, post: Post, text: str, guard: Guard) -> Sent:
        time.sleep(max(0, self._last_sent.get(post.channel, 0) + _PACE_SECONDS - time.monotonic()))
        guard()
        self._last_sent[post.channel] = time.monotonic()
        answer = self._call("chat_postMessage", channel=post.channel, thread_ts=post.thread, **plain_message(text))
        return self._sent(post, answer["ts"])

    def edit(self, post: Post, text: str, guard: Guard) -> None:
        guard()
        self._call("chat_update", channel=post.channel, ts=post.remote, **plain_message(text))

    def delete(self, post: Post) -> None:
        with suppress(_GoneError):
            self._call("chat_delete", channel=post.channel, ts=post.remote)

    def is_visible(self, post: Post) -> bool:
        return self._message(post, post.remote or "") is not None

    def check_access(self, community: str, channels: Collection[str]) -> None:
        for channel in channels:
            try:
                self._call("conversations_history", channel=channel, limit=1)
            except NoAccessError as error:
                raise NoAccessError(f"it cannot read channel {channel} ({error})") from None

    def close(self) -> None:
        """The client keeps no connection open."""

    @cached_property
    def _me(self) -> Any:
        return self._call("auth_test")

    def _is_own(self, message: Any) -> bool:
        return message.get("user") == self._me["user_id"]

    def _sent(self, post: Post, ts: str) -> Sent:
        return Sent(ts, f"{self._me['url']}archives/{post.channel}/p{ts.replace('.', '')}")

    def _message(self, post: Post, ts: str) -> Any:
        return next((m for m in self._messages(post, oldest=ts, latest=ts, inclusive=True) if m["ts"] == ts), None)

    def _messages(self, post: Post, limit: int = 200, **bounds: Any) -> Iterator[Any]:
        """A thread's, oldest first, or else the channel's, newest first."""
        method, where = ("conversations_replies", {"ts": post.thread}) if post.thread else ("conversations_history", {})
        cursor = None
        with suppress(_GoneError):
            while True:
                page = self._call(method, channel=post.channel, limit=limit, cursor=cursor, **where, **bounds)
                yield from ({"text": ""} | m for m in page["messages"] if m.get("subtype") != "tombstone")
                if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
                    return

    def _call(self, method: str, **arguments: Any) -> Any:
        try:
            return getattr(self._web, method)(**arguments).data
        except SlackApiError as error:
            code, status = slack.error_code(error)[:40], getattr(error.response, "status_code", 500)
            cause = f"Slack answered {code}"
            if status == 429:
                headers = {name.lower(): value for name, value in error.response.headers.items()}
                raise UnavailableError(cause, wait=retry_after(headers.get("retry-after"))) from None
            if status >= 500 or code in _PASSING:
                raise UnavailableError(cause) from None
            if code in ("message_not_found", "thread_not_found"):
                raise _GoneError(cause) from None
            raise (NoAccessError if code in _NO_ACCESS else RefusedError)(cause) from None
        except (SlackClientError, HTTPException, OSError) as error:
            raise UnavailableError(f"cannot reach Slack ({type(error).__name__})") from None


def plain_message(text: str) -> dict[str, Any]:
    """With formatting and mentions off. chat.update ignores `mrkdwn`, hence the block."""
    block = {"type": "section", "text": {"type": "plain_text", "text": text, "emoji": False}}
    return {"text": text, "blocks": [block], "mrkdwn": False, "parse": "none", "unfurl_links": False}
