"""What a Reddit comment that addresses the bot is asking for."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass

from nativelike.model.text.markup import to_prose
from nativelike.model.text.prose import BARRIER

_HERE = "\ue000"
_POLITE = r"(?:please|pls|thanks|thank you)"
_ABOUT_PARENT = (
    r"|(?:all )?(?:of )?(?:this|that|it|above|he|she|they)"
    r"|(?:this|that|the|the above|the parent) (?:comment|post|one)"
    r"|i (?:do not|don't|dont|can't|cannot|didn't|need)\b.*|(?:\S+ ){8,}\S+"
)
_QUESTION = re.compile(
    rf"(?:{_POLITE} )?(?:(?:can|could) you )?(?:{_POLITE} )?"
    r"(?:explain|define|what does|what do|what is|what's|help)?\b ?"
    rf"(?P<what>.*?) ?(?:\bmeans?)?(?: (?:to|for) me)?[ ,]*(?:\b{_POLITE})?"
)


@dataclass(frozen=True, slots=True)
class Ask:
    expression: str = ""
    """Empty for a question about the comment above."""
    opt_out: bool | None = None
    """False takes an opt-out back."""


def parse(text: str, username: str | None, keywords: Sequence[str]) -> Ask:
    """Only the words that follow the summons in its own sentence count, and none in a quote, code or spoiler."""
    names = [re.escape(keyword) for keyword in keywords]
    names += ["/?u/" + re.escape(username).replace("_", r"\\?_")] if username else []
    marked = re.sub(rf"(?<!\w)(?:{'|'.join(names) or '(?!)'})(?![\w-])", _HERE, html.unescape(text), flags=re.I)
    rest = to_prose(marked).text.partition(_HERE)[2].replace(_HERE, " ")
    rest = " ".join(re.split(rf"\n|{BARRIER}|[.?!](?:\s|$)", rest[:300])[0].split()).strip(" ,:;")
    if choice := re.match(rf"(?:{_POLITE} )?opt[ -]?(?:me )?(out|in)\b|(?:{_POLITE} )?(stop)$", rest):
        return Ask(opt_out=choice[1] != "in")
    question = _QUESTION.fullmatch(rest)
    what = (question["what"] if question else rest).strip(" \"'")
    return Ask("" if re.fullmatch(_ABOUT_PARENT, what) else what)
