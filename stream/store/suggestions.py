"""Expressions that wait for a moderator to define or dismiss them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from nativelike.model import NativelikeError
from nativelike.model.glossary import Entry
from nativelike.stream.records import normal
from nativelike.stream.store.audit import AuditLog
from nativelike.stream.store.communities import Communities
from nativelike.stream.store.connection import Connection
from nativelike.stream.store.layout import parse

MAX_FORM_CHARACTERS = 100
MAX_PENDING = 1000
_TELLING = {"define": 0, "discover": 1, "explainer": 2, "report": 3}
"""Of two suggestions of one form, moderators see the details of the one that tells them more."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    form: str
    origin: str = "define"
    """define, for a question with no answer; report, for a wrong answer; explainer, for its meaning; or discover."""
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
        self._batch = connection.batch

    def add(self, community: str, suggestion: Suggestion) -> bool:
        """False if it was dismissed before, or too many are waiting. Readers' requests add up."""
        form, counts = normal(suggestion.form), self._key("suggested", community)
        if not 0 < len(form) <= MAX_FORM_CHARACTERS:
            raise NativelikeError(f"an expression has 1 to {MAX_FORM_CHARACTERS} characters")
        look = self._redis.pipeline().sismember(self._key("dismissed", community), form)
        look.zscore(counts, form).zcard(counts).hget(self._key("suggestions", community), form)
        dismissed, known, waiting, before = look.execute()
        if dismissed or (known is None and waiting >= MAX_PENDING):
            return False
        details = json.dumps({name: getattr(suggestion, name) for name in ("origin", "meaning", "note", "examples")})
        pipeline = self._redis.pipeline().sadd(self._key("known"), community)
        if suggestion.origin == "discover":
            pipeline.zadd(counts, {form: suggestion.count}, gt=True)
        else:
            pipeline.zincrby(counts, suggestion.count, form)
        if not before or _TELLING.get(suggestion.origin, 0) >= _TELLING.get(json.loads(before).get("origin"), 0):
            pipeline.hset(self._key("suggestions", community), form, details)
        pipeline.execute()
        return True

    def pending(self, community: str) -> list[Suggestion]:
        """The most wanted first."""
        counts = self._redis.zrevrange(self._key("suggested", community), 0, -1, withscores=True)
        details = self._redis.hgetall(self._key("suggestions", community))
        rows = (json.loads(details[form]) | {"form": form, "count": n} for form, n in counts if form in details)
        return [replace(found, examples=tuple(found.examples)) for found in (parse(Suggestion, row) for row in rows)]

    def count(self, communities: Sequence[str]) -> int:
        pipeline = self._redis.pipeline(transaction=False)
        for community in communities:
            pipeline.zcard(self._key("suggested", community))
        return sum(pipeline.execute())

    def accept(self, community: str, form: str | None, entries: Sequence[Entry], *, by: str) -> None:
        """Add `entries`, in place of the suggestions of their forms, and of `form`, which may be a less tidy one."""
        self._communities.add_entries(community, entries, by=by)
        self._remove(community, form or "", *(entry.form for entry in entries))

    def dismiss(self, community: str, form: str, *, by: str) -> bool:
        """It will not be suggested again."""
        if found := self._remove(community, form):
            batch = self._batch().add("SADD", self._key("dismissed", community), normal(form))
            self._audit.record(community, "dismiss", normal(form), by=by, batch=batch)
        return found

    def _remove(self, community: str, *forms: str) -> bool:
        batch = self._batch()
        for form in map(normal, forms):
            batch.add("ZREM", self._key("suggested", community), form)
            batch.add("HDEL", self._key("suggestions", community), form)
        return any(batch.run() or ())
