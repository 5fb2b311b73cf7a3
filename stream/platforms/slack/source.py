"""Messages of allow-listed Slack channels, through Socket Mode.

Slack spreads envelopes over all of an app's connections, so this one also carries commands and actions.
"""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import Any, Self

from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.socket_mode import SocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.socket_mode.response import SocketModeResponse

from nativelike.model.results import Markup
from nativelike.stream.platforms.chat import ChatSource, Feed, NoHistoryError, Place
from nativelike.stream.platforms.files.exports import SLACK_WRITTEN
from nativelike.stream.platforms.platform import MakeSource, UnreachableError
from nativelike.stream.platforms.slack import client as platform
from nativelike.stream.platforms.slack import mentions
from nativelike.stream.platforms.slack.commands import Commands
from nativelike.stream.platforms.slack.settings import SlackSettings
from nativelike.stream.records import Comment

Interactions = Callable[[str, dict[str, Any]], dict[str, Any] | None]
"""From an envelope's type (slash_commands, interactive, or our own mention) and payload to its acknowledgement."""
_HANDOVER_SECONDS = 1
log = logging.getLogger(__name__)


def prepare(settings: SlackSettings) -> MakeSource:
    return lambda store, handler: ChatSource(
        "slack", partial(SlackLink, settings, Commands(settings, handler()).receive), settings.slack_channels, store
    )


