"""How a comment is kept: one string, at `c:SLOT`. `record.lua` reads and writes the same fields.

The first community to use an id has that id as its slot, so that a bare id needs no index. Any other has
`\\nCOMMUNITY\\nID`, and is listed in `sharing:ID`.
"""

import json
from collections.abc import Sequence
from dataclasses import fields
from functools import cache
from typing import Any, NamedTuple, Self, TypeVar, cast

from pydantic import TypeAdapter

from nativelike.model import Flag
from nativelike.stream.records import Comment, normal

T = TypeVar("T")
SENSITIVE = "s"
_IN_HEADER = {"id", "community", "platform", "channel", "thread", "version", "key", "offset"}
_BODY = {field.name: field.default for field in fields(Comment) if field.name not in _IN_HEADER}
_FLAG = ("start", "end", "text", "form", "meaning", "score", "cd_score", "plain", "sense", "certainty", "tags")
_FLAG_EXTRAS = ("other_meaning", "features")
"""A flag is an array in this order. Add only at the end: a reader ignores what it does not know."""
_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def parse(kind: type[T], stored: str | dict[str, Any]) -> T:
    """A dataclass from JSON. Unknown fields are ignored, as a later release may add some. Raises ValueError."""
    data = json.loads(stored) if isinstance(stored, str) else stored
    return _adapter(cast(Any, kind)).validate_python(data)


class Record(NamedTuple):
    state: str
    """q for queued, d for done, x for dead or g for gone."""
    community: str
    version: str
    digest: str = ""
    entry: str = ""
    """In the queue. It holds the time of receipt."""
    marks: str = ""
    """Any of c for counted, f for flagged now, o for flagged ever, p for a placeholder, and s for sensitive."""
    attempts: str = ""
    twins: str = ""
    """The digests of other texts that came under its id."""
    line: str = ""
    """Where it stands in the listing."""
    about: str = ""
    """Its platform, channel and thread, as the inside of a JSON array."""
    model: str = ""
    flags: str = ""
    body: str = ""
    """The comment's other fields, as JSON."""

    @classmethod
    def split(cls, text: str | None) -> Self | None:
        parts = text.split("\t") if text else []
        return cls(*parts[: len(cls._fields)]) if len(parts) >= len(cls._fields) else None

    def comment(self, id_: str) -> Comment:
        """Raises ValueError if this release cannot read it."""
        place = dict(zip(("platform", "channel", "thread"), json.loads(f"[{self.about}]"), strict=False))
        header = {"id": id_, "community": self.community, "version": self.version}
        return parse(Comment, {**json.loads(self.body), **place, **header})

    def flags_in(self, text: str) -> tuple[Flag, ...]:
        flags = (dict(zip(_FLAG + _FLAG_EXTRAS, row, strict=False)) for row in json.loads(self.flags or "[]"))
        return tuple(parse(Flag, flag | {"text": flag["text"] or text[flag["start"] : flag["end"]]}) for flag in flags)


def shared_slot(community: str, id_: str) -> str:
    return f"\n{community}\n{id_}"


def id_in(slot: str) -> str:
    return slot.split("\n", 2)[-1] if slot.startswith("\n") else slot


def version_text(version: float) -> str:
    return repr(float(version)).removesuffix(".0")


def about(comment: Comment) -> str:
    return _compact([comment.platform, comment.channel, comment.thread])[1:-1]


def body(comment: Comment, *, text: bool = True) -> str:
    """Without `text`, only what a public result shows."""
    names = _BODY if text else ("link",)
    return _compact({name: value for name in names if (value := getattr(comment, name)) != _BODY[name]})


def flag_rows(flags: Sequence[Flag], text: str) -> str:
    rows = []
    for flag in flags:
        row = [getattr(flag, name) for name in _FLAG]
        row[2] = "" if flag.text == text[flag.start : flag.end] else flag.text
        rows.append(row + ([flag.other_meaning, dict(flag.features)] if flag.other_meaning or flag.features else []))
    return _compact(rows) if rows else ""


def listing(flags: Sequence[Flag]) -> tuple[str, int]:
    """The words by which a comment can be found, and its best score as a percentage."""
    words = dict.fromkeys(normal(wording) for flag in flags for wording in (flag.expression, flag.text))
    return "|".join(words), round(100 * max((flag.score for flag in flags), default=0))
