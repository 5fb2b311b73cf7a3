"""Slack's slash commands and its Explain shortcut. They arrive on the Socket Mode connection of the Slack source."""

import logging
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from slack_sdk.webhook import WebhookClient

from nativelike.stream.destinations.slack import plain_message
from nativelike.stream.platforms import slack
from nativelike.workers.bot.answers import model_glossary
from nativelike.workers.bot.chat import Caller, Chat
from nativelike.workers.logs import describe
from nativelike.workers.runtime import Runtime

ACKNOWLEDGE_SECONDS = 1.5
"""Slack allows 3. An answer that takes longer than this follows the acknowledgement, by the response URL."""
log = logging.getLogger(__name__)


def interactions(runtime: Runtime) -> Callable[[str, Mapping[str, Any]], dict[str, Any] | None]:
    """Takes an envelope's type and payload, and gives the payload of its acknowledgement."""
    return _Interactions(runtime).handle


class _Interactions:
    def __init__(self, runtime: Runtime) -> None:
        self._settings, self._web = runtime.settings, slack.connect(runtime.settings.slack_access())
        self._chat, self._pool = Chat("slack", runtime.store, runtime.settings), ThreadPoolExecutor(16)
        self._pool.submit(model_glossary, runtime.settings.model)

    def handle(self, kind: str, payload: Mapping[str, Any]) -> dict[str, Any] | None:
        if kind == "slash_commands":
            name, text = payload["command"].lstrip("/"), payload.get("text", "")
            if name not in ("define", "check"):
                name, _, text = text.strip().partition(" ")
            answer = self._start(name.lower(), payload["team_id"], payload["user_id"], payload["channel_id"], text)
            try:
                return _private(answer.result(ACKNOWLEDGE_SECONDS))
            except TimeoutError:
                thread = None
        elif payload.get("type") == "message_action" and payload.get("callback_id") == "explain":
            team, user, channel = (payload[part]["id"] for part in ("team", "user", "channel"))
            answer = self._start("explain", team, user, channel, payload["message"].get("text", ""))
            thread = payload["message"].get("thread_ts")
            thread = None if thread == payload["message"].get("ts") else thread
        else:
            return None
        answer.add_done_callback(lambda done: self._pool.submit(_respond, payload["response_url"], done, thread))
        return None

    def _start(self, name: str, team: str, user: str, channel: str, text: str) -> Future[str]:
        caller = Caller(slack.community(team), user, channel, partial(self._is_moderator, team, user))
        return self._pool.submit(self._chat.handle, name, caller, text)

    def _is_moderator(self, team: str, user: str) -> bool:
        if user in self._settings.slack_moderators:
            return True
        with slack.plain_errors():
            member: Any = self._web.users_info(user=user)["user"]
        # A shared channel also holds the admins of other workspaces.
        return member.get("team_id") == team and bool(member.get("is_admin") or member.get("is_owner"))


def _private(text: str) -> dict[str, Any]:
    return {"response_type": "ephemeral"} | plain_message(text)


def _respond(url: str, answer: Future[str], thread: str | None) -> None:
    try:
        body = _private(answer.result()) | {"replace_original": False} | ({"thread_ts": thread} if thread else {})
        cause = "" if (status := WebhookClient(url, 10).send_dict(body).status_code) == 200 else f"HTTP {status}"
    except Exception as error:
        cause = describe(error)
    if cause:
        log.warning("an answer was not delivered", extra={"platform": "slack", "cause": cause})
