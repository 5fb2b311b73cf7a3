"""When each stored Reddit comment is next read again. Reddit announces neither edits nor deletions."""

import time
from collections.abc import Sequence

from nativelike.stream.records import Comment
from nativelike.stream.store.connection import Connection
from nativelike.stream.store.results import State, Status


class WatchList:
    """Comments whose text may be stored go first, and at least every 100 turns. The others slow down as they age."""

    def __init__(self, connection: Connection, turn_seconds: float) -> None:
        self._connection, self._turn = connection, turn_seconds
        self._first, self._rest = (connection.key("watch", "reddit", name) for name in ("first", "rest"))

    def add(self, comments: Sequence[Comment]) -> None:
        if due := {comment.id: time.time() + 20 * self._turn for comment in comments if not comment.deleted}:
            pipeline = self._connection.redis.pipeline().zadd(self._first, due).zrem(self._rest, *due)
            pipeline.pexpire(self._first, self._connection.retention_ms).execute()

    def due(self, count: int) -> list[str]:
        now, pipeline = time.time(), self._connection.redis.pipeline()
        for key in (self._first, self._rest):
            pipeline.zremrangebyscore(key, "-inf", now - self._connection.retention_ms / 1000)
            pipeline.zrangebyscore(key, "-inf", now, 0, count)
        _, first, _, rest = pipeline.execute()
        return list(first + rest)[:count]

    def put_back(self, statuses: dict[str, Status]) -> None:
        now, pipeline = time.time(), self._connection.redis.pipeline()
        for id_, status in statuses.items():
            pipeline.zrem(self._first, id_).zrem(self._rest, id_)
            if status.state in (State.UNKNOWN, State.DELETED):
                continue
            pause = max(20 * self._turn, (now - status.result.received) / 4 if status.result else 0)
            if status.result and not status.result.comment.text:
                pipeline.zadd(self._rest, {id_: now + pause})
            else:
                pipeline.zadd(self._first, {id_: now + min(pause, 100 * self._turn)})
        for key in (self._first, self._rest):
            pipeline.pexpire(key, self._connection.retention_ms)
        pipeline.execute()
