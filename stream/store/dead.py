"""Dead letters: records that could not be read, comments that could not be scored, and results that were refused."""

import json
import re
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace

from nativelike.model.results import Markup
from nativelike.stream.parsing import Parser
from nativelike.stream.records import DEFAULT_COMMUNITY, Unreadable, community_name, digest
from nativelike.stream.store.connection import Connection
from nativelike.stream.store.events import Events, FlagEvent, Kind
from nativelike.stream.store.layout import parse
from nativelike.stream.store.queue import AMBIGUOUS, Outcome, Queue

MAX_RAW_CHARACTERS = 100_000
SCORING = "scoring"
"""The place of a comment that was read but could not be scored. Its text stays with the comment."""
OUTLET = "outlet "
"""With its name, the place of an event that an outlet refused."""
_VALUE = r"""["']\s*:\s*["']?([^"',{}\[\]\n]{1,512})"""
_OWN_ID = re.compile(
    rf"""["'](?!parent|link|thread|channel|author|user|subreddit|guild|team)\w{{0,30}}id{_VALUE}""", re.IGNORECASE
)
_COMMUNITY = re.compile(rf"""["'](?:community|subreddit){_VALUE}""", re.IGNORECASE)
_MOST_IDS = 8


@dataclass(frozen=True, slots=True)
class DeadLetter:
    key: str
    time: float
    place: str
    cause: str
    id: str | None
    raw: str
    community: str = ""
    """Empty if that is not known."""
    markup: str | None = None
    platform: str = "file"
    source_key: str | None = None
    """With `offset`, what a replay is filed under, so that a tombstone still finds it."""
    offset: int = 0

    @property
    def member(self) -> str:
        return f"{self.key} {self.community}"


def traceable(letter: DeadLetter) -> tuple[DeadLetter, list[str]]:
    """The letter as it may be kept, and the ids whose deletion must purge it.

    Text is kept only if a deletion could find it, or if it is a whole record with no id, which none could name.
    """
    ids = [letter.id] if letter.id else [found.strip() for found in _OWN_ID.findall(letter.raw)[:_MOST_IDS]]
    try:
        whole = isinstance(json.loads(letter.raw, strict=False), dict)
    except (ValueError, RecursionError):
        whole = False
    if not (whole and letter.community) and (named := _COMMUNITY.search(letter.raw)) and named[1] != "null":
        letter = replace(letter, community=community_name(named[1]))
    return replace(letter, raw=letter.raw[:MAX_RAW_CHARACTERS] if ids or whole else ""), ids


class DeadLetters:
    """Where a method takes `communities`, None means all, with the letters whose community is not known."""

    def __init__(self, connection: Connection, queue: Queue) -> None:
        self._connection, self._queue, self._index = connection, queue, connection.key("letters")
        self._add, self._requeue = connection.script("letter"), connection.script("requeue")

    def add(self, records: Sequence[Unreadable]) -> None:
        """Safe to repeat. A letter expires like any text, and goes at once if its comment is deleted."""
        for r in records:
            key, community = digest(json.dumps([r.place, r.id, r.raw, r.community])), community_name(r.community)
            letter = DeadLetter(key, time.time(), r.place, r.cause, r.id, r.raw, community, r.markup, r.platform)
            letter, ids = traceable(replace(letter, source_key=r.key, offset=r.offset))
            self._add([key, letter.community, letter.time, json.dumps(asdict(letter)), r.key or "", r.offset, *ids])

    def set_aside(self, outlet: str, refused: Sequence[tuple[FlagEvent, str]]) -> None:
        """Events with their causes. Word of a deletion is filed under no id, or that deletion would purge it."""
        for event, cause in refused:
            raw = json.dumps({"event": event.kind, "comment": event.id, "cursor": event.cursor})
            id_ = None if event.kind is Kind.DELETED else event.id
            self.add([Unreadable(OUTLET + outlet, cause, raw, id_, event.community, platform=event.platform)])

    def count(self, communities: Collection[str] | None = None) -> int:
        if communities is None:
            return int(self._connection.redis.zcount(self._index, self._oldest(), "+inf"))
        return len(self._keys(communities))

    def get(self, key: str) -> DeadLetter | None:
        return next(self._load([key]), None)

    def __iter__(self) -> Iterator[DeadLetter]:
        return self.of(None)

    def of(self, communities: Collection[str] | None) -> Iterator[DeadLetter]:
        """Newest first."""
        keys = self._keys(communities)
        for start in range(0, len(keys), 100):
            yield from self._load(keys[start : start + 100])

    def parser(self, letter: DeadLetter) -> Parser:
        """One with the defaults that the letter was read with."""
        markup = Markup(letter.markup) if letter.markup in tuple(Markup) else Markup.REDDIT
        return Parser(letter.platform, letter.community or DEFAULT_COMMUNITY, markup)

    def replay(
        self, letter: DeadLetter, parser: Parser | None = None, within: Collection[str] | None = None
    ) -> str | None:
        """Queue it again and drop the letter; or keep it, and return why. It may go only to a community `within`."""
        if letter.place == SCORING:
            self._requeue([letter.community, letter.id])
        elif re.fullmatch(rf"{OUTLET}\w+", letter.place) and letter.raw.startswith('{"event"'):
            if not Events(self._connection).offer(letter.place.removeprefix(OUTLET), json.loads(letter.raw)["cursor"]):
                return "its event has expired"
        else:
            record = (parser or self.parser(letter)).from_json(letter.raw, letter.place, letter.id)
            if isinstance(record, Unreadable):
                return record.cause if record.id or letter.raw.startswith("{") else letter.cause
            if within is not None and record.community not in within:
                return "it is another community's"
            if not record.deleted:
                record = replace(record, key=letter.source_key, offset=letter.offset)
            (receipt,) = self._queue.submit([replace(record, id=letter.id or record.id)], keep_both=True)
            if cause := {Outcome.FULL: "the queue is full", Outcome.AMBIGUOUS: AMBIGUOUS}.get(receipt.outcome):
                return cause
        self.discard(letter)
        return None

    def discard(self, letter: DeadLetter) -> None:
        batch = self._connection.batch().add("DEL", self._connection.key("letter", letter.key))
        batch.add("ZREM", self._index, letter.member).run()

    def _oldest(self) -> float:
        return time.time() - self._connection.retention_ms / 1000

    def _keys(self, communities: Collection[str] | None) -> list[str]:
        members = self._connection.redis.zrevrangebyscore(self._index, "+inf", self._oldest())
        pairs = (member.split(" ", 1) for member in members)
        return [key for key, community in pairs if communities is None or community in communities]

    def _load(self, keys: Sequence[str]) -> Iterator[DeadLetter]:
        for text in filter(None, self._connection.redis.mget([self._connection.key("letter", key) for key in keys])):
            with suppress(ValueError):
                yield parse(DeadLetter, text)
