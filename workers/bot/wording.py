"""Everything that the bot writes, in each platform's markup. Text from anywhere else passes through `escape`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nativelike.stream.posts import NOTICES, Line, Post

HEADING = "Expressions used here, in plain words:"
NOTHING_HARD = "I found no hard expressions in it."
NOT_KNOWN = "I do not know that expression yet. I have asked the moderators to add it."
NO_ENTRY = "I have no entry for that expression."

_GAP = "\u200b"
"""Invisible, and stops a platform from seeing a mention or a link."""


def _unlinked(text: str) -> str:
    return re.sub(r"(?<=@)|(?<=:)(?=//)|(?<=\bwww)(?=\.)|(?<=(?<![a-z])[ur])(?=/)", _GAP, text, flags=re.IGNORECASE)


def _entities(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _backslashed(text: str, marks: str) -> str:
    escaped = re.sub(f"[{re.escape(marks)}]", r"\\\g<0>", text)
    return re.sub(r"(?m)^( *)(?:(?=[-+])|(\d+)(?=\. ))", r"\1\2\\", escaped)


@dataclass(frozen=True)
class Style:
    limit: int
    escape: Callable[[str], str]
    line: str
    footer: str
    opt_out: str


STYLES = {
    "reddit": Style(
        10_000,
        lambda text: _entities(_backslashed(_unlinked(text), "\\`*_[]#|^~")),
        "- **{}**: {}",
        "---\n{}",
        "Write `{keyword} optout` and I will leave your comments alone.",
    ),
    "discord": Style(
        2000,
        lambda text: _backslashed(_unlinked(text), "\\`*_[]#|~<>"),
        "- **{}**: {}",
        "-# {}",
        "Use `/nativelike optout` and I will leave your messages alone.",
    ),
    # Slack has no escape for its formatting marks, so these messages are sent with formatting off.
    "slack": Style(
        3000,
        lambda text: _entities(_unlinked(text)),
        "• {}: {}",
        "{}",
        "Use /nativelike optout and I will leave your messages alone.",
    ),
}


def compose(platform: str, heading: str, lines: Sequence[Line] = (), footer: str = "") -> str:
    """Within the platform's limit: the last lines go first, then the end of the heading. `footer` is not escaped."""
    style = STYLES[platform]
    rows = [style.line.format(*(style.escape(" ".join(x.split())) for x in (n.expression, n.meaning))) for n in lines]
    kept = len(rows)
    while True:
        more = [f"(and {len(rows) - kept} more)"] if kept < len(rows) else []
        text = "\n\n".join(filter(None, [style.escape(heading), "\n".join(rows[:kept]), *more, footer]))
        # Discord counts UTF-16 units.
        over = len(text.encode("utf-16-le", "replace")) // 2 - style.limit
        if over <= 0:
            return text
        if kept:
            kept -= 1
        else:
            heading = heading[: -(over // 5 + 2)] + "…"


def render(post: Post, lines: Sequence[Line], keyword: str) -> str:
    style = STYLES[post.platform]
    public = post.kind not in NOTICES
    about = f"I am a bot, and can be wrong. {style.opt_out.format(keyword=keyword)} " if public else ""
    return compose(post.platform, post.heading or HEADING, lines, style.footer.format(f"{about}Ref {post.id}"))
