"""Matrix's events as comments and commands, and the bot's words as an event's content.

A homeserver does not check what is in `content`, so nothing here trusts its shape.
"""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import quote

from nativelike.model.results import Markup
from nativelike.stream.records import Comment

MESSAGE, REACTION, REDACTION, ENCRYPTION = "m.room.message", "m.reaction", "m.room.redaction", "m.room.encryption"
EDIT, THREAD = "m.replace", "m.thread"
EVENT_ID = r"\$[A-Za-z0-9_+/=:.-]{1,254}"
TYPED = Markup.DISCORD
"""An unformatted body is chat Markdown, in which `>` quotes a line and backticks hold code."""
QUESTION_MARKS = ("❓", "❔")

_HTML = "org.matrix.custom.html"
_REPLY_FALLBACK = re.compile(r"\A> (?:\* )?<@[^\n]*(?:\n>[^\n]*)*\n*")
_COMMAND = re.compile(r"!(?:nativelike(?:\s+!?(\w+))?|(explain|define|check))[:,.?]?(?:\s+(.*))?", re.I | re.DOTALL)
_ABOVE = re.compile(r"(?:this|that|it|(?:the )?above)?[ ,]*(?:please)?[.!?]*", re.IGNORECASE)


def comment_id(event: str) -> str:
    return f"matrix:{event}"


def community(room: str) -> str:
    return f"matrix:{room}"


def link(room: str, event: str, user: str) -> str:
    """The user's server is one through which the room can be reached."""
    return f"https://matrix.to/#/{quote(room, '!:')}/{quote(event, '$:')}?via={quote(user.partition(':')[2])}"


def written(text: str, kind: str = "m.notice") -> dict[str, Any]:
    """From text in the platform's Style. The empty `m.mentions` stops any word in it from notifying anyone."""
    body = html.unescape(re.sub(r"<[^<>]*>", "", text))
    formatted = text.replace("\n  ", "\n\u2003").replace("\n", "<br>")
    return {"msgtype": kind, "body": body, "format": _HTML, "formatted_body": formatted, "m.mentions": {}}


def _at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def _text(value: Any, *path: str) -> str:
    return found if isinstance(found := _at(value, *path), str) else ""


def _id(value: Any, *path: str) -> str | None:
    return found if re.fullmatch(EVENT_ID, found := _text(value, *path)) else None


@dataclass(frozen=True, slots=True)
class Event:
    id: str
    type: str
    sender: str
    time: float
    content: Mapping[str, Any]
    """Empty once a message is redacted."""
    redacts: str | None = None

    @classmethod
    def of(cls, data: Mapping[str, Any]) -> Self:
        content, time = data.get("content") or {}, data["origin_server_ts"] / 1000
        # Up to room version 10 the server checks only the outer `redacts`, and later it copies the inner one there.
        redacts = (_id(data, "redacts") or _id(content, "redacts")) if data["type"] == REDACTION else None
        return cls(data["event_id"], data["type"], data["sender"], time, content, redacts)

    def target(self, relation: str) -> str | None:
        """The event to which it has this relation."""
        relates = self.content.get("m.relates_to")
        return _id(relates, "event_id") if _text(relates, "rel_type") == relation else None

    @property
    def replies_to(self) -> str | None:
        """A thread's message may name the one before it, only for the sake of clients that show no threads."""
        relates = self.content.get("m.relates_to")
        return None if _at(relates, "is_falling_back") else _id(relates, "m.in_reply_to", "event_id")

    @property
    def is_message(self) -> bool:
        """As opposed to an edit of one, or what a redaction has left."""
        return self.type == MESSAGE and bool(self.content) and not self.target(EDIT)

    @property
    def is_bot(self) -> bool:
        return self.content.get("msgtype") == "m.notice"

    @property
    def body(self) -> str:
        """What was typed, without an older client's copy of the message replied to. A file's name is no text."""
        body, kind = _text(self.content, "body"), self.content.get("msgtype")
        is_caption = _text(self.content, "filename") not in ("", body)
        return _REPLY_FALLBACK.sub("", body) if kind in ("m.text", "m.emote", "m.notice") or is_caption else ""

    @property
    def text(self) -> tuple[str, Markup]:
        """The formatted body is preferred, as only it tells mentions and spoilers from the writer's words."""
        formatted = _text(self.content, "formatted_body").rpartition("</mx-reply>")[2]
        is_formatted = self.body and formatted and self.content.get("format") == _HTML
        return (formatted, Markup.HTML) if is_formatted else (self.body, TYPED)

    @property
    def command(self) -> tuple[str, str] | None:
        """Its name and text, if this asks the bot for something. An `explain` with no text is about another event."""
        if self.type == REACTION:
            key = _text(self.content, "m.relates_to", "key").rstrip("\ufe0f")
            return ("explain", "") if key in QUESTION_MARKS and self.target("m.annotation") else None
        if not self.is_message or self.is_bot or not (found := _COMMAND.fullmatch(self.body.strip())):
            return None
        name, text = (found[1] or found[2] or "help").lower(), found[3] or ""
        return name, "" if name == "explain" and _ABOVE.fullmatch(text) else text

    def comment(self, room: str, bot: str, version: float = 0) -> Comment:
        """What a reader asked about in private must not be explained in public too, so a command has no text."""
        text, markup = ("", TYPED) if self.command else self.text
        return Comment(
            id=comment_id(self.id),
            text=text,
            community=community(room),
            platform="matrix",
            markup=markup,
            channel=room,
            thread=self.target(THREAD),
            parent=self.replies_to or self.target(THREAD),
            link=link(room, self.id, bot),
            author=self.sender,
            is_bot=self.is_bot,
            created=self.time,
            version=version,
        )
