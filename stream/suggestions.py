"""Expressions that wait for a moderator to define or dismiss them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from nativelike.model import NativelikeError
from nativelike.model.glossary import Entry
from nativelike.stream.audit import AuditLog
from nativelike.stream.communities import Communities, normal
from nativelike.stream.connection import Connection

MAX_FORM_CHARACTERS = 100
MAX_PENDING = 1000


@dataclass(frozen=True, slots=True)
class Suggestion:
    form: str
    origin: str = "define"
    """define, for a question that had no answer, or discover."""
    count: int = 1
    """How often it was asked for, or met."""
    meaning: str = ""
    note: str = ""
    """Why it is suggested. Kept until it is dealt with, so never a comment's text."""
    examples: Sequence[str] = ()
    """The ids of comments that use it. The dashboard quotes those whose text is still kept."""


class Suggestions:
    def __init__(self, connection: Connection, communities: Communities) -> None:
        self._redis, self._key = connection.redis, connection.key
        self._communities, self._audit = communities, AuditLog(connection)

    def add(self, community: str, suggestion: Suggestion) -> bool:
        """False if it was dismissed before, or too many are waiting. Counts from `define` add up."""
        form, counts = normal(suggestion.form), self._key("suggested", community)
        if not 0 < len(form) <= MAX_FORM_CHARACTERS:
            raise NativelikeError(f"an expression has 1 to {MAX_FORM_CHARACTERS} characters")
        look = self._redis.pipeline().sismember(self._key("dismissed", community), form)
        dismissed, known, waiting = look.zscore(counts, form).zcard(counts).execute()
        if dismissed or (known is None and waiting >= MAX_PENDING):
            return False
        details = json.dumps({name: getattr(suggestion, name) for name in ("origin", "meaning", "note", "examples")})
        pipeline = self._redis.pipeline().sadd(self._key("communities"), community)
        if suggestion.origin == "define":
            pipeline.zincrby(counts, suggestion.count, form).hsetnx(self._key("suggestions", community), form, details)
        else:
            pipeline.zadd(counts, {form: suggestion.count}, gt=True)
            pipeline.hset(self._key("suggestions", community), form, details)
        pipeline.execute()
        return True

    def pending(self, community: str) -> list[Suggestion]:
        """The most wanted first."""
        pipeline = self._redis.pipeline().zrevrange(self._key("suggested", community), 0, -1, withscores=True)
        counts, details = pipeline.hgetall(self._key("suggestions", community)).execute()
        found = (Suggestion(form, count=int(count), **json.loads(details[form])) for form, count in counts)
        return [replace(suggestion, examples=tuple(suggestion.examples)) for suggestion in found]

    def count(self, communities: Sequence[str]) -> int:
        pipeline = self._redis.pipeline(transaction=False)
        for community in communities:
            pipeline.zcard(self._key("suggested", community))
        return sum(pipeline.execute())

    def accept(self, community: str, form: str, entry: Entry, *, by: str) -> None:
        """Add `entry`, whose form may be a tidier one, in place of the suggestion `form`."""
        self._communities.add_entries(community, [entry], by=by)
        self._remove(community, form)

    def dismiss(self, community: str, form: str, *, by: str) -> bool:
        """It will not be suggested again."""
        if found := self._remove(community, form):
            self._redis.sadd(self._key("dismissed", community), normal(form))
            self._audit.record(community, "dismiss", normal(form), by=by)
        return found

    def _remove(self, community: str, form: str) -> bool:
        pipeline = self._redis.pipeline().zrem(self._key("suggested", community), normal(form))
        return bool(pipeline.hdel(self._key("suggestions", community), normal(form)).execute()[0])
