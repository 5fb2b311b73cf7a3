"""Slack's slash commands, mentions, buttons and Explain shortcut. They arrive on the source's connection."""

import logging
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from slack_sdk.webhook import WebhookClient

from nativelike.model import NativelikeError
from nativelike.stream.platforms.commands import SLASHED, Caller, Page, Responder
from nativelike.stream.platforms.slack import client as slack
from nativelike.stream.platforms.slack.destination import plain_message
from nativelike.stream.platforms.slack.settings import SlackSettings
from nativelike.stream.platforms.style import entities, shortened

ACKNOWLEDGE_SECONDS = 1.5
"""Slack allows 3. An answer that takes longer than this follows the acknowledgement, by the response URL."""
MOST_RESPONSES = 5
"""To one response URL."""
LOCALE_SECONDS = 600
log = logging.getLogger(__name__)


class Commands:
    def __init__(self, settings: SlackSettings, responder: Responder) -> None:
        self._settings, self._web = settings, slack.connect(settings)
        self._responder, self._pool = responder, ThreadPoolExecutor(16)
        self._locales = lru_cache(10_000)(self._read_locale)

    def receive(self, kind: str, payload: Mapping[str, Any]) -> dict[str, Any] | None:
        """Takes an envelope's type and payload, and gives the payload of its acknowledgement."""
        if kind == "mention":
            self._answer_mention(payload)
            return None
        if kind == "slash_commands":
            name, text = payload["command"].lstrip("/"), payload.get("text", "")
            if name not in SLASHED:
                name, _, text = text.strip().partition(" ")
            answer = self._start(name.lower(), payload["team_id"], payload["user_id"], payload["channel_id"], text)
            with suppress(TimeoutError):
                if len(pages := answer.result(ACKNOWLEDGE_SECONDS)) == 1:
                    return {"response_type": "ephemeral"} | _message(pages)
            thread = None
        elif payload.get("type") == "block_actions":
            team, user, channel = (payload[part]["id"] for part in ("team", "user", "channel"))
            name, _, text = payload["actions"][0].get("value", "").partition(":")
            answer = self._start(name, team, user, channel, entities(text))
            thread = payload.get("container", {}).get("thread_ts")
        elif payload.get("type") == "message_action" and payload.get("callback_id") == "explain":
            team, user, channel = (payload[part]["id"] for part in ("team", "user", "channel"))
            answer = self._start("explain", team, user, channel, payload["message"].get("text", ""))
            thread = payload["message"].get("thread_ts")
            thread = None if thread == payload["message"].get("ts") else thread
        else:
            return None
        answer.add_done_callback(lambda done: self._pool.submit(_respond, payload["response_url"], done, thread))
        return None

    def _answer_mention(self, mention: Mapping[str, Any]) -> None:
        name, text = mention["command"]
        team, user, channel = mention["team_id"], mention["user"], mention["channel"]
        thread = None if mention.get("thread_ts") == mention["ts"] else mention.get("thread_ts")
        caller = self._caller(team, user, channel, thread)
        try:
            with slack.plain_errors():
                if name == "explain" and not text:
                    text = self._text_above(channel, thread, mention["ts"], mention["bot"])
                for page in self._responder.handle(name, caller, text):
                    self._web.chat_postEphemeral(channel=channel, user=user, thread_ts=thread, **_message([page]))
        except NativelikeError as error:
            log.warning("an answer was not delivered", extra={"platform": "slack", "cause": str(error)})

    def _text_above(self, channel: str, thread: str | None, ts: str, bot: str) -> str:
        """Of the latest earlier message that is neither from the bot nor to it."""
        messages: list[Any]
        if thread:
            pages = self._web.conversations_replies(channel=channel, ts=thread, latest=ts, limit=200)
            messages = [message for page in pages for message in page["messages"]]
        else:
            messages = self._web.conversations_history(channel=channel, latest=ts, limit=20)["messages"]
        earlier = {float(m["ts"]): m.get("text", "") for m in messages if m.get("user") != bot}
        texts = (text for at, text in sorted(earlier.items(), reverse=True) if at < float(ts))
        return next((text for text in texts if text and f"<@{bot}" not in text), "")

    def _start(self, name: str, team: str, user: str, channel: str, text: str) -> Future[list[Page]]:
        return self._pool.submit(self._responder.handle, name, self._caller(team, user, channel), text)

    def _caller(self, team: str, user: str, channel: str, thread: str | None = None) -> Caller:
        is_moderator = partial(self._is_moderator, team, user)
        return Caller(slack.community(team), user, channel, is_moderator, thread, partial(self._locale, user))

    def _locale(self, user: str) -> str:
        """A command does not carry it. Without it, the answer is in English."""
        try:
            return self._locales(user, time.monotonic() // LOCALE_SECONDS)
        except NativelikeError:
            return ""

    def _read_locale(self, user: str, period: float) -> str:
        with slack.plain_errors():
            member: Any = self._web.users_info(user=user, include_locale=True)["user"]
        return member.get("locale") or ""

    def _is_moderator(self, team: str, user: str) -> bool:
        if user in self._settings.slack_moderators:
            return True
        with slack.plain_errors():
            member: Any = self._web.users_info(user=user)["user"]
        # A shared channel also holds the admins of other workspaces.
        return member.get("team_id") == team and bool(member.get("is_admin") or member.get("is_owner"))


def _message(pages: Sequence[Page]) -> dict[str, Any]:
    blocks = []
    for page in pages:
        buttons = [
            {
                "type": "button",
                "action_id": str(number),
                "text": {"type": "plain_text", "text": shortened(entities(button.label), 75), "emoji": False},
                "value": f"{button.command}:{button.text}",
            }
            for number, button in enumerate(page.buttons)
        ]
        blocks += plain_message(page.text)["blocks"] + [{"type": "actions", "elements": buttons}] * bool(buttons)
    return plain_message(pages[0].text) | {"blocks": blocks}


def _respond(url: str, answer: Future[list[Page]], thread: str | None) -> None:
    pages, cause = answer.result(), ""
    together = -(-len(pages) // MOST_RESPONSES)
    where = {"response_type": "ephemeral", "replace_original": False} | ({"thread_ts": thread} if thread else {})
    try:
        for first in range(0, len(pages), together):
            status = WebhookClient(url, 10).send_dict(_message(pages[first : first + together]) | where).status_code
            cause = cause if status == 200 else f"HTTP {status}"
    except Exception as error:
        cause = type(error).__name__
    if cause:
        log.warning("an answer was not delivered", extra={"platform": "slack", "cause": cause})
