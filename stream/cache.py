"""The detector's sentence cache, shared by all scoring workers."""

from collections.abc import Callable, Mapping, Sequence

from nativelike.stream.connection import Connection


class SentenceCache:
    def __init__(self, connection: Connection, on_lookup: Callable[[int, int], None] | None = None) -> None:
        """`on_lookup` is called with the numbers of hits and misses."""
        self._connection, self._on_lookup = connection, on_lookup

    def get_many(self, keys: Sequence[str]) -> Sequence[bytes | None]:
        values = self._connection.raw.mget([self._connection.key("sentence", key) for key in keys]) if keys else []
        if self._on_lookup:
            misses = values.count(None)
            self._on_lookup(len(values) - misses, misses)
        return values

    def put_many(self, items: Mapping[str, bytes]) -> None:
        pipeline = self._connection.raw.pipeline(transaction=False)
        for key, value in items.items():
            pipeline.set(self._connection.key("sentence", key), value, px=self._connection.retention_ms)
        pipeline.execute()
