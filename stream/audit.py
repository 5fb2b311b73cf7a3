"""Who changed what."""

from dataclasses import dataclass
from typing import Any

from nativelike.stream.connection import Connection
from nativelike.stream.group import entry_time

_KEPT = 10_000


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
        self._redis, self._key = connection.redis, connection.key("audit")

    def record(self, community: str, action: str, detail: str = "", *, by: str, pipeline: Any = None) -> None:
        """Pass the transaction that makes the change, so that neither happens without the other. No comment text."""
        fields = {"by": by, "community": community, "action": action, "detail": detail}
        (self._redis if pipeline is None else pipeline).xadd(self._key, fields, maxlen=_KEPT)

    def recent(self, count: int = 100, community: str | None = None) -> list[Change]:
        """Newest first. Changes to the whole install count as every community's."""
        entries = self._redis.xrevrange(self._key, count=None if community else count)
        changes = (Change(entry_time(entry), **fields) for entry, fields in entries)
        return [change for change in changes if not community or change.community in (community, "")][:count]
