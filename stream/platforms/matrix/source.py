"""Messages of allow-listed Matrix rooms, by /sync.

The homeserver's token is saved once all that came before it is in Redis, so a restart goes on from there.
"""

import logging
import time
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import ExitStack, closing, suppress
from threading import Event as Signal
from typing import Any

from mautrix.api import Path

from nativelike.stream.platforms.commands import Responder
from nativelike.stream.platforms.destination import RefusedError
from nativelike.stream.platforms.known import Known
from nativelike.stream.platforms.matrix.client import Homeserver, StoppedError, plain_errors
from nativelike.stream.platforms.matrix.commands import Commands
from nativelike.stream.platforms.matrix.errands import Errand, Errands
from nativelike.stream.platforms.matrix.events import (
    EDIT,
    ENCRYPTION,
    MESSAGE,
    REACTION,
    REDACTION,
    Event,
    comment_id,
    community,
)
from nativelike.stream.platforms.matrix.room import MEMBER, Room
from nativelike.stream.platforms.matrix.settings import MatrixSettings
from nativelike.stream.platforms.platform import MakeSource
from nativelike.stream.platforms.source import Batch
from nativelike.stream.records import Comment
from nativelike.stream.store import Store
from nativelike.stream.store.optouts import mark

POLL_SECONDS = 10
BATCH = 100
_WANTED = {"types": [MESSAGE, REACTION, REDACTION, ENCRYPTION]}
_NOTHING = {"not_types": ["*"]}
_FILTER = {
    "presence": _NOTHING,
    "account_data": _NOTHING,
    "room": {
        "timeline": _WANTED | {"limit": BATCH},
        "state": {"types": [ENCRYPTION], "lazy_load_members": True},
        "ephemeral": _NOTHING,
        "account_data": _NOTHING,
    },
}
_ELSEWHERE = "other rooms"
log = logging.getLogger(__name__)


def prepare(settings: MatrixSettings) -> MakeSource:
    return lambda store, handler: MatrixSource(settings, store, handler)


class MatrixSource:
    name = "matrix"

    def __init__(self, settings: MatrixSettings, store: Store, handler: Callable[[], Responder]) -> None:
        self._settings, self._store, self._responder = settings, store, handler()
        self._listed: dict[str, str] = {}

    def batches(self, stop: Signal) -> Generator[Batch, None, None]:
        with ExitStack() as stack, plain_errors(), suppress(StoppedError):
            server = stack.enter_context(closing(Homeserver(self._settings, stop, attempts=3)))
            log.info("signed in", extra={"source": self.name, "user": server.user})
            unknown = self._list_rooms(server)
            patient = stack.enter_context(closing(Homeserver(self._settings, ending := Signal(), attempts=9)))
            commands = Commands(self._settings, patient, self._listed, self._responder)
            errands = stack.enter_context(closing(Errands(self._store.connection, commands.do, ending)))
            errands.resume()
            for room in self._listed:
                errands.accept(Errand(room, room))
            timeline = _Timeline(server, self._store, self._listed, errands)
            yield from timeline.advance(0)
            yield Batch(gaps=unknown)
            while not stop.is_set():
                yield from timeline.advance(POLL_SECONDS)

    def _list_rooms(self, server: Homeserver) -> int:
        """An alias is followed once, so that moving it does not lead a running bot elsewhere. Counts the unknown."""
        unknown = 0
        for name in (name for name in self._settings.matrix_rooms if name not in self._listed.values()):
            try:
                self._listed[Room.named(server, name).id] = name
            except RefusedError as error:
                log.warning("no room has this address", extra={"channel": name, "cause": str(error)})
                unknown += 1
        return unknown


