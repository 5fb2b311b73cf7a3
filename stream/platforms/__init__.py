"""How to reach each outside service, for sources and destinations alike.

Each module here imports its service's library, builds its client, and has a `check` that tries the credentials.
"""

import importlib.util
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from nativelike.model import NativelikeError


class UnreachableError(NativelikeError):
    """The service is down or busy. Unlike other errors, this is worth waiting out."""


@dataclass(frozen=True, slots=True)
class RedditAccess:
    client_id: str
    client_secret: str = field(repr=False)
    username: str
    password: str | None = field(repr=False)
    refresh_token: str | None = field(repr=False)
    api_url: str
    login_url: str

    @property
    def can_post(self) -> bool:
        return bool(self.password or self.refresh_token)


@dataclass(frozen=True, slots=True)
class KafkaAccess:
    brokers: tuple[str, ...]
    options: Mapping[str, Any] = field(repr=False)


@dataclass(frozen=True, slots=True)
class DiscordAccess:
    token: str = field(repr=False)
    api_url: str


@dataclass(frozen=True, slots=True)
class SlackAccess:
    bot_token: str = field(repr=False)
    app_token: str = field(repr=False)
    api_url: str


@dataclass(frozen=True, slots=True)
class Identity:
    """Who a service says that the credentials are."""

    name: str
    user: str = ""
    """The bot's id as an author."""
    application: str = ""
    """Discord's application id, or Slack's team id."""
    problems: tuple[str, ...] = ()
    """Subreddits, topics or channels that cannot be read, each with its remedy."""


def require_extra(extra: str) -> None:
    """Call before importing the discord or slack module."""
    if importlib.util.find_spec({"discord": "discord", "slack": "slack_sdk"}[extra]) is None:
        raise NativelikeError(f"{extra.title()} needs an extra: in the project's folder, pip install '.[{extra}]'")
