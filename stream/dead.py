"""Dead letters: records that could not be read, and comments that could not be scored."""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace

from nativelike.stream.connection import Connection
from nativelike.stream.parsing import Parser
from nativelike.stream.queue import Outcome, Queue
from nativelike.stream.records import Unreadable, digest

MAX_RAW_CHARACTERS = 100_000
SCORING = "scoring"
"""The place of a comment that was read but could not be scored. Its text stays with the comment."""


@dataclass(frozen=True, slots=True)
class DeadLetter:
    key: str
    time: float
    place: str
    cause: str
    id: str | None
    raw: str


class DeadLetters:
    def __init__(self, connection: Connection, queue: Queue) -> None:
        self._connection, self._queue, self._index = connection, queue, connection.key("dead")
        self._requeue = connection.script("requeue")

    def add(self, records: Sequence[Unreadable]) -> None:
        """Safe to repeat. A letter expires like any text, and goes at once if its id is deleted."""
        connection, now = self._connection, time.time()
        pipeline = connection.redis.pipeline()
        for record in records:
            key = digest(json.dumps([record.place, record.id, record.raw]))
            letter = DeadLetter(key, now, record.place, record.cause, record.id, record.raw[:MAX_RAW_CHARACTERS])
            pipeline.set(connection.key("letter", key), json.dumps(asdict(letter)), px=connection.retention_ms, nx=True)
            pipeline.zadd(self._index, {key: now}, nx=True)
            if record.id:
                letters = connection.key("letters", record.id)
                pipeline.sadd(letters, key).pexpire(letters, connection.retention_ms)
        pipeline.zremrangebyscore(self._index, "-inf", self._oldest()).execute()

    def count(self) -> int:
        return int(self._connection.redis.zcount(self._index, self._oldest(), "+inf"))

    def get(self, key: str) -> DeadLetter | None:
        return next(iter(self._load([key])), None)

    def __iter__(self) -> Iterator[DeadLetter]:
        """Newest first."""
        keys = self._connection.redis.zrevrange(self._index, 0, -1)
        for start in range(0, len(keys), 100):
            yield from self._load(keys[start : start + 100])

    def replay(self, letter: DeadLetter, parser: Parser | None = None) -> str | None:
        """Queue it again and drop the letter; or keep it, and return why."""
        if letter.place == SCORING:
            self._requeue([letter.id])
        else:
            record = (parser or Parser()).from_json(letter.raw, letter.place, letter.id)
            if isinstance(record, Unreadable):
                return record.cause if record.id or letter.raw.startswith("{") else letter.cause
            comment = replace(record, id=letter.id or record.id)
            if self._queue.submit([comment], keep_both=True)[0].outcome is Outcome.FULL:
                return "the queue is full"
        self.discard(letter)
        return None

    def discard(self, letter: DeadLetter) -> None:
        pipeline = self._connection.redis.pipeline()
        pipeline.delete(self._connection.key("letter", letter.key)).zrem(self._index, letter.key).execute()

    def _oldest(self) -> float:
        return time.time() - self._connection.retention_ms / 1000

    def _load(self, keys: Sequence[str]) -> list[DeadLetter]:
        found = self._connection.redis.mget([self._connection.key("letter", key) for key in keys])
        return [DeadLetter(**json.loads(letter)) for letter in found if letter]
