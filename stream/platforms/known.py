"""What the store already knows, for sources that read the same history more than once."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

from nativelike.stream.records import Comment, digest
from nativelike.stream.store import Store
from nativelike.stream.store.results import State, Status


class Known:
    def __init__(self, store: Store, platform: str) -> None:
        self._store, self._platform = store, platform
        self._key = store.connection.key("source", platform)

    def floors(self, places: Sequence[str], first_look_back: float = 0) -> dict[str, float]:
        """How far back each subreddit or channel may be read.

        Not past its first reading, nor past the retention period, or expired comments would come back as new.
        """
        now, pipeline = time.time(), self._store.connection.redis.pipeline()
        for place in places:
            pipeline.hsetnx(self._key, f"since:{place}", now - first_look_back).hget(self._key, f"since:{place}")
        oldest = now - self._store.connection.retention_ms / 1000
        return {place: max(oldest, float(since)) for place, since in zip(places, pipeline.execute()[1::2], strict=True)}

    def mark(self, names: Sequence[str]) -> float | None:
        """The earliest time that was saved under any of these names."""
        return min((float(mark) for mark in self._store.connection.redis.hmget(self._key, names) if mark), default=None)

    def save_mark(self, names: Sequence[str], moment: float) -> None:
        self._store.connection.redis.hset(self._key, mapping=dict.fromkeys(names, moment))

    def statuses(self, comments: Sequence[Comment]) -> list[tuple[Comment, Status]]:
        return list(zip(comments, self._store.results.statuses([comment.ref for comment in comments]), strict=True))

    def flagged(self) -> list[Comment]:
        """This platform's comments whose text is stored, without that text."""
        found: dict[str, Comment] = {}
        cursor = None
        while events := self._store.events.before(cursor, 500):
            cursor = events[-1].cursor
            found |= {
                e.id: replace(e.result.comment, text="") for e in events if e.result and e.platform == self._platform
            }
        return list(found.values())


def news(found: Iterable[tuple[Comment, Status]]) -> list[Comment]:
    """Those that are new, edited, deleted or restored since they were stored."""
    return [
        comment
        for comment, status in found
        if (status.state is not State.DELETED if comment.deleted else status.digest != digest(comment.text))
    ]
