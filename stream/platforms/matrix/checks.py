"""Whether the bot can read and post in each room, for `setup` and `doctor`. Only a member can tell, so it joins."""

from collections.abc import Sequence
from contextlib import closing
from urllib.parse import urlsplit

from nativelike.stream.platforms.destination import RefusedError
from nativelike.stream.platforms.matrix.client import Homeserver, plain_errors
from nativelike.stream.platforms.matrix.room import Room
from nativelike.stream.platforms.matrix.settings import MatrixSettings
from nativelike.stream.platforms.platform import Identity


def check(settings: MatrixSettings, rooms: Sequence[str] = ()) -> Identity:
    with closing(Homeserver(settings, attempts=2)) as server, plain_errors():
        user = server.user
        problems = tuple(f"room {name} {problem}" for name in rooms if (problem := _problem(server, name)))
    url = urlsplit(settings.need("matrix_homeserver"))
    is_exposed = url.scheme == "http" and url.hostname not in ("localhost", "127.0.0.1", "::1")
    warnings = ("matrix_token crosses the network unencrypted: use https in matrix_homeserver",) * is_exposed
    return Identity(user, user, problems=problems, warnings=warnings)


def _problem(server: Homeserver, name: str) -> str:
    try:
        room = Room.named(server, name)
    except RefusedError:
        return "does not exist: check its address"
    try:
        room.enter(name)
    except RefusedError as error:
        return f"cannot be joined ({error}): invite {server.user} to it"
    if room.is_encrypted:
        return "is encrypted, so the bot cannot read it: encryption cannot be turned off, so list another room"
    if room.state("m.room.create").get("type") == "m.space":
        return "is a space: list its rooms instead"
    if successor := room.state("m.room.tombstone").get("replacement_room"):
        return f"has been upgraded: list {successor!r} instead"
    return "" if room.may_speak(server.user) else f"does not let the bot post: raise the power level of {server.user}"
