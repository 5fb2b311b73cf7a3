"""Where flags go: a Destination is a platform with readers, and an Outlet is a machine."""

import hashlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Protocol

from nativelike.stream.records import Comment
from nativelike.stream.store.events import FlagEvent
from nativelike.stream.store.posts import Post

Guard = Callable[[], None]
"""Called as the last thing before a request that changes something. It raises to call the request off."""
CLOCK_MARGIN = 600
"""How much earlier than a post's creation to look for it, since the platform's clock is not ours."""
CONTEXT_MESSAGES = 20


class UnavailableError(Exception):
    """It may work later. The message is safe to log."""

    def __init__(self, cause: str, *, wait: float | None = None) -> None:
        """`wait` is given for a rate limit: the seconds before any other request."""
        super().__init__(cause)
        self.wait = wait


class RefusedError(Exception):
    """This request will never work. The message is safe to log, and to show to moderators."""


class ClosedError(RefusedError):
    """The thread or comment is locked or archived. What the bot has posted there still stands."""


class NoAccessError(RefusedError):
    """The bot is banned, or has lost a permission or its credentials."""


@dataclass(frozen=True, slots=True)
class Sent:
    id: str
    link: str | None = None


@dataclass(frozen=True, slots=True)
class Sight:
    """A conversation as its readers see it now."""

    comments: Mapping[str, Comment]
    """Those of the comments asked for that have been neither deleted nor removed."""
    context: str = ""
    """What else a post would appear under: the thread's opening, or a channel's latest messages."""
    flair: str | None = None
    context_ids: Collection[str] = ()
    """The ids of the comments in `context`."""


class Destination(Protocol):
    """Any method may raise the errors above. None may repeat a request that creates something."""

    def look(self, post: Post, ids: Collection[str]) -> Sight: ...

    def find(self, post: Post) -> Sent | None:
        """The bot's own message that bears this post's id, if there is one."""

    def send(self, post: Post, text: str, guard: Guard) -> Sent: ...

    def edit(self, post: Post, text: str, guard: Guard) -> None: ...

    def delete(self, post: Post) -> None:
        """Succeeds if it has already gone."""

    def is_visible(self, post: Post) -> bool: ...

    def check_access(self, community: str, channels: Collection[str]) -> None: ...

    def close(self) -> None: ...


class Outlet(Protocol):
    name: str
    batch: int
    """The most events in one delivery."""

    def wants(self, event: FlagEvent) -> bool: ...

    def deliver(self, events: list[FlagEvent]) -> list[Exception | None]:
        """For each event, None once it is accepted; else an UnavailableError or RefusedError."""

    def close(self) -> None: ...


def idempotency_key(event: FlagEvent) -> str:
    return hashlib.sha256(f"{event.cursor} {event.id}".encode(errors="replace")).hexdigest()[:32]


def retry_after(value: object, default: float = 5) -> float:
    """Seconds to wait, from a header or field that may be missing or may be a date."""
    try:
        return min(max(0.0, float(str(value))), 3600)
    except ValueError:
        return default
