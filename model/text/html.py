"""The text that a piece of HTML shows.

Tags are matched here because `html.parser` takes quadratic time over unclosed ones. As in a browser, an unclosed tag
or comment runs to the end.
"""

import re
from collections.abc import Iterator

from nativelike.model.text.prose import BARRIER, BREAK, EMOJI

_PART = re.compile(
    r"<!--.*?(?:-->|\Z)|<[!?][^>]*+>?"
    r"|<(?P<closing>/?)(?P<name>[a-z][^\s/>]*+)(?P<attributes>(?:=\s*+(?:\"[^\"]*+\"?|'[^']*+'?)|[^>])*+)>?"
    r"|(?P<space>[\r\n]\s*+)",
    re.DOTALL,
)
_RAW = {name: re.compile(rf"</{name}\b") for name in ("script", "style", "textarea", "title")}
"""Elements whose content holds no tags, and how each ends."""
_HIDDEN = frozenset([*_RAW, *"blockquote code pre kbd samp tt template svg math mx-reply".split()])
_HIDING = re.compile(r"data-mx-spoiler|class\s*=\s*[^=]{0,200}?\b(?:spoiler|mention)\b|https://matrix\.to/#/")
_BLOCKS = frozenset(
    """address article aside blockquote body caption dd details div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6
    header hr li main mx-reply nav ol option p pre section summary table td th tr ul""".split()
)
_EMPTY = {"br": "\n", "img": f" {EMOJI} ", "hr": BREAK, "input": " ", "wbr": ""}


def html_edits(text: str) -> Iterator[tuple[int, int, str]]:
    """Edits to lower-case HTML that drop its tags, and hide its quotes, code, scripts, mentions and spoilers."""
    at = 0
    while part := _PART.search(text, at):
        name, at = part["name"], part.end()
        edge = BREAK if name in _BLOCKS else ""
        if not name:
            yield part.start(), at, " " if part["space"] else ""
        elif name in _EMPTY:
            yield part.start(), at, _EMPTY[name]
        elif not part["closing"] and (name in _HIDDEN or _HIDING.search(part["attributes"])):
            at = _end_of(name, text, at)
            yield part.start(), at, edge + BARRIER + edge
        else:
            yield part.start(), at, edge


def _end_of(name: str, text: str, at: int) -> int:
    """Where the element whose opening tag ends at `at` is closed."""
    if name in _RAW:
        at = closing.start() if (closing := _RAW[name].search(text, at)) else len(text)
    depth = 1
    for part in _PART.finditer(text, at):
        if part["name"] == name and not (depth := depth + (-1 if part["closing"] else 1)):
            return part.end()
    return len(text)
