"""Direct messages, which stand in for the private answers that Matrix lacks."""

from threading import Lock

from mautrix.api import Path, PathBuilder

from nativelike.stream.platforms.matrix.client import Homeserver
from nativelike.stream.platforms.matrix.room import MEMBER, Room

# Only the bot can bring anyone else in, or turn encryption on.
_NEW_ROOM = {"preset": "private_chat", "is_direct": True, "power_level_content_override": {"invite": 100}}


class DirectRooms:
    """Safe to share between threads, if each reader is served by one at a time."""

    def __init__(self, server: Homeserver) -> None:
        self._server, self._writing = server, Lock()

    def is_private(self, room: Room, reader: str) -> bool:
        return room.members() == dict.fromkeys((self._server.user, reader), "join")

    def of(self, reader: str) -> Room:
        """The bot makes it, as one that a reader starts is usually encrypted. A reader who left is invited again."""
        bot = self._server.user
        for room in (Room(self._server, id_) for id_ in reversed(self._server.find(self._list).get(reader, []))):
            if room.membership(bot) == "join" and (members := room.members()).keys() <= {bot, reader}:
                break
        else:
            # The invitation comes last, so that a request which is cut short or repeated never shows a second room.
            room, members = Room(self._server, self._server.post(Path.v3.createRoom, _NEW_ROOM)["room_id"]), {}
            with self._writing:
                self._server.put(self._list, self._server.find(self._list) | {reader: [room.id]})
        if reader not in members:
            self._server.put(room.path.state[MEMBER][reader], {"membership": "invite", "is_direct": True})
        return room

    @property
    def _list(self) -> PathBuilder:
        return Path.v3.user[self._server.user].account_data["m.direct"]
