"""Signs of life, for an install's first steps: which sources are connected, and whose comments have been scored."""

import time
from collections.abc import Collection

from nativelike.stream.store.connection import Connection

NOTE_SECONDS = 60
"""A connected source says so this often."""


class Signs:
    def __init__(self, connection: Connection) -> None:
        self._redis, self._key, self._batch = connection.redis, connection.key, connection.batch

    def note_connected(self, source: str) -> None:
        self._batch().add("ZADD", self._key("connected"), time.time(), source).run()

    def connected(self) -> list[str]:
        return sorted(self._redis.zrangebyscore(self._key("connected"), time.time() - 5 * NOTE_SECONDS, "+inf"))

    def has_scored(self, communities: Collection[str] | None) -> bool:
        """None is any community."""
        if communities is None:
            return bool(self._redis.exists(self._key("read")))
        return any(self._redis.smismember(self._key("read"), list(communities)))
