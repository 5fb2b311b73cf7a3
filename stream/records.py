"""The records that travel from a source, through Redis, to a destination."""

import hashlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from nativelike.model.results import Flag, Markup
from nativelike.model.text.folding import fold

DEFAULT_COMMUNITY = "default"
FINAL = 1e18
"""A version that nothing can follow."""
_SUBREDDIT = re.compile(r"(?:https?://[^/]+|[\w.]*reddit\.com)?/?r/([\w.-]+)/?")
_PLATFORM_ID = re.compile(r"([A-Za-z]+:)(\S+)")


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()


@lru_cache(maxsize=4096)
def community_name(text: str) -> str:
    """The one spelling of a community: `AskUK`, `r/AskUK` and a link to it are all `askuk`.

    In a name such as `slack:T01AB`, what follows the colon is a platform's id, and keeps its case.
    """
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if found := _SUBREDDIT.fullmatch(name.lower()):
        return found[1]
    return found[1].lower() + found[2] if (found := _PLATFORM_ID.fullmatch(name)) else name.lower()


def normal(expression: str) -> str:
    """The one spelling of an expression."""
    return " ".join(fold(expression).split())


class Ref(NamedTuple):
    """Names one comment."""

    community: str
    id: str


@dataclass(frozen=True, slots=True)
class Comment:
    """One version of a comment, post or chat message, or the news that it was deleted."""

    id: str
    """Unique within its community, and opaque."""
    text: str = ""
    community: str = ""
    """Whose settings and glossary apply: a subreddit, or one such as `discord:<server>`. It is normalised.

    A comment that names none is DEFAULT_COMMUNITY's. For a deletion that names none, see `Queue.submit`.
    """
    platform: str = "file"
    """Where it was read, and so where a reply could go: the name of a platform, or http or file."""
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
    placeholder: bool = False
    """Its text was taken down, and `text` is what is left. It displaces every copy of the old text. Unless its version
    is FINAL, the next comment of at least the same version replaces it, as when a moderator approves it again."""
    key: str | None = None
    """What its source files it under, such as a digest of a Kafka topic and key. See `Queue.submit`."""
    offset: int = 0
    """Its place among the records of that key."""

    def __post_init__(self) -> None:
        name = community_name(self.community) or ("" if self.deleted else DEFAULT_COMMUNITY)
        object.__setattr__(self, "community", name)

    @property
    def ref(self) -> Ref:
        return Ref(self.community, self.id)


def flag_ids(result: "Scored", judged: Container[str] = ()) -> list[str]:
    """Hashes, as a verdict keeps one long after the comment has gone. An edit that keeps a flag keeps its id.

    Format 1 named a flag by its offset, and one that is `judged` under that name keeps it.
    """
    ids, id_, uses = [], result.comment.id, Counter[str]()
    for flag in result.flags:
        uses[flag.expression] += 1
        by_offset = digest(json.dumps([id_, flag.start, flag.expression]))
        ids.append(
            by_offset if by_offset in judged else digest(json.dumps([id_, flag.expression, uses[flag.expression]]))
        )
    return ids


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Input that is not a comment. `cause` never quotes the input, so it is safe to log."""

    place: str
    cause: str
    raw: str = ""
    id: str | None = None
    community: str = ""
    """Empty if that is not known."""
    markup: Markup | None = None
    platform: str = "file"
    key: str | None = None
    offset: int = 0
    """These two are as in a Comment, so that a tombstone purges the dead letter too."""

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


@dataclass(frozen=True, slots=True)
class Scored:
    """A stored result. The comment keeps its text and author only if it has flags or summons the bot."""

    comment: Comment
    flags: tuple[Flag, ...]
    received: float
    model: str
    sensitive: bool = field(default=False, repr=False)
    """Only for keeping the bot quiet. Never show, log or export it, nor give it as a reason."""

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
