"""A wording such as "fob someone off" as fixed words and the gaps between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from nativelike.model.glossary import words as lexicon
from nativelike.model.glossary.words import ARTICLES, FUNCTION_WORDS, PARTICLES, spelling
from nativelike.model.text.dictionary import GRAMMAR_WORDS, is_ordinary
from nativelike.model.text.sentences import TOKEN, is_word

OBJECTS = frozenset({"someone", "something", "somebody", "somewhere"})
OWNERS = frozenset({"one's", "someone's", "something's", "somebody's"})
IGNORED = frozenset({"-", '"', "'"})
"""Marks that may stand anywhere inside an expression."""
_PAUSES = frozenset({",", ";", ":", ".", "...", "?", "!"})
_NOT_FIXED = OBJECTS | OWNERS | ARTICLES | IGNORED | _PAUSES
_AMOUNTS = frozenset("$£€%#")
WIDEST_GAP = 5
_WEAK = (
    FUNCTION_WORDS | GRAMMAR_WORDS | set("never ever again lot time way go get take make ill dont cant thats".split())
)
"""Words that say little about which idiom a text has."""
_SWEARING = frozenset("fucking fuckin fking fkn freaking frickin effing bloody damn goddamn ass".split())
_DEGREE = frozenset("so too very really pretty".split())
_NO_PARTS = GRAMMAR_WORDS - PARTICLES - {"nothing", "one", "two"}
_HEDGES = _DEGREE | _SWEARING | set("not still just all always never also even totally actually definitely".split())
_FUSED = {
    ("out", "of"): "outta",
    ("going", "to"): "gonna",
    ("want", "to"): "wanna",
    ("got", "to"): "gotta",
    ("kind", "of"): "kinda",
    ("give", "me"): "gimme",
    ("let", "me"): "lemme",
    ("can", "not"): "cant",
    ("will", "not"): "wont",
    ("i", "am"): "im",
}
_CLITICS = {"is": "s", "are": "re", "not": "nt", "will": "ll", "have": "ve"}


class Shape(IntEnum):
    """How the words in a text relate to the wording."""

    WHOLE = 0
    JOINED = 1
    """ "ripoff" for "rip off", or the other way round."""
    PASSIVE = 2
    """The verb comes last: "the beans were spilled", "muscle flexing"."""
    HEADLESS = 3
    """The first word is missing or swapped."""
    SWAPPED = 4
    """A later word is."""


@dataclass(frozen=True, slots=True)
class Pattern:
    """`gaps[i]` is what the wording has before `words[i]`: slots, articles and marks. One more gap ends it."""

    words: tuple[str, ...]
    gaps: tuple[tuple[str, ...], ...]
    shape: Shape = Shape.WHOLE
    missing: int = -1
    """The number, in the whole wording, of a word that this shape lacks."""


def _tokens(wording: str) -> list[str]:
    lower = wording.lower()
    return lower.split() if lower.replace(" ", "").isalpha() else TOKEN.findall(lower)


def fixed_words(wording: str) -> tuple[str, ...]:
    tokens = _tokens(wording)
    return tuple([spelling(t) for t in tokens if t not in _NOT_FIXED] or [spelling(t) for t in tokens if is_word(t)])


def first_words(wording: str) -> tuple[str, ...]:
    """The words that a wording's patterns can begin with. Much cheaper than making the patterns."""
    if wording.isalpha():
        return (spelling(wording.lower()),)
    words = fixed_words(wording)
    if len(words) == 1:
        return words
    one, two = words[:2]
    return one, two, one + two, contracted(one, two) or one


def contracted(one: str, two: str) -> str | None:
    """Two words as speech runs them together, without the apostrophe."""
    return _FUSED.get((one, two)) or (one + _CLITICS[two] if two in _CLITICS else None)


def is_compound(one: str, two: str) -> bool:
    """Might two words be one written apart, or did they meet by chance, like "see the"?"""
    if (len(one) < 3 and one != "up") or (len(two) < 3 and two != "up"):
        return False
    return (one not in _NO_PARTS and two not in _NO_PARTS) or (one, two) == ("what", "not")


def patterns(wording: str, first: str, *, verb: bool) -> list[Pattern]:
    """The sequences of words to look for that begin with `first`."""
    whole = parse(wording)
    # Only the first two words can be dropped, moved or joined to give another beginning.
    reach = len(whole.words) if whole.words[0] == first else min(len(whole.words), 2)
    return [pattern for pattern in _shapes(whole, reach, verb) if pattern.words[0] == first]


