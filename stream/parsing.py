"""From a JSON object or a CSV row to a Comment. Understands the fields of a Reddit dump."""

import json
import math
import re
from collections.abc import Mapping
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

    def from_json(self, raw: str, place: str, default_id: str | None = None) -> Comment | Unreadable:
        try:
            data = json.loads(raw, strict=False)
        except json.JSONDecodeError as error:
            return Unreadable(place, f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})", raw)
        except (RecursionError, ValueError):
            return Unreadable(place, "the JSON is nested too deeply or holds too long a number", raw)
        return self.from_object(data, place, default_id)

    def from_object(self, data: Any, place: str, default_id: str | None = None) -> Comment | Unreadable:
        """A record with no id gets `default_id`, or else one made from its place and its text."""
        if not isinstance(data, dict):
            return Unreadable(place, "not a JSON object", json.dumps(data))
        lowered = {key.strip().lower(): value for key, value in data.items()}
        found = {field: self._find(lowered, field) for field in FIELD_NAMES}
        id_ = None
        try:
            id_ = _name(found, "id") or default_id
            return self._comment(found, id_, place)
        except ValueError as error:
            return Unreadable(place, str(error), json.dumps(data), id_)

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

    def _comment(self, found: dict[str, Any], id_: str | None, place: str) -> Comment:
        subreddit = (_name(found, "subreddit") or "").lower()
        community = _name(found, "community") or subreddit or self.community
        version = _moment(found["version"]) or 0
        if _truth(found["deleted"]):
            if id_ is None:
                raise ValueError("a deletion needs an id")
            return Comment(id_, community=community, platform=self.platform, version=version, deleted=True)
        text = self._text(found)
        if text in ("[deleted]", "[removed]"):
            # A dump's placeholder still gets a result, and displaces any text stored under its id.
            text, version = "", FINAL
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
