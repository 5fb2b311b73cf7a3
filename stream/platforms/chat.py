"""What chat platforms share: live events are pushed to us, and history makes up for any that were missed."""

import logging
import queue
import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from threading import Event
from typing import Protocol

from nativelike.model import NativelikeError
from nativelike.stream.platforms.known import Known, news
from nativelike.stream.platforms.platform import UnreachableError
from nativelike.stream.platforms.source import Batch
from nativelike.stream.records import Comment
from nativelike.stream.store import Store
from nativelike.stream.store.connection import OUTAGES

RETRY_SECONDS = 15
log = logging.getLogger(__name__)


class NoHistoryError(NativelikeError):
    """The bot may not read this place's history."""


class NotYetError(Exception):
    """The service has yet to describe this place. The link sets `Feed.missed` when it has."""


@dataclass(frozen=True, slots=True)
class Place:
    channel: str
    thread: str | None = None


class Feed:
    """A bounded hand-over from a client's thread, which must never wait."""

    def __init__(self, size: int) -> None:
        self._events: queue.Queue[tuple[Comment, Callable[[], object] | None]] = queue.Queue(size)
        self.missed = Event()
        """Set it when events may have been lost, and history is read again."""

    def offer(self, comment: Comment, on_stored: Callable[[], object] | None = None) -> None:
        try:
            self._events.put_nowait((comment, on_stored))
        except queue.Full:
            self.missed.set()

    def take(self, timeout: float) -> list[tuple[Comment, Callable[[], object] | None]]:
        events = []
        with suppress(queue.Empty):
            events.append(self._events.get(timeout=timeout))
            while len(events) < 200:
                events.append(self._events.get_nowait())
        return events


class Link(Protocol):
    """An open connection that offers its events to a Feed."""

    def connected(self) -> bool:
        """False while it may yet connect by itself. Raises once it cannot."""
        ...

    def history(self, place: Place, since: float) -> Iterator[Sequence[Comment] | Place]:
        """Pages of messages, and the threads that are worth reading too. Nothing, if the place has been deleted."""
        ...


@dataclass(frozen=True)
class ChatSource:
    name: str
    connect: Callable[[Feed], AbstractContextManager[Link]]
    channels: Sequence[str]
    store: Store
    feed_size: int = 5000

    def batches(self, stop: Event) -> Generator[Batch, None, None]:
        known, feed = Known(self.store, self.name), Feed(self.feed_size)
        known.floors(self.channels)
        catching_up: Iterator[Batch] | None = None
        not_before = 0.0
        with self.connect(feed) as link:
            while not stop.is_set():
                connected = link.connected()
                events = feed.take(0.02 if catching_up else 0.2)
                if events or connected:
                    yield Batch([comment for comment, _ in events])
                for _, on_stored in events:
                    if on_stored:
                        on_stored()
                if not connected or time.monotonic() < not_before:
                    continue
                if catching_up is None and feed.missed.is_set():
                    feed.missed.clear()
                    catching_up = self._catch_up(link, known)
                try:
                    batch = next(catching_up, None) if catching_up else None
                except (UnreachableError, *OUTAGES) as error:
                    log.warning("history will be read later", extra={"source": self.name, "cause": str(error)})
                    feed.missed.set()
                    batch, not_before = None, time.monotonic() + RETRY_SECONDS
                if batch is None:
                    catching_up = None
                else:
                    yield batch

    def _catch_up(self, link: Link, known: Known) -> Iterator[Batch]:
        """One page at a time, so that live events are not held up."""
        floors = known.floors(self.channels)
        unseen: dict[Place, set[str]] = defaultdict(set)
        for comment in known.flagged():
            if comment.channel in floors and (comment.created or 0) > floors[comment.channel]:
                unseen[Place(comment.channel, comment.thread)].add(comment.id)
        places = list(dict.fromkeys([*map(Place, self.channels), *unseen]))
        for place in places:
            try:
                for found in link.history(place, floors[place.channel]):
                    if isinstance(found, Place):
                        places += [] if found in places else [found]
                        continue
                    unseen[place] -= {comment.id for comment in found}
                    yield Batch(news(known.statuses(found)))
            except NotYetError:
                continue
            except NoHistoryError as error:
                log.warning("history cannot be read", extra={"channel": place.channel, "cause": str(error)})
                yield Batch(gaps=1)
            else:
                yield Batch([Comment(id_, platform=self.name, deleted=True) for id_ in unseen[place]])
