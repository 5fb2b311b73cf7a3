"""The stream of flags. Events hold no text: each is joined to its comment's result when it is read."""

import json
import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from nativelike.model import NativelikeError
from nativelike.stream.records import Ref, Scored, community_name, normal
from nativelike.stream.store.connection import Connection
from nativelike.stream.store.group import Entry, Member, block_ms, entry_time
from nativelike.stream.store.layout import id_in
from nativelike.stream.store.results import Results, status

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
    CHANGED = "changed"
    """Only for the bot: a comment that a post explains was edited or deleted, and it had no flags or had expired.

    If it had expired, the event may name no community.
    """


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
    shares_id: bool = False
    """Another community had a comment with this id first."""

    @property
    def ref(self) -> Ref:
        return Ref(self.community, self.id)

    @property
    def time(self) -> float:
        return entry_time(self.cursor)


class Events:
    def __init__(self, connection: Connection) -> None:
        self._connection, self._key = connection, connection.key("events")
        self._results, self._search = Results(connection), connection.script("search")

    def latest(self) -> str:
        """The cursor from which `after` gives only what is yet to happen."""
        newest = self._connection.redis.xrevrange(self._key, count=1)
        return newest[0][0] if newest else START

    def after(self, cursor: str = START, count: int = 100, block: float = 0) -> list[FlagEvent]:
        """Oldest first, waiting up to `block` seconds (5 at most) if there are none."""
        reply = self._connection.redis.xread({self._key: _checked(cursor)}, count, block_ms(block))
        return self.join(reply[0][1] if reply else [])

    def before(self, cursor: str | None = None, count: int = 100) -> list[FlagEvent]:
        """Newest first."""
        if cursor is not None and _checked(cursor) == START:
            return []
        return self.join(self._connection.redis.xrevrange(self._key, f"({cursor}" if cursor else "+", "-", count))

    def flagged(
        self,
        before: str | None = None,
        count: int = 100,
        communities: Collection[str] | None = None,
        words: str = "",
        min_score: float = 0,
    ) -> tuple[list[FlagEvent], str | None]:
        """The events of comments that have flags now, newest first, and the `before` of the next page if there is one.

        Its time is bounded, so a page may be short. It gives all whose flags have `words` and reach `min_score`, and
        perhaps a few more.
        """
        if communities is not None and not communities:
            return [], None
        wanted = [count, normal(words), math.floor(100 * min_score), *(communities or ())]
        further, entries = self._search([_checked(before) if before else "", *wanted])
        events = self.join([(cursor, dict(zip(f[::2], f[1::2], strict=True))) for cursor, f in entries])
        return [event for event in events if event.result], further or None

    def latest_flagged(self, community: str, since: float = 0) -> Iterator[FlagEvent]:
        """One community's comments that have flags now, newest first, back to a Unix time."""
        cursor: str | None = ""
        while cursor is not None and (not cursor or entry_time(cursor) >= since):
            events, cursor = self.flagged(cursor, 500, [community])
            yield from (event for event in events if event.time >= since)

    def since(self, moment: float) -> Iterator[FlagEvent]:
        """Every event from a Unix time on, oldest first."""
        cursor = f"{max(0, int(moment * 1000) - 1)}-999999"
        while page := self.after(cursor, 500):
            yield from page
            cursor = page[-1].cursor

    def subscribe(self, group: str, claim_after: float) -> "Subscription":
        """Each event goes to one member of `group`. A new group starts at the oldest event kept."""
        return Subscription(self, self._connection, group, claim_after)

    def offer(self, group: str, cursor: str) -> bool:
        """Give an event to one group again, as if a member had died with it long ago. False if it is no longer kept."""
        if not self._connection.redis.xrange(self._key, cursor, cursor):
            return False
        return bool(self._connection.redis.xclaim(self._key, group, "replay", 0, [cursor], time=1, force=True))

    def join(self, entries: list[Entry]) -> list[FlagEvent]:
        events, records = [], self._results.records([fields["id"] for _, fields in entries])
        for (cursor, fields), record in zip(entries, records, strict=True):
            community, platform, channel, thread, *_ = json.loads(fields["about"])
            slot, id_, known = fields["id"], id_in(fields["id"]), fields["kind"] in tuple(Kind)
            # A later release's kind of event reads as one that is out of date, which every reader passes over.
            kind = Kind(fields["kind"]) if known else Kind.FLAGGED
            result = status(id_, record).result if known and record and record.entry == fields.get("entry") else None
            place = community_name(community), platform, channel, thread
            events.append(FlagEvent(cursor, kind, id_, *place, result, slot != id_))
        return events


class Subscription:
    """At least once: an event that is not acknowledged comes again after `claim_after`, perhaps out of order."""

    def __init__(self, events: Events, connection: Connection, group: str, claim_after: float) -> None:
        self._events, self._redis, self._group, self._key = events, connection.redis, group, connection.key("events")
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
