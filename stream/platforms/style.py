"""Writing in a platform's markup, so that text from anywhere else stays text."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nativelike.model.results import Markup

_GAP = "\u200b"
"""Invisible, and stops a platform from seeing a mention or a link."""


def unlinked(text: str) -> str:
    return re.sub(r"(?<=@)|(?<=:)(?=//)|(?<=\bwww)(?=\.)|(?<=(?<![a-z])[ur])(?=/)", _GAP, text, flags=re.IGNORECASE)


def length(text: str) -> int:
    """Some platforms count UTF-16 units."""
    return len(text.encode("utf-16-le", "replace")) // 2


def shortened(label: str, most: int) -> str:
    """For a button or a menu, which has room for one short line."""
    kept = " ".join(label.split())[:most]
    while length(kept) >= most:
        kept = kept[:-1]
    return kept if kept == " ".join(label.split()) else kept + "…"


def entities(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def backslashed(text: str, marks: str) -> str:
    escaped = re.sub(f"[{re.escape(marks)}]", r"\\\g<0>", text)
    return re.sub(r"(?m)^( *)(?:(?=[-+])|(\d+)(?=\. ))", r"\1\2\\", escaped)


@dataclass(frozen=True, kw_only=True)
class Style:
    markup: Markup
    limit: int
    escape: Callable[[str], str]
    unescape: Callable[[str], str] = str
    """From a command's text as it arrives to what was typed."""
    line: str = "- **{}**: {}"
    footer: str
    opt_out: str
    buttons: bool = False
    """Whether a private answer can have them."""
    prefix: str = "/"
    """What a command begins with."""

    def compose(self, heading: str, lines: Sequence[tuple[str, str]] = (), footer: str = "") -> str:
        """A post, within the limit: the last lines go first, then the end of the heading. `footer` is not escaped."""
        rows = [self.line.format(*(self.escape(" ".join(x.split())) for x in line)) for line in lines]
        kept = len(rows)
        while True:
            more = [f"(and {len(rows) - kept} more)"] if kept < len(rows) else []
            text = "\n\n".join(filter(None, [self.escape(heading), "\n".join(rows[:kept]), *more, footer]))
            over = length(text) - self.limit
            if over <= 0:
                return text
            if kept:
                kept -= 1
            else:
                heading = heading[: -(over // 5 + 2)] + "…"
