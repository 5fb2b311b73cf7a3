"""Server-sent events: one reader of Redis, and any number of streams, each at its own pace.

The last moments' events are kept here, encoded once. A stream that is further behind reads Redis by itself, so a slow
client costs no memory, misses nothing, and holds up nobody.
"""

import asyncio
import json
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import takewhile

from nativelike.stream.records import Ref
from nativelike.stream.store import Store
from nativelike.stream.store.connection import OUTAGES
from nativelike.stream.store.events import FlagEvent, Kind, position
from nativelike.workers.server.feed import Feed

_PAGE = 200
_KEPT_BYTES = 32_000_000
_KEPT_SECONDS = 30
"""Long enough that a stall of the whole server does not send every stream to Redis at once."""
_GATHER_SECONDS = 0.05
"""A pause after each read, so that a busy stream gets one write for many events."""


@dataclass(slots=True)
class Frame:
    cursor: str
    position: tuple[int, int]
    comment: Ref
    data: bytes
    """Empty for an event with nothing to show, and emptied by a later edit or deletion of its comment."""
    has_text: bool
    made: float


class Hub:
    """Use from the event loop."""

    def __init__(self, store: Store, feed: Feed) -> None:
        self._events, self._feed = store.events, feed
        self._reconnect = store.connection.reconnect
        self._recent: deque[Frame] = deque()
        self._newest: dict[Ref, Frame] = {}
        self._size = 0
        self._floor: tuple[int, int] | None = None
        """Every event after this position that has been read is in `_recent`."""
        self._arrived = asyncio.Event()
        self.streams = 0

    async def run(self) -> None:
        cursor = None
        # A thread of its own, or streams that are catching up would make it queue.
        call = partial(asyncio.get_running_loop().run_in_executor, ThreadPoolExecutor(1, "hub"))
        while True:
            frames: list[Frame] = []
            try:
                if not self.streams:
                    cursor = self._floor = None
                elif cursor is None:
                    cursor = await call(self._events.latest)
                    self._recent, self._newest, self._size = deque(), {}, 0
                    self._floor = position(cursor)
                    self._wake()
                else:
                    frames = await call(self._read, cursor, 0.5)
            except OUTAGES:
                self._reconnect()
                await asyncio.sleep(0.5)
            self._keep(frames)
            if frames:
                cursor = frames[-1].cursor
            if len(frames) < _PAGE:
                await asyncio.sleep(_GATHER_SECONDS)

    async def after(self, cursor: str, patience: float) -> list[Frame]:
        """The next events in order. If there are none, it waits a while at most, and may return none."""
        at, arrived = position(cursor), self._arrived
        if self._floor is not None and at >= self._floor:
            frames = list(takewhile(lambda frame: frame.position > at, reversed(self._recent)))[::-1][:_PAGE]
        else:
            frames = await asyncio.to_thread(self._read, cursor)
        if not frames:
            with suppress(TimeoutError):
                async with asyncio.timeout(patience):
                    await arrived.wait()
        return frames

    def _keep(self, frames: list[Frame]) -> None:
        recent, oldest = self._recent, time.monotonic() - _KEPT_SECONDS
        recent.extend(frames)
        for frame in (frame for frame in frames if frame.data):
            if outdated := self._newest.pop(frame.comment, None):
                self._size -= len(outdated.data)
                outdated.data = b""
            self._size += len(frame.data)
            if frame.has_text:
                self._newest[frame.comment] = frame
        while recent and (self._size > _KEPT_BYTES or recent[0].made < oldest):
            dropped = recent.popleft()
            self._size -= len(dropped.data)
            if self._newest.get(dropped.comment) is dropped:
                del self._newest[dropped.comment]
            self._floor = self._floor and dropped.position
        if frames:
            self._wake()

    def _wake(self) -> None:
        self._arrived.set()
        self._arrived = asyncio.Event()

    def _read(self, cursor: str, block: float = 0) -> list[Frame]:
        events = self._events.after(cursor, _PAGE, block)
        frames = []
        for event, shown in zip(events, self._feed.present(events) if events else (), strict=True):
            data = _encode(event, shown.model_dump() if shown else None)
            at, now = position(event.cursor), time.monotonic()
            frames.append(Frame(event.cursor, at, event.ref, data, shown is not None, now))
        return frames


def _encode(event: FlagEvent, data: dict[str, object] | None) -> bytes:
    if event.kind in (Kind.CLEARED, Kind.DELETED):
        data = {"id": event.id, "community": event.community, "flags": [], "cursor": event.cursor}
    # ASCII JSON, because some clients also end a line at U+2028.
    return f"id: {event.cursor}\nevent: {event.kind}\ndata: {json.dumps(data)}\n\n".encode() if data else b""
