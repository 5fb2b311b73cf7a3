"""The bot's log: what it said, is about to say, or would have said. It holds glossary forms, never a writer's words."""

import json
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Self

from nativelike.model import NativelikeError
from nativelike.stream.records import community_name, digest
from nativelike.stream.store.audit import AuditLog
from nativelike.stream.store.connection import Connection
from nativelike.stream.store.layout import parse

FORMAT = 1
KEPT_SECONDS = 30 * 86400


class PostKind(StrEnum):
    GLOSSARY = "glossary"
    """Unasked: one for a thread, edited as expressions appear."""
    ANSWER = "answer"
    DIGEST = "digest"
    SUMMARY = "summary"
    ALERT = "alert"


NOTICES = (PostKind.DIGEST, PostKind.SUMMARY, PostKind.ALERT)
"""What goes to moderators, and not to the public."""


class PostState(StrEnum):
    WATCHED = "watched"
    """Never sent: what the bot would have said."""
    WAITING = "waiting"
    POSTED = "posted"
    RETRACTED = "retracted"
    DROPPED = "dropped"
    """Given up, or deleted because its comments went."""
    HIDDEN = "hidden"
    """Posted, but readers can no longer see it."""


@dataclass(frozen=True, slots=True)
class Line:
    """One expression that a post explains."""

    expression: str
    meaning: str
    comment: str = ""
    """The id of the comment that it came from, if any."""
    digest: str = ""
    """Of that comment's text, to tell whether it has been edited."""
    due: float = 0
    """When to check the comment and show the line; 0 once that is done."""
    sense: str = ""
    """The id of the entry that gave the meaning, if that is known."""
    score: float = 1
    unsure: bool = False
    """The post says "may mean"."""


@dataclass(frozen=True, slots=True)
class Post:
    id: str
    """Short. Printed in the post's footer, which is how the bot finds it again and how moderators name it."""
    kind: PostKind
    community: str
    platform: str
    created: float
    state: PostState = PostState.WAITING
    channel: str | None = None
    thread: str | None = None
    parent: str | None = None
    """The comment that asked, for an answer."""
    subject: str | None = None
    """The comment that it asked about, until that has been read."""
    link: str | None = None
    """To the post once it is sent, and until then to the comment that prompted it."""
    heading: str = ""
    lines: tuple[Line, ...] = ()
    note: str = ""
    """Why it is in this state, for moderators to read."""
    remote: str | None = None
    """The platform's id for it."""
    shown: str = ""
    """A digest of the text that the platform has."""
    tried: float = 0
    """When a send began whose outcome is not known."""
    failures: int = 0
    checked: float = 0
    """When it was last known to be visible."""
    retracting: bool = False
    """A moderator has asked for it to go, and the bot has yet to do so."""

    @property
    def can_retract(self) -> bool:
        """A notice that went to no channel is mail, which cannot be taken back."""
        if self.remote and self.kind in NOTICES and not self.channel:
            return False
        return self.state in (PostState.WAITING, PostState.POSTED, PostState.HIDDEN) and not self.retracting

    @property
    def text(self) -> str:
        """Plain text, with no markup or footer."""
        rows = (f"{line.expression}: {'may mean: ' * line.unsure}{line.meaning}" for line in self.lines)
        return "\n".join(filter(None, [self.heading, *rows]))

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT} | asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        data = json.loads(text)
        if (found := data.pop("format", None)) != FORMAT:
            raise NativelikeError(f"the bot's log is in format {found}; this release reads {FORMAT}")
        return parse(cls, data | {"community": community_name(data["community"])})


def post_id(*parts: object) -> str:
    """The same for the same occasion, in every process."""
    return digest(json.dumps(parts))[:12]


class PostLog:
    """Reading the log, and asking for a retraction. Only the bot writes posts, through a Ledger."""

    def __init__(self, connection: Connection) -> None:
        self._redis, self._key, self._audit = connection.redis, connection.key, AuditLog(connection)
        self._batch = connection.batch

    def get(self, id_: str) -> Post | None:
        return next(iter(self.get_many([id_])), None)

    def get_many(self, ids: list[str]) -> list[Post]:
        if not ids:
            return []
        pipeline = self._redis.pipeline(transaction=False).mget([self._key("bot", "post", id_) for id_ in ids])
        texts, asked = pipeline.hmget(self._key("bot", "retract"), ids).execute()
        pairs = zip(texts, asked, strict=True)
        return [replace(Post.from_json(text), retracting=by is not None) for text, by in pairs if text]

    def recent(self, count: int = 100, community: str | None = None, before: float | None = None) -> list[Post]:
        """Newest first. For the next page, pass the last post's `created` as `before`."""
        newest = "+inf" if before is None else f"({before!r}"
        return self.get_many(self._redis.zrevrangebyscore(self._index(community), newest, "-inf", 0, count))

    def since(self, moment: float, community: str | None = None) -> list[Post]:
        """Oldest first."""
        return self.get_many(self._redis.zrangebyscore(self._index(community), moment, "+inf"))

    def retract(self, id_: str, *, by: str) -> bool:
        """Ask the bot to delete a post, or not to send it. False if there is no such post, or nothing to take back."""
        post = self.get(id_)
        if post is None or not post.can_retract:
            return bool(post and post.retracting)
        batch = self._batch().add("HSET", self._key("bot", "retract"), id_, by)
        batch.add("ZADD", self._key("bot", "due", post.platform), 0, id_)
        self._audit.record(post.community, "retract", id_, by=by, batch=batch)
        return True

    def _index(self, community: str | None) -> str:
        return self._key("bot", "log", community) if community else self._key("bot", "log")
