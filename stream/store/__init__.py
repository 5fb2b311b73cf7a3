"""Everything that is kept in Redis, behind one object."""

from functools import cached_property
from typing import TYPE_CHECKING

from nativelike.stream.store.audit import AuditLog
from nativelike.stream.store.connection import Connection
from nativelike.stream.store.dead import DeadLetters
from nativelike.stream.store.events import Events
from nativelike.stream.store.queue import Queue
from nativelike.stream.store.results import Results
from nativelike.stream.store.scans import Scans
from nativelike.stream.store.stats import Stats

if TYPE_CHECKING:
    from nativelike.stream.store.communities import Communities
    from nativelike.stream.store.suggestions import Suggestions


class Store:
    """With no URL, an embedded store that lives as long as this object. Safe to share between threads.

    Nothing is sent until first use. Any call may raise one of `connection.OUTAGES`.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        password: str | None = None,
        prefix: str = "nativelike",
        retention_seconds: float = 48 * 3600,
        queue_limit: int = 10_000,
    ) -> None:
        self.connection = Connection(url, password=password, prefix=prefix, retention_seconds=retention_seconds)
        self.queue = Queue(self.connection, queue_limit)
        self.results = Results(self.connection)
        self.events = Events(self.connection)
        self.dead = DeadLetters(self.connection, self.queue)
        self.scans = Scans(self.connection)
        self.stats = Stats(self.connection)
        self.audit = AuditLog(self.connection)

    # These two load the glossary's code, which an ingest worker has no use for.
    @cached_property
    def communities(self) -> "Communities":
        from nativelike.stream.store.communities import Communities

        return Communities(self.connection)

    @cached_property
    def suggestions(self) -> "Suggestions":
        from nativelike.stream.store.suggestions import Suggestions

        return Suggestions(self.connection, self.communities)
