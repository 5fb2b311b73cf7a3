"""A self-contained page that shades each word by its CD score."""

from html import escape

from nativelike.model import Method, Result
from nativelike.model.cd.search import OFFSET, PAPER_THRESHOLD
from nativelike.workers.cli.views.meaning import described

HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>nativelike: CD heat map</title>
<style>
:root { color-scheme: light dark; font: 17px/1.7 system-ui, sans-serif }
body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.4rem; margin-bottom: 0 }
h2, .key, li small { font-size: .85rem; font-weight: normal; opacity: .7; margin: 0 }
article { border-top: 1px solid #8884; padding: .8rem 0; margin-top: .6rem }
.text { white-space: pre-wrap; overflow-wrap: anywhere; margin: .2rem 0 }
.text span { border-radius: 3px; padding: 1px 0 }
.flag { text-decoration: underline 2px; text-underline-offset: 4px }
ul { margin: .3rem 0 0; padding-left: 1.2rem }
</style>
<h1>CD heat map</h1>
<p class="key">Orange words push a sentence towards “native-like”, and blue ones away from it. Flags are underlined.
Point at a word for its score.</p>
"""


def article(title: str, text: str, result: Result, method: Method) -> str:
    """One text's part of the page, to follow `HEAD`."""
    full = PAPER_THRESHOLD if method is Method.PAPER else OFFSET
    parts: list[str] = []
    at = 0
    for word in result.heat:
        colour = "255 140 0" if word.score > 0 else "60 130 255"
        strength = min(abs(word.score) / full, 1) * (0.7 if word.score > 0 else 0.25)
        flagged = ' class="flag"' if any(flag.start <= word.start < flag.end for flag in result.flags) else ""
        parts += (
            escape(text[at : word.start]),
            f'<span{flagged} title="{word.score}" style="background: rgb({colour} / {strength:.2f})">',
            escape(text[word.start : word.end]),
            "</span>",
        )
        at = word.end
    flags = "".join(
        f"<li><b>{escape(flag.text)}</b>: {escape(described(flag))}"
        f" <small>score {flag.score}, CD {flag.cd_score}</small></li>"
        for flag in result.flags
    )
    body = "".join(parts) + escape(text[at:])
    return f'<article><h2>{escape(title)}</h2><p class="text">{body}</p><ul>{flags}</ul></article>\n'
