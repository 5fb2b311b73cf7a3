"""Reading stored results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from nativelike.stream.records import Ref, Scored
from nativelike.stream.store.connection import Connection
from nativelike.stream.store.group import entry_time
from nativelike.stream.store.layout import SENSITIVE, Record, id_in, shared_slot

_PAGE = 500


class State(StrEnum):
    UNKNOWN = "unknown"
    """Never received, or expired."""
    QUEUED = "queued"
    DONE = "done"
    DEAD = "dead"
    """It could not be scored, or this release cannot read it."""
    DELETED = "deleted"


_STATES = {"q": State.QUEUED, "d": State.DONE, "g": State.DELETED}


@dataclass(frozen=True, slots=True)
class Status:
    state: State
    result: Scored | None = None
    entry: str | None = None
    """Changes whenever the comment is queued anew."""
    digest: str | None = None
    """Of the text as it was received, which may be gone."""
    sensitive: bool = field(default=False, repr=False)
    """As `Scored.sensitive`. An edit keeps it until it is scored."""


class Results:
    """A comment is named by a Ref. A bare id serves only if it is a live platform's, and so unique."""

    def __init__(self, connection: Connection) -> None:
        self._redis, self._key = connection.redis, connection.key

    def get(self, comment: Ref | str) -> Scored | None:
        return self.statuses([comment])[0].result

    def statuses(self, comments: Sequence[Ref | str]) -> list[Status]:
        refs = [Ref("", ref) if isinstance(ref, str) else ref for ref in comments]
        slots = [slot for ref in refs for slot in (ref.id, shared_slot(*ref))]
        records = self.records(slots)
        gone = self._redis.mget([self._key("gone", ref.id) for ref in refs]) if refs else []
        found = []
        for ref, first, second, deleted in zip(refs, records[::2], records[1::2], gone, strict=True):
            record = second or (first if first and ref.community in ("", first.community) else None)
            found.append(status(ref.id, record) if record or not deleted else Status(State.DELETED))
        return found

    def communities(self, id_: str) -> list[str]:
        """Those that have a comment with this id, or remember its deletion."""
        slots = [id_, *(shared_slot(name, id_) for name in self._redis.smembers(self._key("sharing", id_)))]
        return sorted({record.community for record in self.records(slots) if record})

    def records(self, slots: Sequence[str]) -> list[Record | None]:
        return list(map(Record.split, self._redis.mget([self._key("c", slot) for slot in slots]))) if slots else []

    def __iter__(self) -> Iterator[Scored]:
        """Every result, in order of receipt."""
        return self.of(None)

    def of(self, community: str | None) -> Iterator[Scored]:
        start = "-"
        while page := self._redis.xrange(self._key("received"), start, "+", _PAGE):
            slots = [fields["id"] for _, fields in page]
            for (entry, _), slot, record in zip(page, slots, self.records(slots), strict=True):
                current = record and record.entry == entry and community in (None, record.community)
                if current and (result := status(id_in(slot), record).result):
                    yield result
            start = f"({page[-1][0]}"


def status(id_: str, record: Record | None) -> Status:
    if record is None:
        return Status(State.UNKNOWN)
    state, result, sensitive = _STATES.get(record.state, State.DEAD), None, SENSITIVE in record.marks
    if state is State.DONE:
        try:
            comment = record.comment(id_)
            result = Scored(comment, record.flags_in(comment.text), entry_time(record.entry), record.model, sensitive)
        except (ValueError, TypeError, KeyError):
            state = State.DEAD
    return Status(state, result, record.entry or None, record.digest or None, sensitive)
