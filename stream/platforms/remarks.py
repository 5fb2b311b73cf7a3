"""Thanks, praise and blame: words said to the bot that ask for nothing."""

import re

from nativelike.model.text.folding import fold

_OPINION = (
    r"thanks?|thx|thanx|ty|tysm|tyvm|ta|cheers|kudos|appreciated?|bless|love|hate|sorry"
    r"|good|bad|great|nice|best|worst|cool|awesome|amazing|brilliant|excellent|perfect|helpful|useful|useless|stupid"
    r"|dumb|wrong|annoying|neat|clever|done|helps|helped|sense|got|ok|okay|wow|lol|haha+"
)
_FILLER = (
    r"bot|robot|boy|girl|job|work|one|stuff|you|u|your|you're|youre|are|a|an|the|so|much|very|really|lot|lots|many"
    r"|again|for|that|that's|thats|this|it|it's|is|was|i|we|me|us|my|and|such|well|makes|now|help|mate|man|friend|buddy"
    r"|oh|ah|what|ever|explaining|explanation|answer|info"
)
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")
_THANKS = re.compile(r"\b(?:thanks|thank (?:you|u)|thx|tysm|tyvm|cheers|(?:good|bad|best|great|nice) bot)\b")
_REQUEST = re.compile(
    r"\?|\b(?:explain|define|please|pls|in advance|help me|what (?:is|are|does|do)|what's"
    r"|(?:don'?t|do not|can'?t|cannot) (?:understand|get|follow))\b"
)


def is_remark(text: str) -> bool:
    """Whether words, less the bot's name, only thank or judge it."""
    text = fold(text)
    if _REQUEST.search(text):
        return False
    words = [word for word in _WORD.findall(text) if not re.fullmatch(_FILLER, word)]
    return bool(_THANKS.search(text) or (words and all(re.fullmatch(_OPINION, word) for word in words)))