class SlackLink:
    def __init__(self, settings: SlackSettings, interactions: Interactions, feed: Feed) -> None:
        self._channels, self._feed, self._interactions = set(settings.slack_channels), feed, interactions
        self._web, self._app_token = platform.connect(settings), settings.need("slack_app_token")
        self._answered: deque[tuple[str, str]] = deque(maxlen=1000)

    def __enter__(self) -> Self:
        with platform.plain_errors():
            self._me = self._web.auth_test()
        with ExitStack() as stack, platform.plain_errors("slack_app_token"):
            url = self._web.apps_connections_open(app_token=self._app_token)["url"]
            self._pool = stack.enter_context(ThreadPoolExecutor(16, "slack interaction"))
            # One worker keeps events in order. Reconnecting is left to the caller, which then reads what it missed.
            self._socket = SocketModeClient(
                self._app_token, web_client=self._web, auto_reconnect_enabled=False, concurrency=1
            )
            stack.callback(self._socket.close)
            self._socket.socket_mode_request_listeners.append(lambda _, request: self._receive(request))
            self._socket.wss_uri = url
            self._socket.connect()
            if not self._socket.is_connected():
                raise UnreachableError("cannot open a Socket Mode connection to Slack")
            self._close = stack.pop_all().close
        self._feed.missed.set()
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def connected(self) -> bool:
        # Every few hours Slack asks for a new connection, and the client swaps to it by itself.
        if not self._socket.is_connected():
            time.sleep(_HANDOVER_SECONDS)
            if not self._socket.is_connected():
                raise UnreachableError("Slack closed the connection")
        return True

    def history(self, place: Place, since: float) -> Iterator[Sequence[Comment] | Place]:
        read = (
            partial(self._web.conversations_replies, ts=place.thread)
            if place.thread
            else self._web.conversations_history
        )
        cursor = None
        while True:
            with platform.plain_errors():
                try:
                    page = read(channel=place.channel, oldest=f"{since:.6f}", inclusive=True, limit=200, cursor=cursor)
                except SlackApiError as error:
                    code, headers = platform.error_code(error), getattr(error.response, "headers", {})
                    if code == "thread_not_found":
                        return
                    if code in platform.CLOSED:
                        raise NoHistoryError(platform.CLOSED[code]) from None
                    if code != "ratelimited":
                        raise
                    until = time.monotonic() + float(headers.get("Retry-After", headers.get("retry-after", 30)))
                    while time.monotonic() < until:
                        yield []
                    continue
            messages: list[dict[str, Any]] = page["messages"]
            yield from (Place(place.channel, m["ts"]) for m in messages if "latest_reply" in m)
            recent = [m for m in messages if float(m["ts"]) >= since - 1e-6]
            yield [comment for m in recent if (comment := self._comment(place.channel, m))]
            if not (cursor := (page["response_metadata"] or {}).get("next_cursor")):
                return

    def _receive(self, request: SocketModeRequest) -> None:
        acknowledge = partial(self._acknowledge, request.envelope_id)
        if request.type == "events_api":
            self._obey(request.payload.get("event", {}))
        if request.type in ("slash_commands", "interactive"):
            self._pool.submit(self._interact, request)
        elif request.type == "events_api" and (comment := self._event(request.payload.get("event", {}))):
            self._feed.offer(comment, acknowledge)
        else:
            acknowledge()

    def _obey(self, event: Mapping[str, Any]) -> None:
        """One mention comes as a message and as an app_mention, and either may be delivered again."""
        if event.get("type") not in ("message", "app_mention") or event.get("subtype") not in SLACK_WRITTEN:
            return
        if "bot_id" in event or "user" not in event or (key := (event["channel"], event["ts"])) in self._answered:
            return
        if command := mentions.parse(self._me["user_id"], event.get("text", "")):
            self._answered.append(key)
            # The event's own team is the writer's, which in a shared channel is another organisation.
            about = {"command": command, "team_id": self._me["team_id"], "bot": self._me["user_id"]}
            self._pool.submit(self._mentioned, {**event, **about})

    def _mentioned(self, mention: dict[str, Any]) -> None:
        try:
            self._interactions("mention", mention)
        except Exception:
            log.exception("a Slack command failed")

    def _interact(self, request: SocketModeRequest) -> None:
        try:
            answer = self._interactions(request.type, request.payload)
        except Exception:
            # Left unacknowledged, so that Slack tells the user that it failed.
            log.exception("a Slack command failed")
        else:
            self._acknowledge(request.envelope_id, answer)

    def _acknowledge(self, envelope: str, payload: dict[str, Any] | None = None) -> None:
        # If the connection has gone, Slack sends the envelope again.
        with suppress(SlackClientError, OSError):
            self._socket.send_socket_mode_response(SocketModeResponse(envelope, payload))

    def _event(self, event: Mapping[str, Any]) -> Comment | None:
        if event.get("type") != "message" or (channel := event.get("channel", "")) not in self._channels:
            return None
        if event.get("subtype") == "message_deleted":
            return self._comment(channel, {"subtype": "tombstone", "ts": event["deleted_ts"]})
        if event.get("subtype") != "message_changed":
            return self._comment(channel, event)
        comment = self._comment(channel, event["message"])
        if comment is None or comment.deleted:
            return comment
        # A link's preview, or a new reply, is announced as a change too.
        unchanged = not comment.version or event.get("previous_message", {}).get("text") == comment.text
        # An edit's own time is in whole seconds, which cannot order two quick edits.
        return None if unchanged else replace(comment, version=float(event["ts"]))

    def _comment(self, channel: str, message: Mapping[str, Any]) -> Comment | None:
        ts, me = message["ts"], self._me
        if message.get("subtype") == "tombstone":
            return Comment(platform.comment_id(channel, ts), platform="slack", deleted=True)
        if message.get("subtype") not in SLACK_WRITTEN or not (message.get("text") or "edited" in message):
            return None
        if message.get("user") == me["user_id"] or message.get("bot_id", "") == me.get("bot_id"):
            return None
        # What a reader asked about in private must not be explained in public as well.
        if (command := mentions.parse(me["user_id"], message.get("text", ""))) and command[0] != mentions.HELP:
            return None
        thread = message.get("thread_ts") if message.get("thread_ts") != ts else None
        return Comment(
            id=platform.comment_id(channel, ts),
            text=message.get("text", ""),
            community=platform.community(me["team_id"]),
            platform="slack",
            markup=Markup.SLACK,
            channel=channel,
            thread=thread,
            parent=thread,
            link=f"{me['url']}archives/{channel}/p{ts.replace('.', '')}" + (f"?thread_ts={thread}" if thread else ""),
            author=message.get("user"),
            is_bot="bot_id" in message,
            created=float(ts),
            version=float(message.get("edited", {}).get("ts", 0)),
        )
