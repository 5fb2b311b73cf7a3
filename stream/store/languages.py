"""Readers who chose a language, or none, over their platform's. Kept for ever, under the hashes that opt-outs use."""

from nativelike.stream.store.connection import Connection
from nativelike.stream.store.optouts import mark

OFF = "off"


class LanguageChoices:
    def __init__(self, connection: Connection) -> None:
        self._redis, self._key = connection.redis, connection.key("bot", "languages")
        self._batch = connection.batch

    def get(self, platform: str, reader: str) -> str | None:
        """A language, OFF, or None if they have not chosen."""
        return self._redis.hget(self._key, mark(platform, reader))

    def set(self, platform: str, reader: str, choice: str | None) -> None:
        field = self._key, mark(platform, reader)
        self._batch().add(*(("HSET", *field, choice) if choice else ("HDEL", *field))).run()
