"""A Slack workspace's export: a folder for each channel, with a file for each day, zipped or unpacked."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from nativelike.model import NativelikeError
from nativelike.stream.parsing import Parser
from nativelike.stream.platforms.files.exports import SlackPlace
from nativelike.stream.platforms.files.formats import Records, read_json
from nativelike.stream.platforms.files.json_values import Long, read_values
from nativelike.stream.platforms.files.lines import read_pieces
from nativelike.stream.records import Unreadable

_DAY = re.compile(r"(?!__MACOSX/)(?:(.*)/)?([^/]+)/\d{4}-\d\d-\d\d\.json")
_MEMBERS_ASKED = 1000


class _Workspace:
    """What the files at the top of an export say. They only add ids, so a missing or damaged one costs no message."""

    def __init__(self, top: Path | zipfile.Path) -> None:
        channels = chain.from_iterable(_objects(top / name) for name in ("channels.json", "groups.json", "mpims.json"))
        self._ids = {str(channel.get("name")): channel.get("id") for channel in channels}
        # A message names its writer's team, which in a shared channel is another organisation's.
        members = islice(_objects(top / "users.json"), _MEMBERS_ASKED)
        teams = Counter(str(member["team_id"]) for member in members if member.get("team_id"))
        self._team = max(teams, key=teams.__getitem__, default=None)

    def place(self, folder: str) -> SlackPlace:
        return SlackPlace(self._ids.get(folder) or folder, self._team)


def place_of(path: str) -> SlackPlace:
    """Of a day's file that has been unpacked."""
    if path == "-":
        return SlackPlace("stdin")
    folder = Path(path).resolve().parent
    return _Workspace(folder.parent).place(folder.name)


def read_zip(path: str, parser: Parser, encoding: str) -> Records:
    try:
        archive = zipfile.ZipFile(path)
    except (OSError, zipfile.BadZipFile) as error:
        raise NativelikeError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from None
    with archive:
        days = [day for name in sorted(archive.namelist()) if (day := _DAY.fullmatch(name))]
        if not days:
            raise NativelikeError(f"{path}: not a Slack export, which has CHANNEL/DATE.json; unpack any other zip file")
        tops = {top: _Workspace(zipfile.Path(archive, f"{top}/" if top else "")) for top in {day[1] for day in days}}
        for day in days:
            file = zipfile.Path(archive, day[0])
            try:
                pieces = read_pieces(file, encoding)
                yield from read_json(pieces, str(file), parser, partial(tops[day[1]].place, day[2]))
            except NativelikeError as error:
                yield Unreadable(str(file), str(error).removeprefix(f"{file}: "))


def _objects(file: Path | zipfile.Path) -> Iterator[dict[str, Any]]:
    with suppress(NativelikeError):
        for value in read_values(read_pieces(str(file) if isinstance(file, Path) else file), str(file)):
            items = value.parts if isinstance(value, Long) else value if isinstance(value, list) else ()
            yield from (item for item in items if isinstance(item, dict))
