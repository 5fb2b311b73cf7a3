"""Reddit, Discord and Slack markup to plain, lower-case prose, without quotes, code, URLs or spoilers.

markdown-it finds Reddit's blocks. Its inline tokens carry no offsets, so inline markup is matched here. Every
pattern runs in about linear time, whatever the text.
"""

import html
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from nativelike.model.results import Markup
from nativelike.model.text.folding import APOSTROPHES
from nativelike.model.text.prose import BARRIER, Prose

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

BREAK = "\n\n"

# Reddit's API and its dumps escape bodies, some of them twice.
_ENTITY = re.compile(r"&(?:amp;){0,2}(#\d{1,7};|#x[0-9a-f]{1,6};|[a-z]{2,8}\d{0,2};)")
_ODD = re.compile(rf"\r\n?|[{APOSTROPHES}“”„‐‑…\0\xa0\xad\u200b\u200c\u2060\ufeff\ufe0f\ud800-\udfff]")
_PLAIN = {
    **dict.fromkeys(APOSTROPHES, "'"),
    **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("‐‑", "-"),
    **dict.fromkeys(("\r\n", "\r"), "\n"),
    **dict.fromkeys("\xad\u200b\u200c\u2060\ufeff\ufe0f", ""),
    "…": "...",
}

_MAY_HAVE_BLOCKS = re.compile(r"\n|\A(?:\s|[>#*+~-]|```|\d+[.)]|\[[^\]]*\]:)")
_BLOCK_MARKER = re.compile(r"(?:\s*(?:[-+*](?=\s)|\d{1,9}[.)](?=\s)|#{1,6}))*")
_CHAT_FENCE = re.compile(r"```.*?```", re.DOTALL)
_CHAT_QUOTE = re.compile(r"^ *>>>.*|^ *>[^\n]*", re.DOTALL | re.MULTILINE)

_IN_PARAGRAPH = r"(?:(?!\n\n).)"
_SPOILER = {
    Markup.REDDIT: rf">!{_IN_PARAGRAPH}*?(?:!<|(?=\n\n)|\Z)"
    # The older convention: a link to "/s" or "#spoiler".
    r"|\[[^\[\]]{0,2000}\]\([/#](?:s|spoilers?)\b(?:\"[^\"]{0,2000}\"|[^)\"]){0,2000}+\)",
    Markup.DISCORD: r"\|\|.+?\|\|",
    Markup.SLACK: r"(?!)",
}
_HIDDEN = (
    rf"(?<!`)(?P<ticks>`++){_IN_PARAGRAPH}+?(?<!`)(?P=ticks)(?!`)"
    r"|\]\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}+\)"
    r"|<(?:[@#!]|a?:|t:|https?:|mailto:)[^<>|\s]{0,2000}+[>|]"
    r"|\b(?:[a-z]{2,8}://|www\.)[^\s\]|]++"
    r"|(?<![\w.+-])[\w.+-]++@[\w.-]++"
    r"|(?<![\w.-])(?:[\w-]++\.)++(?:[a-z]{2,12}/\S*|(?:com|org|net|gov|edu|io|uk|eu|de|ly)\b)"
    r"|(?<![\w/])/?[ur]/[\w-]++|(?<!\w)@[\w.-]++|(?<!\w):[a-z_][\w+-]{1,40}:"
)
_MARKS = r"[*~^\[]++|(?<![^\W_])_++|(?<!_)_++(?![^\W_])"
_INLINE = {
    markup: re.compile(rf"\\(?P<escaped>[^\w\s]|_)|(?P<hidden>{spoiler}|{_HIDDEN})|{_MARKS}", re.DOTALL)
    for markup, spoiler in _SPOILER.items()
}
_NEWLINE = re.compile(r"\n")


def to_prose(text: str, markup: Markup = Markup.REDDIT) -> Prose:
    """The writer's own visible words. Blocks are set apart by a blank line, and `BARRIER` marks hidden parts."""
    prose = Prose.of(_lower(text)).sub(_ENTITY, _unescape).sub(_ODD, lambda m: _PLAIN.get(m[0], " "))
    if markup is Markup.REDDIT:
        if _MAY_HAVE_BLOCKS.search(prose.text):
            prose = prose.replace(_reddit_blocks(prose.text))
        return prose.sub(_INLINE[markup], _inline)
    prose = prose.sub(_CHAT_FENCE, BARRIER).sub(_CHAT_QUOTE, _chat_quote)
    return prose.sub(_INLINE[markup], _inline).sub(_NEWLINE, BREAK)


def _lower(text: str) -> str:
    # The one character whose lower case is two characters long would shift every offset after it.
    return text.replace("İ", "i").lower()


def _unescape(match: re.Match[str]) -> str:
    decoded = html.unescape("&" + match[1])
    return _lower(decoded) if len(decoded) == 1 else "&" + match[1]


def _inline(match: re.Match[str]) -> str:
    return BARRIER if match["hidden"] else match["escaped"] or ""


def _chat_quote(match: re.Match[str]) -> str:
    # A spoiler that opens in a quoted line may close after it, so its bars stay.
    return BARRIER + "||" * (match[0].count("||") % 2)


@cache
def _block_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")


def _reddit_blocks(text: str) -> Iterator[tuple[int, int, str]]:
    """Edits that keep the lines of paragraphs, headings and tables outside quotes, and drop all other lines."""
    # ">!" at the start of a line opens a spoiler, which CommonMark would take for a quote.
    tokens = _block_parser().parse(text.replace(">!", "x!"))
    last_line_of: dict[int, int] = {}
    depth = 0
    for token in tokens:
        if token.tag == "blockquote":
            depth += token.nesting
        elif token.type == "inline" and token.map and not depth:
            last_line_of |= dict.fromkeys(range(*token.map), token.map[1] - 1)
    start = 0
    for number, line in enumerate(text.split("\n")):
        end = start + len(line)
        kept = number in last_line_of
        first_of_block = kept and last_line_of.get(number - 1) != last_line_of[number]
        marker = _BLOCK_MARKER.match(line) if first_of_block else None
        if dropped := (marker.end() if marker else 0 if kept else len(line)):
            yield start, start + dropped, ""
        if end < len(text):
            yield end, end + 1, " " if kept and last_line_of[number] > number else BREAK
        start = end + 1
