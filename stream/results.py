"""Reading stored results."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from nativelike.model import Flag
from nativelike.stream.connection import Connection
from nativelike.stream.group import entry_time
from nativelike.stream.records import Comment, Scored

_PAGE = 500
_FIELDS = ("state", "entry", "digest", "comment", "flags", "model")


class State(StrEnum):
    UNKNOWN = "unknown"
    """Never received, or expired."""
    QUEUED = "queued"
    DONE = "done"
    DEAD = "dead"
    DELETED = "deleted"


@dataclass(frozen=True, slots=True)
class Status:
    state: State
    result: Scored | None = None
    entry: str | None = None
    """Changes whenever the comment is queued anew."""
    digest: str | None = None
    """Of the text as it was received, which may be gone."""


class Results:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def get(self, id_: str) -> Scored | None:
        return self.statuses([id_])[0].result

    def statuses(self, ids: Sequence[str]) -> list[Status]:
        pipeline = self._connection.redis.pipeline(transaction=False)
        for id_ in ids:
            pipeline.hmget(self._connection.key("comment", id_), *_FIELDS)
        return [_status(id_, *row) for id_, row in zip(ids, pipeline.execute(), strict=True)]

    def __iter__(self) -> Iterator[Scored]:
        """Every result, in order of receipt."""
        index, start = self._connection.key("results"), "-inf"
        while page := self._connection.redis.zrangebyscore(index, start, "+inf", 0, _PAGE, withscores=True):
            last = f"{page[-1][1]:.0f}"
            # The page may have ended in the middle of equal scores.
            ids = dict.fromkeys([id_ for id_, _ in page] + self._connection.redis.zrangebyscore(index, last, last))
            yield from (status.result for status in self.statuses(list(ids)) if status.result)
            start = f"({last}"


def _status(id_: str, state: str | None, entry: str, digest: str, comment: str, flags: str, model: str) -> Status:
    if state != State.DONE:
        return Status(State(state or State.UNKNOWN), None, entry, digest)
    found = tuple(Flag.from_dict(flag) for flag in json.loads(flags))
    result = Scored(replace(Comment.from_json(comment), id=id_), found, entry_time(entry), model)
    return Status(State.DONE, result, entry, digest)
