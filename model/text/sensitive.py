"""Phrases of grief and self-harm. They are the floor under the reader's judgement of sensitive messages."""

import re

from nativelike.model.text.folding import straighten

_SENSITIVE = re.compile(
    r"""\b(?:
      suicid\w* | self[\s-]?(?:harm|injur|mutilat)\w* | unaliv\w* | kms | kys | overdos\w* | euthan\w*
    | (?:kill|hurt|harm|cutt?|hang|hung|burn|starv|off|topp?|shoot|shot)(?:e|s|ed|ing)?\s+(?:my|him|her|them|your)sel\w+
    | (?:end|ends|ended|ending|take|takes|took|taken|taking)\s+(?:my|his|her|their|your)\s+(?:own\s+)?li(?:fe|ves)
    | end(?:ing)?\s+it\s+all | (?:want|wants|wanted|wanting)\s+to\s+die | wanna\s+die
    | better\s+off\s+(?:dead|without\s+me)
    | wish\s+i\s+(?:was|were)\s+dead | (?:no\s+reason|nothing|don'?t\s+want)\s+to\s+(?:live|be\s+alive|be\s+here)
    | slit\w*\s+(?:my|his|her|their)\s+wrists? | samaritans | (?:crisis|help)\s?line
    | (?<!good\s)grief\w* | griev(?:e|es|ed|ing) | mourn\w* | bereave\w* | condolences? | widow\w* | heartbroken
    | funerals? | eulog\w+ | obituar\w+ | cremat\w+ | hospice | memorial\s+service | terminal(?:ly)?\s+(?:ill\w*|cancer)
    | miscarr(?:y|ied|iages?) | stillb(?:orn|irth) | pass(?:ed|es|ing)\s+away | died | dying | deathbed | death\s+of
    | (?:your|their|his|her|my|our)\s+(?:loss|passing|death) | rest\s+in\s+(?:peace|power) | (?-i:RIP) | r\.i\.p
    | (?:lost|lose|losing|buried|late)\s+(?:(?:my|our|his|her|their|your|a)\s+)?(?:\w+\s+)?(?:
        m[uo]m|mother|dad|father|parents?|wife|husband|partner|sons?|daughters?|child|children|baby|brother|sister
        |friend|grand\w+|nan|aunt|uncle|cousin|fianc\w+|[bg]\w+friend|dog|cat)
    | (?:m[uo]m|mother|dad|father|wife|husband|son|daughter|brother|sister|friend|grand\w+|dog|cat|he|she)
        \s+(?:has\s+|just\s+)?(?:passed(?=\s*(?:[.,!]|$|last|this|on\b|in\b|yesterday|recently))|is\s+dead|was\s+killed)
    | put\s+(?:\w+\s+){0,2}to\s+sleep | put\s+(?:my|our)\s+(?:dog|cat)\s+down
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)


def has_sensitive_phrase(text: str) -> bool:
    return _SENSITIVE.search(straighten(text)) is not None
