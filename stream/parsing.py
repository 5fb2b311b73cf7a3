"""From a JSON object or a CSV row to a Comment. Understands the fields of a Reddit dump."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from nativelike.model import MAX_CHARACTERS
from nativelike.model.results import Markup
from nativelike.stream.records import DEFAULT_COMMUNITY, FINAL, Comment, Unreadable, digest

MAX_NAME_CHARACTERS = 512
FIELD_NAMES = {
    "id": ("id",),
    "text": ("text", "body", "selftext"),
    "title": ("title",),
    "community": ("community",),
    "subreddit": ("subreddit",),
    "markup": ("markup",),
    "channel": ("channel",),
    "thread": ("thread", "link_id"),
    "parent": ("parent", "parent_id"),
    "link": ("link", "permalink"),
    "author": ("author",),
    "is_bot": ("is_bot",),
    "flair": ("flair", "link_flair_text"),
    "created": ("created", "created_utc"),
    "version": ("version", "edited"),
    "deleted": ("deleted",),
}
OTHER_TEXT_NAMES = ("comment", "content", "message", "comment_text", "comment_body", "message_text", "full_text")
"""One of these is the text of a record that has none of the usual names."""
MAX_DEPTH = 100
TOO_DEEP = f"the JSON is nested more than {MAX_DEPTH} deep"
_PROSE = re.compile(r"[^\W\d]{2}\W? [^\W\d]+\W? [^\W\d]")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Parser:
    """Bad input never raises: it comes back as an Unreadable."""

    platform: str = "file"
    community: str = DEFAULT_COMMUNITY
    markup: Markup = Markup.REDDIT
    fields: Mapping[str, str] | None = None
    """Other names for the keys of FIELD_NAMES. A dotted name reaches into nested objects."""

    def names(self, field: str) -> tuple[str, ...]:
        return (self.fields[field],) if self.fields and field in self.fields else FIELD_NAMES[field]

    @property
    def other_text_names(self) -> tuple[str, ...]:
        return () if self.fields and "text" in self.fields else OTHER_TEXT_NAMES

    @property
    def known_names(self) -> set[str]:
        return {name.lower() for field in FIELD_NAMES for name in self.names(field)}

    def field(self, data: Mapping[str, Any], field: str) -> Any:
        return self._find(_lowered(data), field)

    def has_text(self, data: Mapping[str, Any]) -> bool:
        return self.field(data, "text") is not None or bool(self._other_texts(_lowered(data)))

    def is_record(self, data: Mapping[str, Any]) -> bool:
        """As against an object that wraps records, which may have a title or a message of its own."""
        if self.field(data, "text") is not None:
            return True
        return self.field(data, "id") is not None and bool(self.has_text(data) or self.field(data, "title"))

    def text_candidates(self, data: Mapping[str, Any]) -> list[str]:
        """The fields that could be the text of a record that has none of the usual names."""
        data = _lowered(data)
        if named := self._other_texts(data):
            return named
        if self._find(data, "subreddit"):
            return []
        known = self.known_names
        titles = [name.lower() for name in self.names("title") if data.get(name.lower())]
        return titles + [k for k, v in data.items() if k not in known and isinstance(v, str) and _PROSE.search(v[:500])]

    def _other_texts(self, data: Mapping[str, Any]) -> list[str]:
        return [name for name in self.other_text_names if isinstance(data.get(name), str)]

    def from_json(self, raw: str, place: str, default_id: str | None = None) -> Comment | Unreadable:
        try:
            data = json.loads(raw, strict=False)
        except json.JSONDecodeError as error:
            return self.unreadable(
                place, f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})", raw
            )
        except (RecursionError, ValueError):
            return self.unreadable(place, "the JSON is nested too deeply or holds too long a number", raw)
        return self.from_object(data, place, default_id)

    def from_object(self, data: Any, place: str, default_id: str | None = None) -> Comment | Unreadable:
        """A record with no id gets `default_id`, or else one made from its place and its text."""
        if is_too_deep(data):
            return self.unreadable(place, TOO_DEEP)
        if not isinstance(data, dict):
            return self.unreadable(place, "not a JSON object", json.dumps(data))
        lowered = _lowered(data)
        found = {field: self._find(lowered, field) for field in FIELD_NAMES}
        id_ = community = None
        try:
            id_ = _name(found, "id") or default_id
            community = _name(found, "community") or _name(found, "subreddit")
            if found["text"] is None and not _truth(found["deleted"]):
                found["text"] = self._other_text(lowered, titled=bool(found["title"]))
            return self._comment(found, id_, community or self._chosen, place)
        except ValueError as error:
            return self.unreadable(place, str(error), json.dumps(data), id_, community)

    def unreadable(
        self, place: str, cause: str, raw: str = "", id_: str | None = None, community: str | None = None
    ) -> Unreadable:
        """With what a later replay needs in order to read it as this parser would have."""
        return Unreadable(place, cause, raw, id_, community or self._chosen, self.markup, self.platform)

    @property
    def _chosen(self) -> str:
        """Empty if nobody chose a community, so that a deletion looks for its comment in all."""
        return "" if self.community == DEFAULT_COMMUNITY else self.community

    def _other_text(self, data: dict[str, Any], *, titled: bool) -> str | None:
        candidates = self.text_candidates(data)
        if len(candidates) > 1:
            raise ValueError(choose_among(candidates))
        if candidates and candidates[0] in self.other_text_names:
            return str(data[candidates[0]])
        if candidates and not titled:
            raise ValueError(f'no "{self.names("text")[0]}" field; {choose_among(candidates)}')
        return None

    def _find(self, data: dict[str, Any], field: str) -> Any:
        blank = None
        for name in self.names(field):
            value = data.get(name.lower())
            if value is None and "." in name:
                first, *rest = name.split(".")
                value = data.get(first.lower())
                for step in rest:
                    value = value.get(step) if isinstance(value, dict) else None
            if value == "":
                blank = value
            elif value is not None:
                return value
        return blank

    def _comment(self, found: dict[str, Any], id_: str | None, community: str, place: str) -> Comment:
        version = _moment(found["version"]) or 0
        if _truth(found["deleted"]):
            if id_ is None:
                raise ValueError("a deletion needs an id")
            return Comment(id_, community=community, platform=self.platform, version=version, deleted=True)
        text = self._text(found)
        if placeholder := found["text"] in ("[deleted]", "[removed]"):
            # A dump's placeholder still gets a result. Only what its author deleted can never come back.
            text, version = "" if text == found["text"] else text, FINAL if found["text"] == "[deleted]" else version
        markup = (_name(found, "markup") or self.markup).lower()
        if markup not in tuple(Markup):
            raise ValueError(f'"markup" must be one of {", ".join(Markup)}')
        link = found["link"] if isinstance(found["link"], str) else ""
        link = f"https://www.reddit.com{link}" if link.startswith("/r/") else link
        return Comment(
            id=id_ or f"{place.rpartition('/')[2][-200:]}:{digest(text)[:8]}",
            text=text,
            community=community,
            platform=self.platform,
            markup=Markup(markup),
            channel=_label(found["channel"]),
            thread=_label(found["thread"]),
            parent=_label(found["parent"]),
            link=_label(link) if link.startswith(("https://", "http://")) else None,
            author=_label(found["author"]),
            is_bot=_truth(found["is_bot"]) or found["author"] == "AutoModerator",
            flair=_label(found["flair"]),
            created=_moment(found["created"]),
            version=version,
            placeholder=placeholder,
        )

    def _text(self, found: dict[str, Any]) -> str:
        text, title = found["text"], found["title"]
        if text is None and not (title and isinstance(title, str)):
            raise ValueError("no " + " or ".join(f'"{name}"' for name in self.names("text")[:2]) + " field")
        if not isinstance(text, str | None):
            raise ValueError("the text is not a string")
        # A title beside a parent belongs to the thread, not to this comment.
        if title and isinstance(title, str) and not found["parent"] and (found["subreddit"] or not text):
            text = title if text in (None, "", "[deleted]", "[removed]") else f"{title}\n\n{text}"
        text = text or ""
        if len(text) > MAX_CHARACTERS:
            raise ValueError(f"the text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
        return _LONE_SURROGATE.sub("\ufffd", text)


def choose_among(candidates: Sequence[str]) -> str:
    names = " or ".join(json.dumps(name[:40]) for name in candidates[:8])
    return f"the text could be {names}; choose with --field text=NAME"


def is_too_deep(data: Any) -> bool:
    """Deep JSON that could just be read overflows the stack when it is written again."""
    level = [data] if isinstance(data, dict | list) else []
    for _ in range(MAX_DEPTH):
        parts = (part for whole in level for part in (whole.values() if isinstance(whole, dict) else whole))
        if not (level := [part for part in parts if type(part) in (dict, list)]):
            return False
    return True


def _lowered(data: Mapping[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in data.items()}


def _name(found: dict[str, Any], field: str) -> str | None:
    value = found[field]
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(f'"{field}" must be a string or a number')
    name = str(value).strip()
    if len(name) > MAX_NAME_CHARACTERS or not name.isprintable():
        raise ValueError(f'"{field}" must be at most {MAX_NAME_CHARACTERS} printable characters')
    return name or None


def _label(value: Any) -> str | None:
    """Context of an unexpected shape is not worth losing the comment for."""
    if not isinstance(value, str | int):
        return None
    return _LONE_SURROGATE.sub("\ufffd", str(value))[:2000] or None


def _truth(value: Any) -> bool:
    return str(value).strip().lower() in ("true", "1", "yes")


def _moment(value: Any) -> float | None:
    """A number or an ISO 8601 time. Old Reddit dumps say only `"edited": true`, which counts as 1."""
    if value is None:
        return None
    with suppress(TypeError, ValueError, OverflowError):
        return number if math.isfinite(number := float(value)) else None
    with suppress(TypeError, ValueError):
        moment = datetime.fromisoformat(value)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return 1 if _truth(value) else None
