"""One room, as the bot sees it through its homeserver."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from mautrix.api import Path, PathBuilder

from nativelike.stream.platforms.destination import NoAccessError
from nativelike.stream.platforms.matrix.client import Homeserver
from nativelike.stream.platforms.matrix.events import EDIT, ENCRYPTION, MESSAGE, Event

MEMBER, POWER, VISIBILITY = "m.room.member", "m.room.power_levels", "m.room.history_visibility"
PAGE = 100
_CREATORS_ARE_LISTED = {str(version) for version in range(1, 12)}


@dataclass(frozen=True)
class Room:
    server: Homeserver
    id: str

    @classmethod
    def named(cls, server: Homeserver, name: str) -> Self:
        """By its id or an alias. Raises GoneError if no room has that alias."""
        return cls(server, server.get(Path.v3.directory.room[name])["room_id"] if name.startswith("#") else name)

    @property
    def path(self) -> PathBuilder:
        return Path.v3.rooms[self.id]

    def state(self, type_: str, key: str = "") -> dict[str, Any]:
        """If the bot has left, as it was then."""
        return self.server.find(self.path.state[type_][key])

    @property
    def title(self) -> str:
        return str(
            self.state("m.room.canonical_alias").get("alias") or self.state("m.room.name").get("name") or self.id
        )

    @property
    def is_encrypted(self) -> bool:
        return bool(self.state(ENCRYPTION))

    def membership(self, user: str) -> str:
        """Empty if the user was never there, or the bot never was."""
        with suppress(NoAccessError):
            return self.state(MEMBER, user).get("membership", "")
        return ""

    def members(self) -> dict[str, str]:
        """Each user's membership, but for those who have left."""
        events = self.server.get(self.path.members, not_membership="leave")["chunk"]
        return {event["state_key"]: event["content"]["membership"] for event in events}

    def enter(self, name: str | None = None) -> None:
        """An alias tells the homeserver where to find the room. Once removed, the bot waits to be invited."""
        membership = self.membership(self.server.user)
        if membership == "leave":
            raise NoAccessError("the bot was removed from it")
        if membership != "join":
            self.server.post(Path.v3.join[name or self.id], {})

    def power(self, user: str) -> float:
        create, levels = self.state("m.room.create"), self.state(POWER)
        outranking = create.get("room_version", "1") not in _CREATORS_ARE_LISTED
        if outranking or not levels:
            sender = self.server.get(self.path.state["m.room.create"][""], format="event").get("sender")
            if user == sender or (outranking and user in create.get("additional_creators", ())):
                return math.inf
        # Older rooms allow a level to be a string.
        return float(levels.get("users", {}).get(user, levels.get("users_default", 0)))

    def may_speak(self, user: str) -> bool:
        levels = self.state(POWER)
        return self.power(user) >= float(levels.get("events", {}).get(MESSAGE, levels.get("events_default", 0)))

    def may_see(self, user: str, event: str) -> bool:
        """For a member, from whom a room may hide what came before they did."""
        visibility = self.state(VISIBILITY).get("history_visibility")
        if visibility not in ("joined", "invited"):
            return True
        then = self.server.get(self.path.context[event], limit=0, filter={"types": [MEMBER]})["state"]
        membership = next((e["content"]["membership"] for e in then if e.get("state_key") == user), "")
        return membership == "join" or (membership, visibility) == ("invite", "invited")

    def event(self, id_: str) -> Event | None:
        with suppress(NoAccessError):
            return Event.of(data) if (data := self.server.find(self.path.event[id_])) else None
        return None

    def message(self, id_: str) -> Event | None:
        """As readers see it now, after its edits. None if it was redacted, or is not a message."""
        if (event := self.event(id_)) is None or not event.is_message:
            return None
        # Anyone can send an edit of anyone's message. It is for clients to ignore all but the writer's.
        edits = [
            edit
            for edit in self.related(id_, EDIT)
            if (edit.sender, edit.type) == (event.sender, MESSAGE)
            and isinstance(edit.content.get("m.new_content"), dict)
        ]
        if not edits:
            return event
        new = max(edits, key=lambda edit: (edit.time, edit.id)).content["m.new_content"]
        return replace(event, content=new | {"m.relates_to": event.content.get("m.relates_to")})

    def related(self, id_: str, relation: str) -> Iterator[Event]:
        """Newest first."""
        path, start = Path.v1.rooms[self.id].relations[id_][relation], None
        while True:
            page = self.server.find(path, limit=50, **{"from": start})
            yield from map(Event.of, page.get("chunk", ()))
            if not (start := page.get("next_batch")):
                return

    def history(
        self, wanted: Mapping[str, Any], oldest: float = 0, start: str | None = None, end: str | None = None
    ) -> Iterator[list[Event]]:
        """Pages of the events that a filter lets through, newest first, between two of the server's tokens."""
        while True:
            page = self.server.get(self.path.messages, dir="b", limit=PAGE, filter=wanted, to=end, **{"from": start})
            events = list(map(Event.of, page["chunk"]))
            yield (recent := [event for event in events if event.time >= oldest])
            # A time is its sender's claim, so one old event does not end the search.
            if (events and not recent) or page.get("end") in (None, start):
                return
            start = page["end"]

    def before(self, id_: str) -> list[Event]:
        """Some of the messages and edits above an event, newest first."""
        found = self.server.get(self.path.context[id_], limit=100, filter={"types": [MESSAGE]})
        return list(map(Event.of, found.get("events_before", ())))

    def send(self, content: dict[str, Any], transaction: str) -> str:
        """For a day, the homeserver stores only the first event that the bot's token sends under this name."""
        return self.server.put(self.path.send[MESSAGE][transaction], content)["event_id"]

    def redact(self, id_: str) -> None:
        self.server.put(self.path.redact[id_][id_], {})
