"""The stream of flags. Events hold no text: each is joined to its comment's result when it is read."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from nativelike.model import NativelikeError
from nativelike.stream.connection import Connection
from nativelike.stream.group import Entry, Member, block_ms, entry_time
from nativelike.stream.records import Scored
from nativelike.stream.results import Results

START = "0-0"


class Kind(StrEnum):
    FLAGGED = "flagged"
    """Comes again for each edit that still has flags."""
    CLEARED = "cleared"
    """An edit took away all of a comment's flags."""
    DELETED = "deleted"
    """A comment that has had flags was deleted."""
    SUMMONED = "summoned"
    """A comment with `summons` set was scored."""


@dataclass(frozen=True, slots=True)
class FlagEvent:
    cursor: str
    """Unique and stable: serves as a page cursor, an event id and an idempotency key."""
    kind: Kind
    id: str
    community: str
    platform: str
    channel: str | None
    thread: str | None
    result: Scored | None
    """None for a deletion, and for any event whose comment has since been edited, deleted or has expired."""

    @property
    def time(self) -> float:
        return entry_time(self.cursor)


class Events:
    def __init__(self, connection: Connection) -> None:
        self._connection, self._key = connection, connection.key("flags")
        self._results = Results(connection)

    def latest(self) -> str:
        """The cursor from which `after` gives only what is yet to happen."""
        newest = self._connection.redis.xrevrange(self._key, count=1)
        return newest[0][0] if newest else START

    def after(self, cursor: str = START, count: int = 100, block: float = 0) -> list[FlagEvent]:
        """Oldest first, waiting up to `block` seconds (5 at most) if there are none."""
        reply = self._connection.redis.xread({self._key: _checked(cursor)}, count, block_ms(block))
        return self.join(reply[0][1] if reply else [])

    def before(self, cursor: str | None = None, count: int = 100, community: str | None = None) -> list[FlagEvent]:
        """Newest first. If a community is named, the events of others come without their results."""
        if cursor is not None and _checked(cursor) == START:
            return []
        entries = self._connection.redis.xrevrange(self._key, f"({cursor}" if cursor else "+", "-", count)
        return self.join(entries, community)

    def since(self, moment: float) -> Iterator[FlagEvent]:
        """Every event from a Unix time on, oldest first."""
        cursor = f"{max(0, int(moment * 1000) - 1)}-999999"
        while page := self.after(cursor, 500):
            yield from page
            cursor = page[-1].cursor

    def subscribe(self, group: str, claim_after: float) -> "Subscription":
        """Each event goes to one member of `group`. A new group starts at the oldest event kept."""
        return Subscription(self, self._connection, group, claim_after)

    def join(self, entries: list[Entry], only: str | None = None) -> list[FlagEvent]:
        """Results are read for every community, or `only` for one."""
        abouts = [json.loads(fields["about"]) for _, fields in entries]
        ids = [fields["id"] for (_, fields), about in zip(entries, abouts, strict=True) if only in (None, about[0])]
        statuses = dict(zip(ids, self._results.statuses(ids), strict=True))
        events = []
        for (cursor, fields), (community, platform, channel, thread) in zip(entries, abouts, strict=True):
            status = statuses.get(fields["id"])
            result = status.result if status and status.entry == fields.get("entry") else None
            kind = Kind(fields["kind"])
            events.append(FlagEvent(cursor, kind, fields["id"], community, platform, channel, thread, result))
        return events


class Subscription:
    """At least once: an event that is not acknowledged comes again after `claim_after`, perhaps out of order."""

    def __init__(self, events: Events, connection: Connection, group: str, claim_after: float) -> None:
        self._events, self._redis, self._group, self._key = events, connection.redis, group, connection.key("flags")
        self._member = Member(connection, group, [self._key], claim_after)
        self.forget_departed = self._member.forget_departed

    def take(self, count: int = 100, block: float = 0) -> list[FlagEvent]:
        entries = self._member.claim(self._key, count) or self._member.read(count, block).get(self._key, [])
        return self._events.join(entries)

    def acknowledge(self, events: Sequence[FlagEvent]) -> None:
        if events:
            self._redis.xack(self._key, self._group, *(event.cursor for event in events))


def position(cursor: str) -> tuple[int, int]:
    """Orders cursors as their events are ordered."""
    milliseconds, _, sequence = cursor.partition("-")
    return int(milliseconds), int(sequence)


def _checked(cursor: str) -> str:
    if not re.fullmatch(r"(0|[1-9][0-9]{0,17})-(0|[1-9][0-9]{0,17})", cursor):
        raise NativelikeError("a cursor looks like 1700000000000-0")
    return cursor
