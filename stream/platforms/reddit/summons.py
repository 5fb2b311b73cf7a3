"""What a Reddit comment that addresses the bot is asking for."""

import html
import re

from nativelike.model.text.markup import to_prose
from nativelike.model.text.prose import BARRIER
from nativelike.stream.platforms.commands import Ask
from nativelike.stream.platforms.reddit.settings import RedditSettings
from nativelike.stream.platforms.remarks import is_remark

_KEYWORD, _MENTION = "\ue000", "\ue001"
_POLITE = r"(?:please|pls|thanks|thank you)"
_ABOUT_PARENT = (
    r"|(?:all )?(?:of )?(?:this|that|it|above|he|she|they)"
    r"|(?:this|that|the|the above|the parent) (?:comment|post|one)"
    r"|i (?:do not|don't|dont|can't|cannot|didn't|need)\b.*|(?:\S+ ){8,}\S+"
)
_TALK = re.compile(r"(?:thanks|thank you|(?:good|bad) bot|you|your|that|this|i)\b")
_REPORT = re.compile(r"(?:(?:this|that|it)(?: is|'?s) |you(?: are|'re) )?wrong(?: ?: ?(.+))?")
_QUESTION = re.compile(
    rf"(?:{_POLITE} )?(?:(?:can|could) you )?(?:{_POLITE} )?"
    r"(?:explain|define|what does|what do|what is|what's|help)?\b ?"
    rf"(?P<what>.*?) ?(?:\bmeans?)?(?: (?:to|for) me)?[ ,]*(?:\b{_POLITE})?"
)


def parse(settings: RedditSettings, text: str) -> Ask | None:
    """None for thanks and the like, which ask for nothing.

    Only the words that follow the summons in its own sentence count, and none in a quote, code or spoiler.
    """
    username, marked = settings.reddit_username, html.unescape(text)
    mentions = ["/?u/" + re.escape(username).replace("_", r"\\?_")] if username else []
    for mark, names in ((_KEYWORD, map(re.escape, settings.reddit_keywords)), (_MENTION, mentions)):
        marked = re.sub(rf"(?<!\w)(?:{'|'.join(names) or '(?!)'})(?![\w-])", mark, marked, flags=re.I)
    prose = to_prose(marked).text
    by_keyword = _KEYWORD in prose
    before, _, after = prose.partition(_KEYWORD if by_keyword else _MENTION)
    rest = after[:300].replace(_KEYWORD, " ").replace(_MENTION, " ")
    rest = " ".join(re.split(rf"\n|{BARRIER}|[.?!](?:\s|$)", rest)[0].split()).strip(" ,:;")
    if choice := re.match(rf"(?:{_POLITE} )?opt[ -]?(?:me )?(out|in)\b|(?:{_POLITE} )?(stop)$", rest):
        return Ask(opt_out=choice[1] != "in")
    if report := _REPORT.fullmatch(rest):
        return Ask((report[1] or "").strip(" \"'"), wrong=True)
    question = _QUESTION.fullmatch(rest)
    what = (question["what"] if question else rest).strip(" \"'")
    if by_keyword:
        # "!explain cheers" and "!explain, thanks" are both questions.
        if rest in ("good bot", "bad bot"):
            return None
    elif is_remark(f"{before} {after}") and (not what or is_remark(before) or is_remark(what) or _TALK.match(rest)):
        return None
    return Ask("" if re.fullmatch(_ABOUT_PARENT, what) else what)
