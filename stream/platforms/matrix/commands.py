"""What the bot does when it is asked or invited.

Only members of the rooms that it reads are heard. In any other room it obeys commands, and reads nothing else.
"""

import time
from collections.abc import Mapping
from dataclasses import replace

from mautrix.api import Path

from nativelike.stream.platforms.commands import SUBCOMMANDS, Caller, Page, Responder
from nativelike.stream.platforms.matrix.client import Homeserver
from nativelike.stream.platforms.matrix.direct import DirectRooms
from nativelike.stream.platforms.matrix.errands import Errand
from nativelike.stream.platforms.matrix.events import EDIT, REACTION, THREAD, Event, community, link, written
from nativelike.stream.platforms.matrix.room import Room
from nativelike.stream.platforms.matrix.settings import MatrixSettings
from nativelike.stream.platforms.style import entities, shortened, unlinked
from nativelike.stream.records import digest

ENCRYPTED = (
    "This room is encrypted, so I cannot read it."
    " Type !nativelike in an unencrypted room that I read, and I will open a direct chat in which I can."
)
LATE_SECONDS = 3600
"""After an outage, an older command is dropped, unless it is an opt-out or takes one back."""
_TOLD = "nativelike.encryption_notice"


class Commands:
    """Safe to share between threads."""

    def __init__(
        self, settings: MatrixSettings, server: Homeserver, listed: Mapping[str, str], responder: Responder
    ) -> None:
        """`listed` has the rooms that are read: the name in the settings, by id."""
        self._level, self._server, self._listed = settings.matrix_moderator_level, server, listed
        self._responder, self._direct = responder, DirectRooms(server)

    def do(self, errand: Errand) -> None:
        """Safe to repeat: each message is named after its cause, and the homeserver stores a name once."""
        room = Room(self._server, errand.room)
        if errand.event:
            if event := room.event(errand.event):
                self._obey(room, event)
        elif not errand.inviter or room.id in self._listed or self._may_invite(errand):
            room.enter(self._listed.get(room.id))
            told = Path.v3.user[self._server.user].rooms[room.id].account_data[_TOLD]
            if room.is_encrypted and not self._server.find(told):
                room.send(written(ENCRYPTED), _TOLD + digest(room.id))
                self._server.put(told, {"sent": True})

    def _may_invite(self, errand: Errand) -> bool:
        """A reader may start a direct chat, and a moderator may bring the bot to a room for its reports."""
        rooms = self._rooms_of(errand.inviter)
        return any(errand.is_direct or room.power(errand.inviter) >= self._level for room in rooms)

    def _rooms_of(self, user: str, only: str | None = None) -> list[Room]:
        rooms = (Room(self._server, id_) for id_ in self._listed if only in (None, id_))
        return [room for room in rooms if room.membership(user) == "join" == room.membership(self._server.user)]

    def _obey(self, room: Room, event: Event) -> None:
        if not (command := event.command):
            return
        (name, text), is_read = command, room.id in self._listed
        if time.time() - event.time > LATE_SECONDS and name not in ("optout", "optin"):
            return
        homes = self._rooms_of(event.sender, room.id if is_read else None)
        callers = [self._caller(home, room, event) for home in homes]
        if not callers:
            # Whoever opts out and leaves at once has still opted out.
            if is_read and name == "optout":
                self._responder.handle(name, self._caller(room, room, event))
            return
        if name in SUBCOMMANDS and SUBCOMMANDS[name].moderators_only:
            moderated = [(home, caller) for home, caller in zip(homes, callers, strict=True) if caller.is_moderator()]
            pages = []
            for home, caller in moderated:
                title = entities(unlinked(shortened(home.title, 100)))
                pages += _headed(f"<b>{title}</b>", self._responder.handle(name, caller, text))
            pages = pages or self._responder.handle(name, callers[0], text)
        else:
            caller = next(filter(self._responder.is_answering, callers), callers[0])
            is_about_another = name == "explain" and not text
            pages = (
                self._explain(room, event, caller) if is_about_another else self._responder.handle(name, caller, text)
            )
        if pages:
            is_private = not is_read and self._direct.is_private(room, event.sender)
            private = room if is_private else self._direct.of(event.sender)
            for number, page in enumerate(pages):
                # Unlike a notice, this tells the reader's app that the answer has come.
                private.send(written(page.text, "m.text"), digest(f"{event.id} {number}"))

    def _caller(self, home: Room, room: Room, event: Event) -> Caller:
        is_moderator = home.power(event.sender) >= self._level
        return Caller(community(home.id), event.sender, room.id, lambda: is_moderator, event.target(THREAD))

    def _explain(self, room: Room, event: Event, caller: Caller) -> list[Page]:
        """People also react with a question mark to each other, so a reaction that cannot be answered gets no word."""
        is_reaction = event.type == REACTION
        if is_reaction and not self._responder.is_answering(caller):
            return []
        subject = self._subject(room, event)
        if subject is None or subject.sender == self._server.user or not room.may_see(event.sender, subject.id):
            return [] if is_reaction else self._responder.handle("explain", caller)
        text, markup = subject.text
        if is_reaction and not text:
            return []
        source = entities(link(room.id, subject.id, self._server.user))
        return _headed(f'<a href="{source}">{source}</a>', self._responder.handle("explain", caller, text, markup))

    def _subject(self, room: Room, event: Event) -> Event | None:
        """What was reacted or replied to, or else the latest earlier message that is neither the bot's nor to it."""
        thread = event.target(THREAD)
        if not (id_ := event.target("m.annotation") or event.replies_to):
            above = (e for e in room.before(event.id) if e.is_message and e.body and e.target(THREAD) == thread)
            id_ = next((e.id for e in above if e.sender != self._server.user and not e.command), thread)
        # A client that shows edits as messages lets its user point at one.
        found = room.event(id_) if id_ else None
        return room.message(found.target(EDIT) or found.id) if found else None


def _headed(heading: str, pages: list[Page]) -> list[Page]:
    """An answer arrives away from its question, so it says what it is about."""
    return [replace(pages[0], text=f"{heading}\n{pages[0].text}"), *pages[1:]]
