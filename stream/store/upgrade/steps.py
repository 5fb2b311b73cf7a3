"""The atomic steps of an upgrade."""

import re
import time
from collections.abc import Callable, Iterator

from nativelike.stream.store.connection import UPGRADING, Batch, Connection

PAGE = 200


class OvertakenError(Exception):
    """Another process took a step, so what was read for this one may be out of date."""


class Steps:
    def __init__(self, connection: Connection, state: str, beat: Callable[[], object]) -> None:
        self.connection, self.state, self.beat = connection, state, beat
        self.redis, self.key, self.batch = connection.redis, connection.key, connection.batch
        self._committed = time.monotonic()

    def commit(self, batch: Batch, state: str | None = None) -> None:
        state = state or f"{UPGRADING}{int(self.state.removeprefix(UPGRADING)) + 1}"
        if batch.add("SET", self.key("format"), state).run((self.key("format"), self.state)) is None:
            raise OvertakenError
        self.state, self._committed = state, time.monotonic()
        self.beat()

    def pages(self, kind: str) -> Iterator[list[str]]:
        """What follows `kind:` in the keys that start so. A name may come twice."""
        start, cursor = self.key(kind, ""), None
        pattern = re.sub(r"[\\*?\[\]]", r"\\\g<0>", start) + "*"
        while cursor != 0:
            cursor, keys = self.redis.scan(cursor or 0, pattern, 5 * PAGE)
            if time.monotonic() - self._committed > 0.25:
                # So that other processes see progress.
                self.commit(self.batch())
            if keys:
                yield [key.removeprefix(start) for key in dict.fromkeys(keys)]

    def names(self, kind: str) -> set[str]:
        return {name for page in self.pages(kind) for name in page}
