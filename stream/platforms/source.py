"""Where comments come from. Every source follows the one protocol here."""

import queue
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from threading import Event
from typing import Protocol

from nativelike.stream.records import Comment, Unreadable


@dataclass(frozen=True, slots=True)
class Batch:
    items: Sequence[Comment | Unreadable] = ()
    gaps: int = 0
    """How many times the source knows that it has missed comments since its last batch."""
    while_waiting: Callable[[], object] | None = None
    """Called every few seconds, or more often, while the queue is full or Redis is down."""
    keep_both: bool = False
    """If an id and version come again with other text, keep it as a comment of its own, not as an edit."""


class Source(Protocol):
    @property
    def name(self) -> str: ...

    def batches(self, stop: Event) -> Generator[Batch, None, None]:
        """Yield until the input ends or `stop` is set; an empty batch says "connected, nothing new".

        The generator is resumed only once its batch is in Redis, so commit or acknowledge right after `yield`.
        It is closed instead if the worker stops first. After UnreachableError or a Redis outage it is called anew.
        """
        ...


class Inbox:
    """A bounded hand-over from a thread that is pushed items to `Source.batches`."""

    def __init__(self, size: int = 1000) -> None:
        self._items: queue.Queue[Comment | Unreadable] = queue.Queue(size)

    def put(self, item: Comment | Unreadable, stop: Event) -> bool:
        """Wait for room. False if `stop` was set first."""
        while not stop.is_set():
            try:
                self._items.put(item, timeout=0.2)
            except queue.Full:
                continue
            return True
        return False

    def take(self, limit: int = 200, timeout: float = 0.1) -> list[Comment | Unreadable]:
        """What has arrived, waiting up to `timeout` for the first item only."""
        items = []
        try:
            items.append(self._items.get(timeout=timeout))
            while len(items) < limit:
                items.append(self._items.get_nowait())
        except queue.Empty:
            pass
        return items
