"""Who changed what."""

from collections.abc import Collection
from dataclasses import dataclass

from nativelike.stream.store.connection import Batch, Connection
from nativelike.stream.store.group import entry_time
from nativelike.stream.store.layout import parse

_KEPT = 10_000
_EVERYONES = ("pause", "resume")


@dataclass(frozen=True, slots=True)
class Change:
    time: float
    by: str
    community: str
    """Empty for a change to the whole install."""
    action: str
    detail: str


class AuditLog:
    def __init__(self, connection: Connection) -> None:
        self._connection, self._key = connection, connection.key("changes")

    def record(self, community: str, action: str, detail: str = "", *, by: str, batch: Batch | None = None) -> None:
        """Runs `batch`, which makes the change, so that neither happens without the other. No comment text."""
        fields = "by", by, "community", community, "action", action, "detail", detail
        (batch or self._connection.batch()).add("XADD", self._key, "MAXLEN", "~", _KEPT, "*", *fields).run()

    def recent(
        self, count: int = 100, community: str | None = None, within: Collection[str] | None = None
    ) -> list[Change]:
        """Newest first. Changes to the whole install count as every community's.

        One who may see only the communities `within` learns of those no more than that everything was paused.
        """
        entries = self._connection.redis.xrevrange(self._key, count=None if community or within else count)
        changes = (parse(Change, fields | {"time": entry_time(entry)}) for entry, fields in entries)
        if within is not None:
            changes = (c for c in changes if c.community in within or (not c.community and c.action in _EVERYONES))
        return [change for change in changes if not community or change.community in (community, "")][:count]