class _Timeline:
    def __init__(self, server: Homeserver, store: Store, listed: Mapping[str, str], errands: Errands) -> None:
        self._server, self._listed, self._errands = server, listed, errands
        self._known, self._connection, self._redis = Known(store, "matrix"), store.connection, store.connection.redis
        self._cursor = store.connection.key("source", "matrix", "cursor", server.user)
        self._since: str | None = self._redis.get(self._cursor)

    def advance(self, wait: float) -> Iterator[Batch]:
        floors = self._known.floors([_ELSEWHERE, *self._listed])
        try:
            news = self._sync(wait)
        except RefusedError:
            # The homeserver no longer knows the token. Reading again from the floors repeats nothing.
            self._since = None
            news = self._sync(0)
        rooms = news.get("rooms", {})
        for id_, invited in rooms.get("invite", {}).items():
            for event in invited.get("invite_state", {}).get("events", ()):
                if (event.get("type"), event.get("state_key")) == (MEMBER, self._server.user):
                    is_direct = event["content"].get("is_direct") is True
                    self._errands.accept(Errand(id_, id_, inviter=event["sender"], is_direct=is_direct))
        for id_, joined in rooms.get("join", {}).items():
            yield from self._read(Room(self._server, id_), joined, floors.get(id_, floors[_ELSEWHERE]))
        for id_ in rooms.get("leave", {}).keys() & self._listed:
            log.warning("the bot was removed from a room", extra={"source": "matrix", "channel": id_})
            yield Batch(gaps=1)
        if news["next_batch"] != self._since:
            self._redis.set(self._cursor, news["next_batch"])
            self._since = news["next_batch"]
        if not rooms:
            yield Batch()

    def _sync(self, wait: float) -> Any:
        timeout = round(wait * 1000)
        return self._server.get(
            Path.v3.sync, since=self._since, filter=_FILTER, timeout=timeout, set_presence="offline"
        )

    def _read(self, room: Room, joined: Mapping[str, Any], floor: float) -> Iterator[Batch]:
        timeline = joined.get("timeline", {})
        events = list(map(Event.of, timeline.get("events", ())))
        if timeline.get("limited") and timeline.get("prev_batch"):
            missed: list[Event] = []
            try:
                for page in room.history(_WANTED, floor, timeline["prev_batch"], self._since):
                    missed += page
                    yield Batch()
            except RefusedError as error:
                log.warning("history cannot be read", extra={"channel": room.id, "cause": str(error)})
                yield Batch(gaps=1)
            events = missed[::-1] + events
        if joined.get("state", {}).get("events") or any(event.type == ENCRYPTION for event in events):
            self._errands.accept(Errand(room.id, room.id))
        events = [event for event in events if event.time >= floor]
        for first in range(0, len(events), BATCH):
            some = events[first : first + BATCH]
            # Commands go first, so that those already read are answered even while the queue is full.
            for event in some:
                if event.command and event.sender != self._server.user:
                    self._errands.accept(Errand(room.id, mark("matrix", event.sender), event.id, id=event.id))
            if room.id in self._listed:
                yield Batch([comment for event in some for comment in self._comments(room, event, floor)])

    def _comments(self, room: Room, event: Event, floor: float) -> Iterator[Comment]:
        bot, edited = self._server.user, None
        if event.redacts:
            yield Comment(comment_id(event.redacts), community=community(room.id), platform="matrix", deleted=True)
            edited = self._redis.get(self._edit_key(event.redacts))
        elif event.sender == bot:
            return
        elif event.is_message:
            if (comment := event.comment(room.id, bot)).text:
                yield comment
        elif event.type == MESSAGE and (edited := event.target(EDIT)):
            # If the edit is redacted its text must go, and by then nothing else says whose edit it was.
            self._redis.set(self._edit_key(event.id), edited, px=self._connection.retention_ms)
        # The text is the one of this moment, so our own clock orders it, where the senders' clocks might not.
        if edited and (message := room.message(edited)) and message.time >= floor and message.sender != bot:
            yield message.comment(room.id, bot, time.time())

    def _edit_key(self, event: str) -> str:
        return self._connection.key("source", "matrix", "edit", event)