def _shapes(whole: Pattern, reach: int, verb: bool) -> Iterator[Pattern]:
    yield whole
    words, gaps = whole.words, whole.gaps
    for i in range(1, reach):
        fused = None if gaps[i] else contracted(words[i - 1], words[i])
        for word, shape in ((fused, Shape.WHOLE), (_solid(whole, i), Shape.JOINED)):
            if word and (shape or len(words) > 2 or not is_ordinary(word)):
                yield Pattern((*words[: i - 1], word, *words[i + 1 :]), gaps[:i] + gaps[i + 1 :], shape)
    if verb and 2 <= len(words) <= 3 and FUNCTION_WORDS.isdisjoint(words):
        yield Pattern((*words[1:], words[0]), (*gaps[1:-1], ("be",), ()), Shape.PASSIVE)
    if len(words) > 2:
        yield from _partial(whole, reach, verb)


def parse(wording: str) -> Pattern:
    words: list[str] = []
    gaps: list[tuple[str, ...]] = [()]
    tokens = _tokens(wording)
    not_fixed = IGNORED | _PAUSES if _NOT_FIXED.issuperset(tokens) else _NOT_FIXED
    for token in tokens:
        if token in not_fixed:
            gaps[-1] += (token,)
        else:
            words.append(spelling(token))
            gaps.append(())
    return Pattern(tuple(words), tuple(gaps))


def _solid(whole: Pattern, i: int) -> str | None:
    """Word `i` and the one before it as one word, unless that would be some other word, as "legit" is for "leg it"."""
    one, two, gap = whole.words[i - 1], whole.words[i], whole.gaps[i]
    if any(token in ARTICLES or token in OWNERS or (token in OBJECTS and two not in PARTICLES) for token in gap):
        return None
    if "-" in gap or is_compound(one, two) or not (one + two).isalpha():
        return one + two
    return None if is_ordinary(one + two) or two in ("in", "on", "it", "at") else one + two


def _partial(whole: Pattern, reach: int, verb: bool) -> Iterator[Pattern]:
    words, gaps = whole.words, whole.gaps
    for missing in range(reach):
        rest = words[:missing] + words[missing + 1 :]
        content = sum(word not in FUNCTION_WORDS for word in rest)
        long, verb_is_missing = len(words) > 3, verb and missing == 0
        # What is left must still be unlikely to occur by chance.
        if (content >= 2) + long + verb_is_missing >= 2 and (len(rest) > 3 or not _WEAK.issuperset(rest)):
            gap = (*gaps[missing], "something", *gaps[missing + 1]) if missing else gaps[1]
            shape = Shape.SWAPPED if missing else Shape.HEADLESS
            yield Pattern(rest, (*gaps[:missing], gap, *gaps[missing + 2 :]), shape, missing)


def inserted_words(pattern: Pattern, number: int, filling: Sequence[str], *, verb: bool) -> int | None:
    """How many unforeseen words stand before `pattern.words[number]`; None if `filling` cannot stand there."""
    gap = pattern.gaps[number]
    found = [token for token in filling if token not in IGNORED and not lexicon.is_picture(token)]
    if found and not all(map(is_word, found)):
        echo = pattern.words[number] == pattern.words[number - 1]
        listed = echo or not _PAUSES.isdisjoint(gap) or (len(pattern.words) > 2 and ("," in found or found == ["."]))
        slash = found == ["/"] and (echo or "-" in gap)
        if not slash and not all(is_word(t) or t in _AMOUNTS or (listed and t in _PAUSES) for t in found):
            return None
        found = [token for token in found if is_word(token)]
    if not found:
        return 0
    if "be" in gap:
        passive = len(found) <= 3 and found[-1] != "to" and not lexicon.AUXILIARIES.isdisjoint(found)
        return 0 if passive else 1 if len(found) == 1 and found[0] in lexicon.SUBJECTS else None
    if _SWEARING.issuperset(found) or (verb and _DEGREE.issuperset(found) and pattern.words[number] not in _WEAK):
        return 0 if not OBJECTS.isdisjoint(gap) and "so" not in found else 1
    if (
        "so" in found
        and (found[-1] == "so" or "much" in found or "many" in found)
        and pattern.words[number] not in _WEAK
    ):
        found.remove("so")
    if not OBJECTS.isdisjoint(gap) and pattern.words[number] == "is" and len(found) == 1:
        return 0
    hedged = all(word in _HEDGES or word in ARTICLES or word.endswith("ly") for word in found[: 1 if gap else None])
    if pattern.words[number - 1] == "be" and ARTICLES.issuperset(gap) and not hedged:
        return None
    if not lexicon.CLAUSE_WORDS.isdisjoint(found):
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
    if verb and found == ["a", "lot", "of"]:
        return 1
    # Two bare words are weak evidence: only a verb may be parted from its partner, and not far.
    return extra if extra <= (0 if not verb else 2 if pattern.words[1] in PARTICLES else 1) else None
