"""One spelling for text that differs only in letter case and apostrophes."""

import re

from nativelike.model.text.dictionary import is_ordinary

APOSTROPHES = "‘’ʼ´"
LONGEST_ACRONYM = 5
_APOSTROPHE = re.compile(f"[{APOSTROPHES}]")


def straighten(text: str) -> str:
    return _APOSTROPHE.sub("'", text)


def fold(text: str) -> str:
    return straighten(text.lower())


def fold_wording(wording: str) -> str:
    """`fold` with single spaces, except for an acronym that only its capitals tell from a word, such as IT or WHO."""
    words = wording.split()
    if wording.islower() or (wording.isupper() and len(words) > 1):
        return fold(" ".join(words))
    return " ".join(word if _is_acronym(word) else fold(word) for word in words)


def _is_acronym(word: str) -> bool:
    return 1 < len(word) <= LONGEST_ACRONYM and word.isupper() and is_ordinary(word.lower())
