"""Work that the source has accepted and not yet done. It is kept in Redis, so a restart loses none."""

import json
import logging
import secrets
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from threading import Event, Lock

from nativelike.stream.platforms.destination import RefusedError, UnavailableError
from nativelike.stream.platforms.matrix.client import StoppedError, TokenError
from nativelike.stream.store.connection import OUTAGES, Connection
from nativelike.stream.store.layout import parse

THREADS = 32
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Errand:
    """To obey an event, or else to enter a room. It holds no text."""

    room: str
    lane: str
    """The errands of one lane are done in order, by one thread, so one reader cannot hold up the others."""
    event: str = ""
    inviter: str = ""
    is_direct: bool = False
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    """An errand whose id is already known is not done again."""
    accepted: int = field(default_factory=time.time_ns)


class Errands:
    def __init__(self, connection: Connection, do: Callable[[Errand], None], stop: Event) -> None:
        """`do` must be safe to repeat, and must end soon after `stop` is set."""
        self._connection, self._redis, self._do, self._stop = connection, connection.redis, do, stop
        self._waiting = connection.key("source", "matrix", "errands")
        self._lanes: dict[str, deque[Errand]] = {}
        self._lock, self._pool = Lock(), ThreadPoolExecutor(THREADS, "matrix errand")

    def resume(self) -> None:
        left = (parse(Errand, text) for text in self._redis.hvals(self._waiting))
        for errand in sorted(left, key=lambda errand: errand.accepted):
            self._queue(errand)

    def accept(self, errand: Errand) -> None:
        if self._redis.hsetnx(self._waiting, errand.id, json.dumps(asdict(errand))):
            self._queue(errand)

    def close(self) -> None:
        self._stop.set()
        self._pool.shutdown(cancel_futures=True)

    def _queue(self, errand: Errand) -> None:
        with self._lock:
            if errand.lane not in self._lanes:
                self._pool.submit(self._work, errand.lane)
            self._lanes.setdefault(errand.lane, deque()).append(errand)

    def _work(self, lane: str) -> None:
        while not self._stop.is_set():
            with self._lock:
                if not self._lanes[lane]:
                    del self._lanes[lane]
                    return
                errand = self._lanes[lane].popleft()
            try:
                self._attend(errand)
            except (StoppedError, TokenError):
                return

    def _attend(self, errand: Errand) -> None:
        done = self._connection.key("source", "matrix", "done", errand.id)
        try:
            if not self._patiently(lambda: self._redis.exists(done)):
                self._do(errand)
        except (StoppedError, TokenError):
            raise
        except (UnavailableError, RefusedError) as error:
            message = "an answer was not delivered" if errand.event else "a room cannot be joined"
            log.warning(message, extra={"platform": "matrix", "channel": errand.room, "cause": str(error)})
        except Exception:
            log.exception("a Matrix command failed")
        batch = self._connection.batch().add("SET", done, 1, "PX", self._connection.retention_ms)
        self._patiently(batch.add("HDEL", self._waiting, errand.id).run)

    def _patiently(self, call: Callable[[], object]) -> object:
        while True:
            try:
                return call()
            except OUTAGES:
                if self._stop.wait(1):
                    raise StoppedError from None
