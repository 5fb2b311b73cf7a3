"""A wording such as "fob someone off" as fixed words and the gaps between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from nativelike.model.glossary import words as lexicon
from nativelike.model.glossary.words import ARTICLES, FUNCTION_WORDS, PARTICLES, spelling
from nativelike.model.text.sentences import TOKEN, is_word

OBJECTS = frozenset({"someone", "something", "somebody", "somewhere"})
OWNERS = frozenset({"one's", "someone's", "something's", "somebody's"})
IGNORED = frozenset({"-", '"', "'"})
"""Marks that may stand anywhere inside an expression."""
_PAUSES = frozenset({",", ";", ":", ".", "...", "?", "!"})
_NOT_FIXED = OBJECTS | OWNERS | ARTICLES | IGNORED | _PAUSES
WIDEST_GAP = 5


class Shape(IntEnum):
    """How the words in a text relate to the wording."""

    WHOLE = 0
    JOINED = 1
    """ "ripoff" for "rip off", or the other way round."""
    PASSIVE = 2
    """ "the beans were spilled"."""
    HEADLESS = 3
    """The first word is missing or swapped."""
    SWAPPED = 4
    """A later word is."""


@dataclass(frozen=True, slots=True)
class Pattern:
    """`gaps[i]` is what the wording has before `words[i]`: slots, articles and marks."""

    words: tuple[str, ...]
    gaps: tuple[tuple[str, ...], ...]


def fixed_words(wording: str) -> tuple[str, ...]:
    tokens = wording.split() if wording.replace(" ", "").isalpha() else TOKEN.findall(wording)
    return tuple([spelling(t) for t in tokens if t not in _NOT_FIXED] or [spelling(t) for t in tokens if is_word(t)])


def shapes(words: tuple[str, ...], *, verb: bool) -> Iterator[tuple[tuple[str, ...], Shape, int]]:
    """Each sequence of words to look for, with its shape and, if it lacks one, the missing word's number."""
    yield words, Shape.WHOLE, -1
    if len(words) == 1:
        return
    if len(words) == 2:
        yield (words[0] + words[1],), Shape.JOINED, -1
    content = [word not in FUNCTION_WORDS for word in words]
    if verb and len(words) <= 3 and all(content):
        yield (*words[1:], words[0]), Shape.PASSIVE, -1
    if len(words) > 2:
        for missing, lost in enumerate(content):
            left = sum(content) - lost
            long, verb_is_missing = len(words) > 3, verb and missing == 0
            # What is left must still be unlikely to occur by chance.
            if (left >= 2) + long + verb_is_missing >= 2 and left:
                yield words[:missing] + words[missing + 1 :], Shape.SWAPPED if missing else Shape.HEADLESS, missing


@lru_cache(maxsize=10_000)
def pattern(wording: str, shape: Shape, missing: int) -> Pattern:
    words: list[str] = []
    gaps: list[tuple[str, ...]] = [()]
    tokens = TOKEN.findall(wording)
    not_fixed = _NOT_FIXED if any(t not in _NOT_FIXED for t in tokens) else IGNORED | _PAUSES
    for token in tokens:
        if token in not_fixed:
            gaps[-1] += (token,)
        else:
            words.append(spelling(token))
            gaps.append(())
    if shape is Shape.JOINED:
        return Pattern(("".join(words),), (gaps[0],))
    if shape is Shape.PASSIVE:
        return Pattern((*words[1:], words[0]), (*gaps[1:-1], ("be",)))
    if missing >= 0:
        del words[missing]
        gaps[missing : missing + 2] = [(*gaps[missing], "something", *gaps[missing + 1]) if missing else gaps[1]]
    return Pattern(tuple(words), tuple(gaps[:-1]))


def inserted_words(pattern: Pattern, number: int, filling: Sequence[str], *, verb: bool) -> int | None:
    """How many unforeseen words stand before `pattern.words[number]`; None if `filling` cannot stand there."""
    gap = pattern.gaps[number]
    found = [token for token in filling if token not in IGNORED]
    if not found:
        return None if "be" in gap else 0
    if not all(map(is_word, found)):
        listed = any(mark in _PAUSES for mark in gap) or (len(pattern.words) > 2 and "," in found)
        if not listed or not all(is_word(token) or token in _PAUSES for token in found):
            return None
        found = [token for token in found if is_word(token)]
    if "be" in gap:
        return 0 if len(found) <= 3 and lexicon.AUXILIARIES.intersection(found) else None
    if lexicon.CLAUSE_WORDS.intersection(found):
        return None
    if not OBJECTS.isdisjoint(gap) or (number == 1 and pattern.words[0] == "not"):
        return max(len(found) - 3, 0)
    if not OWNERS.isdisjoint(gap):
        owner = max((i for i, token in enumerate(found) if lexicon.is_possessive(token)), default=-1)
        extra = len(found) - 1 - owner
    else:
        extra = len(found) - (not ARTICLES.isdisjoint(gap) and not lexicon.DETERMINERS.isdisjoint(found))
    if gap or len(pattern.words) > 2:
        return extra if extra <= 2 else None
    # Two bare words are weak evidence: only a verb may be parted from its partner, and not far.
    return extra if extra <= (0 if not verb else 2 if pattern.words[1] in PARTICLES else 1) else None
