"""The records that travel from a source, through Redis, to a destination."""

import hashlib
import json
from dataclasses import dataclass, fields
from typing import Any, Self

from nativelike.model.results import Flag, Markup

DEFAULT_COMMUNITY = "default"
FINAL = 1e18
"""A version that nothing can follow."""


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()


@dataclass(frozen=True, slots=True)
class Comment:
    """One version of a comment, post or chat message, or the news that it was deleted."""

    id: str
    """Unique across all sources, and opaque."""
    text: str = ""
    community: str = DEFAULT_COMMUNITY
    """Whose settings and glossary apply: a subreddit's name in lower case, `discord:<server>` or `slack:<team>`."""
    platform: str = "file"
    """Where it was read, and so where a reply could go: reddit, discord, slack, kafka, http or file."""
    markup: Markup = Markup.REDDIT
    channel: str | None = None
    thread: str | None = None
    parent: str | None = None
    link: str | None = None
    author: str | None = None
    """For opt-outs and for recognising bots. Never shown or exported."""
    is_bot: bool = False
    flair: str | None = None
    created: float | None = None
    version: float = 0
    """Grows with each edit; the time of the edit serves well. A deletion with no version is final."""
    deleted: bool = False
    summons: bool = False
    """The comment addresses the bot, which then gets an event for it whether or not it has flags."""

    def to_json(self) -> str:
        return json.dumps({f.name: value for f in fields(self) if (value := getattr(self, f.name)) is not None})

    @classmethod
    def from_json(cls, text: str) -> Self:
        data = json.loads(text)
        return cls(**data | {"markup": Markup(data["markup"])})


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Input that is not a comment. `cause` never quotes the input, so it is safe to log."""

    place: str
    cause: str
    raw: str = ""
    id: str | None = None

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


@dataclass(frozen=True, slots=True)
class Scored:
    """A stored result. The comment keeps its text and author only if it has flags or summons the bot."""

    comment: Comment
    flags: tuple[Flag, ...]
    received: float
    model: str

    def to_dict(self, *, text: bool = False) -> dict[str, Any]:
        """The public form of a result."""
        comment = self.comment
        data = {
            "id": comment.id,
            "flags": [flag.to_dict() for flag in self.flags],
            "community": comment.community,
            "platform": comment.platform,
            "thread": comment.thread,
            "link": comment.link,
            "version": comment.version,
            "received": self.received,
            "model": self.model,
        }
        return data | {"text": comment.text or None} if text else data
