"""Marked-up text to plain, lower-case prose, without quotes, code, URLs, paths, mentions or spoilers.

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
from nativelike.model.text.html import html_edits
from nativelike.model.text.lines import line_edits
from nativelike.model.text.prose import BARRIER, BREAK, EMOJI, Prose

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Reddit's API and its dumps escape bodies, some of them twice.
_ENTITY = re.compile(r"&(?:amp;){0,2}(#\d{1,7};|#x[0-9a-f]{1,6};|[a-z]{2,8}\d{0,2};)")
_INVISIBLE = (
    r"\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
    r"\ufff9-\ufffb\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
_BLANK = r"\0-\x08\x0e-\x1f\x7f-\x9f\xa0\u2800\u3164\uffa0\ud800-\udfff"
_ODD = re.compile(rf"\r\n?|(?P<invisible>[{_INVISIBLE}]++)|[{APOSTROPHES}“”„‐‑…\u2028\u2029{_BLANK}]")
_PLAIN = {
    **dict.fromkeys(APOSTROPHES, "'"),
    **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("‐‑", "-"),
    **dict.fromkeys(("\r\n", "\r", "\x85", "\u2028"), "\n"),
    "\u2029": BREAK,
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
}
# A search for the closing run can fail only once for each length, so runs of four or more count as one length.
_CODE = (
    rf"(?<!`)(?:(?P<ticks>`{{1,3}})(?!`){_IN_PARAGRAPH}+?(?<!`)(?P=ticks)(?!`)|`{{4,}}+{_IN_PARAGRAPH}+?`{{4,}}+)"
    r"|\]\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}+\)"
)
_FILE_TYPES = """txt md rst log csv tsv json jsonl yaml yml toml ini cfg conf env lock xml html htm css scss js jsx
mjs ts tsx py pyc ipynb rb rs java kt cpp hpp cs php sh ps1 sql db exe dll bin iso apk dmg deb rpm jar zip tar gz
tgz xz rar 7z pdf doc docx xls xlsx ppt pptx odt png jpg jpeg gif svg webp mp3 mp4 mkv mov avi wav bak tmp dat pem
gguf safetensors"""
_PATH = (
    r"(?<![\w./\\~*-])(?:(?:~|\.{1,2})/[\w.-]|/[\w.-]++/|[a-z]:[\\/]\w|\\\\\w)(?:[\w/\\~$%-]|\.(?=[\w/\\]))*+"
    r"|(?<![\w./\\-])(?=[\w-]*+[./\\])(?:"
    rf"(?:[\w-]*+(?:\.(?!\.)|[/\\]))+?(?<=\w\.)(?:{'|'.join(_FILE_TYPES.split())})(?:\.\w{{1,3}})?\b(?!')"
    r"|(?:src|lib|usr|etc|var|tmp|bin|docs|tests|node_modules)/[\w./-]++|(?:[\w-]++/){2,}+(?![\w-]|\s\w++/)"
    r"|(?:\w++\.)++\w++\(\))"
)
_ADDRESS = (
    r"<(?:[@#!]|/\w[\w -]{0,100}:\d|t:)[^<>\n]{0,2000}+>|<(?:https?:|mailto:)[^<>|\s]{0,2000}+[>|]"
    r"|\b(?:[a-z]{2,8}://|www\.)[^\s\]|]++"
    r"|(?<![\w.+-])[\w.+-]++@[\w.-]++"
    r"|(?<![\w.-])(?:[\w-]++\.)++(?:[a-z]{2,12}/\S*|(?:com|org|net|gov|edu|io|uk|eu|de|ly)\b)"
    r"|(?<![\w/])/?[ur]/[\w-]++|(?<!\w)@[\w-]++(?:[.:][\w-]++)*+"
)
_CHANNEL = r"(?<![\w&#])#[^\W\d][\w-]*+(?::[\w-]++(?:\.[\w-]++)++)?"
_EMOJI = r"<a?:\w{1,40}:\d{1,30}>|(?<!\w):(?:[a-z_][\w+-]{1,40}|[+-]1|100):"
_MARKS = r"[*~^\[`]++|(?<![^\W_])_++|(?<!_)_++(?![^\W_])"
_MARKDOWN = (Markup.REDDIT, Markup.DISCORD, Markup.SLACK)


def to_prose(text: str, markup: Markup = Markup.REDDIT) -> Prose:
    """The writer's own visible words. Blocks are set apart by a blank line, and `BARRIER` marks hidden parts."""
    prose = Prose.of(_lower(text))
    if markup is Markup.HTML:
        prose = prose.replace(html_edits(prose.text))
    if markup is not Markup.PLAIN:
        prose = prose.sub(_ENTITY, _unescape)
    prose = prose.sub(_ODD, lambda m: "" if m["invisible"] else _PLAIN.get(m[0], " "))
    if markup is Markup.REDDIT:
        if _MAY_HAVE_BLOCKS.search(prose.text):
            prose = prose.replace(_reddit_blocks(prose.text))
    elif markup in _MARKDOWN:
        prose = prose.sub(_CHAT_FENCE, BARRIER).sub(_CHAT_QUOTE, _chat_quote)
    prose = prose.sub(_inline_pattern(markup), _inline)
    return prose if markup is Markup.REDDIT else prose.replace(line_edits(prose, text))


@cache
def _inline_pattern(markup: Markup) -> re.Pattern[str]:
    hidden = [_SPOILER[markup]] if markup in _SPOILER else []
    hidden += [_CODE] * (markup in _MARKDOWN) + [_ADDRESS, _PATH]
    # Reddit has no channels, so there "#blessed" is a remark.
    hidden += [_CHANNEL] * (markup is not Markup.REDDIT)
    escaped = r"[^\w\s]|_" if markup in _MARKDOWN else "(?!)"
    return re.compile(
        # No part starts at a space or at a word that a space follows, and most text is just that.
        rf"(?![a-z]{0, 20}+ )(?:\\(?P<escaped>{escaped})|(?P<emoji>{_EMOJI})|(?P<hidden>{'|'.join(hidden)})|{_MARKS})",
        re.DOTALL,
    )


def _lower(text: str) -> str:
    # The one character whose lower case is two characters long would shift every offset after it.
    return text.replace("İ", "i").lower()


def _unescape(match: re.Match[str]) -> str:
    decoded = html.unescape("&" + match[1])
    return _lower(decoded) if len(decoded) == 1 else "&" + match[1]


def _inline(match: re.Match[str]) -> str:
    return BARRIER if match["hidden"] else EMOJI if match["emoji"] else match["escaped"] or ""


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
