"""Who changed what."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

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
    glossary: str = ""
    """If entries changed: their glossary, which other communities may share."""


class AuditLog:
    def __init__(self, connection: Connection) -> None:
        self._connection, self._key = connection, connection.key("changes")

    def record(self, community: str, action: str, detail: str = "", *, by: str, batch: Batch | None = None) -> None:
        """Runs `batch`, which makes the change, so that neither happens without the other. No comment text."""
        self.added(batch or self._connection.batch(), community, action, detail, by).run()

    def added(self, batch: Batch, community: str, action: str, detail: str, by: str, glossary: str = "") -> Batch:
        fields = "by", by, "community", community, "action", action, "detail", detail, "glossary", glossary
        return batch.add("XADD", self._key, "MAXLEN", "~", _KEPT, "*", *fields)

    def recent(
        self,
        count: int = 100,
        community: str | None = None,
        within: Collection[str] | None = None,
        glossaries: Collection[str] = (),
    ) -> list[Change]:
        """Newest first. Changes to the whole install count as every community's, and so do those to `glossaries`.

        One who may see only the communities `within` learns of those no more than that everything was paused.
        """
        entries = self._connection.redis.xrevrange(self._key, count=None if community or within else count)
        changes = (parse(Change, fields | {"time": entry_time(entry)}) for entry, fields in entries)

        def is_wanted(change: Change) -> bool:
            if not change.community:
                return within is None or change.action in _EVERYONES
            allowed = within is None or change.community in within
            return change.glossary in glossaries or (allowed and (not community or change.community == community))

        return list(islice(filter(is_wanted, changes), count))
