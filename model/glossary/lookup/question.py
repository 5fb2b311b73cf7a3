"""What a reader's question is about."""

import re

_PLEASE = r"(?:please|pls|thanks|thank you)"
_NAMED = r"(?:the (?:word|phrase|expression|idiom|term|slang) )?"
_OPENING = rf"(?:(?:hi|hey|sorry|{_PLEASE}),? )*(?:(?:can|could) (?:you|someone|anyone) (?:please )?(?:tell me )?)?"
_QUESTIONS = [
    re.compile(rf"{_OPENING}{pattern}(?:[ ,?]+{_PLEASE})?")
    for pattern in (
        r"what (?:is|does it|do(?:es)? \w+) mean[ts]? (?:by|to|when \w+ says?) (.+?)",
        rf"(?:what(?:'?s| is) )?(?:the )?(?:meaning|definition) of {_NAMED}(.+?)",
        rf"(?:what|wat)(?:'?s| is| does| do| did)? {_NAMED}(.+?) (?:means?|stands? for)\b.*",
        rf"what (?:does |is )?means? {_NAMED}(.+?)",
        rf"(?:what(?:'?s| is| are)|define|explain|i (?:do not|don'?t) (?:understand|get|know)):? {_NAMED}(.+?)",
        r"(.+?),? (?:meaning|definition|means what|what (?:does (?:it|that|this) mean|is (?:it|that|this)))",
    )
]
_QUOTED = re.compile(r'"([^"]+)"')
_QUOTES = str.maketrans(dict.fromkeys("“”„«»「」", '"') | {"？": "?"})


def trimmed(text: str) -> str:
    return " ".join(text.translate(_QUOTES).split()).strip("\"'`*_¿?!.,:; ")


def subject(text: str) -> str:
    """ "fob off", given "what does 'fob off' mean?" in lower case. Any other text comes back trimmed."""
    whole = trimmed(text)
    found = next(filter(None, (question.fullmatch(whole) for question in _QUESTIONS)), None)
    if not found:
        return whole
    quoted = _QUOTED.search(text.translate(_QUOTES))
    return trimmed(quoted[1] if quoted else found[1]) or whole
