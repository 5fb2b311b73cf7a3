"""The spellings and inflections under which one word can appear."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from nativelike.model.text.dictionary import is_ordinary, lemmas

ARTICLES = frozenset({"a", "an", "the"})
POSSESSIVES = frozenset("my your his her its our their one's ur yer yo me whose".split())
DETERMINERS = ARTICLES | POSSESSIVES | {"this", "that", "these", "those", "some", "any", "no", "another", "such"}
PERSONS = frozenset("me you him her us them em ya u".split())
PRONOUNS = PERSONS | set("it this that these those one everyone everything".split())
SUBJECTS = frozenset("i you he she we they u".split())
PARTICLES = frozenset("up down in out on off over away back round about through along apart aside by".split())
AUXILIARIES = frozenset("is are was were be been being am get gets got getting gotten has have had to".split())
CLAUSE_WORDS = frozenset("and but or because if when while which who so than i he she we they is are was were".split())
FUNCTION_WORDS = (
    DETERMINERS - {"yo"}
    | PRONOUNS
    | PARTICLES
    | AUXILIARIES
    | CLAUSE_WORDS
    | set("of for with at from as not do does can will would what how there all like it's that's oneself".split())
)

# How a token relates to a word that it may stand for. One relation can have several letters.
SAME, NOUN, VERB, ADJECTIVE = "=", "n", "v", "a"
RESPELT = "~"
"""Stretched, clipped or misspelt: "crawllll", "thru"."""
DERIVED = "d"
"""An adverb or noun made from an adjective: "sketchily", "shadiness"."""
UNMARKED = "s"
"""It lacks the word's -s: "cut corner", "hell froze over"."""
DOUBTFUL = "?"
"""Only its sentence tells "simpin" from a name that ends in -in."""


def _pairs(table: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in table.split())


_SAME = _pairs(
    """upon:on onto:on into:in around:round towards:toward till:until til:until arse:ass grey:gray tyre:tire
    cheque:check plough:plow mould:mold kerb:curb defence:defense offence:offense centre:center &:and n:and"""
)
_NUMBERS = _pairs("0:zero 1:one 2:two 3:three 4:four 5:five 6:six 7:seven 8:eight 9:nine 10:ten 1st:first 2nd:second")
_INFORMAL = (
    _NUMBERS
    | {word: number for number, word in _NUMBERS.items()}
    | _pairs(
        """u:you ya:you yah:you ye:you ur:your yer:your r:are em:them da:the dat:that thru:through bout:about o:oh
        wit:with yea:yeah ya:you f:fuck fk:fuck fck:fuck fuk:fuck fking:fucking fcking:fucking fkn:fucking fcked:fucked
        sht:shit azz:ass btch:bitch got:have 3rd:third"""
    )
)
"""Spellings that count only as a part of a longer expression."""
_BE = re.compile(r"(?:it|that|there|he|she|what|who|this)'s|\w+'re|i'?m|thats|youre|theyre|(?:is|are|was|were|ai)n'?t")
_CONTRACTION = re.compile(r"\w+(?:n't|'ll|'re|'ve|'m)|(?:i|you|he|she|we|they|it|that|there|here|what|who|let)'[sd]")
_BRITISH = re.compile(r"(?<=\w{3})our(?=s?$|ed$|ing$)|(?<=\w{3})is(?=e[sd]?$|ing$)")
_ACCENT = re.compile("[\u0300-\u036f]")
_NEGATION = re.compile(r"not|never|cannot|\w+n't|(?:do|does|did|is|are|was|were|[cw]ould|should|ca|wo|ai|has|have)nt")
_REFLEXIVE = re.compile(r"(?:my|your|ur|him|her|it|one|our|them)sel(?:f|ves)")
_STRETCH = re.compile(r"([a-z])\1{2,}")
_SUPPLETIVE = frozenset("better best worse worst more most less least could might would should further".split())
_SUFFIXES = (
    *[(suffix, ending, NOUN + VERB) for suffix, ending in (("ies", "y"), ("es", ""), ("s", ""), ("z", ""))],
    *[(suffix, ending, VERB) for suffix, ending in (("ied", "y"), ("ed", ""), ("'d", ""), ("ing", ""))],
    *[(suffix, ending, VERB) for suffix, ending in (("lit", "light"), ("fed", "feed"))],
    *[(suffix, ending, NOUN) for suffix, ending in (("men", "man"), ("lives", "life"))],
    *[(suffix, ending, ADJECTIVE) for suffix, ending in (("ier", "y"), ("iest", "y"), ("er", ""), ("est", ""))],
    *[(suffix, ending, DERIVED) for suffix, ending in (("ily", "y"), ("iness", "y"), ("ly", ""), ("ness", ""))],
)
_KINDS = {"noun": NOUN, "verb": VERB, "aux": VERB, "adj": ADJECTIVE}
_LONGEST = 40


@lru_cache(maxsize=100_000)
def spelling(token: str) -> str:
    """One spelling for a word's British, American and accented forms, and for words that idioms swap freely."""
    if not token.isascii():
        token = _ACCENT.sub("", unicodedata.normalize("NFKD", token)).lower() or token
    if "sel" in token and _REFLEXIVE.fullmatch(token):
        return "oneself"
    word = _SAME.get(token) or token.replace("'", "") or token
    return _BRITISH.sub(lambda m: "or" if m[0] == "our" else "iz", word) if "our" in word or "is" in word else word


def is_negation(token: str) -> bool:
    return bool(_NEGATION.fullmatch(token))


def is_contraction(token: str) -> bool:
    return "'" in token and bool(_CONTRACTION.fullmatch(token))


def is_be(token: str) -> bool:
    """A form of "be", alone or in a contraction."""
    return token in ("be", "been", "being", "am", "is", "are", "was", "were") or bool(_BE.fullmatch(token))


def is_possessive(token: str) -> bool:
    return token in POSSESSIVES or (token.endswith("'s") and not is_contraction(token))


def is_picture(token: str) -> bool:
    """An emoji, or its skin tone."""
    return token > "\u2000" and token != "\ufffc" and unicodedata.category(token[0]) in ("So", "Sk", "Cn", "Me")


@lru_cache(maxsize=50_000)
def readings(token: str) -> dict[str, str]:
    """Each word that the token may be a form of, and how."""
    found: dict[str, str] = {}
    for word, how in _readings(token):
        found[spelling(word)] = found.get(spelling(word), "") + how
    return found | {spelling(token): SAME}


@lru_cache(maxsize=50_000)
def phrase_readings(token: str) -> dict[str, str]:
    """`readings`, and looser ones that need the rest of an expression to bear them out."""
    own = readings(token)
    found = {}
    if token not in FUNCTION_WORDS and len(token) > 2:
        bases = [word for word, how in own.items() if word != "not" and (how == SAME or VERB in how)]
        found = {word + ("es" if word.endswith(("s", "x", "sh", "ch", "o")) else "s"): UNMARKED for word in bases}
    if token in _SUPPLETIVE:
        found |= {word: _KINDS.get(kind, ADJECTIVE) for kind, words in lemmas(token).items() for word in words}
    if is_be(token):
        found |= {"be": VERB, "is": RESPELT}
    if word := _INFORMAL.get(token):
        found |= {base: RESPELT if how == SAME else how for base, how in readings(word).items()}
    return found | own


def _readings(token: str) -> Iterator[tuple[str, str]]:
    if is_negation(token):
        yield "not", VERB
    if is_contraction(token) or token in _SUPPLETIVE:
        return
    if token.endswith("'s"):
        yield token[:-2], NOUN
    yield from _inflected(token)
    if is_ordinary(token) or not token.isalpha():
        return
    for word in _respellings(token):
        yield word, RESPELT
        if (is_ordinary(word) and word.endswith(("ed", "ing"))) or _STRETCH.search(token):
            yield from _inflected(word)
    if token.endswith("in") and 3 < len(token) < _LONGEST:
        doubt = "" if is_ordinary(token + "g") else DOUBTFUL
        yield token + "g", RESPELT + doubt
        yield from ((word, how + doubt) for word, how in _inflected(token + "g"))


def _inflected(token: str) -> Iterator[tuple[str, str]]:
    known = lemmas(token)
    listed = {word for words in known.values() for word in words}
    for kind, words in known.items():
        # The dictionary does not know that "tell" can be a noun, or "ghost" a verb.
        how = NOUN + VERB if token.endswith("s") and kind in ("noun", "verb") else _KINDS.get(kind)
        yield from ((word, how) for word in words if how and word != token)
    if token in FUNCTION_WORDS or token.endswith("ss") != token.endswith("ness"):
        return
    for suffix, ending, how in _SUFFIXES:
        stem = token.removesuffix(suffix)
        if stem == token or len(stem) < (2 if suffix == "s" and not is_ordinary(stem) else 3):
            continue
        stems = [stem + ending]
        if suffix in ("ed", "ing", "er", "est"):
            stems.append(stem[:-1] if stem[-1] == stem[-2] and stem[-1] not in "ls" else stem + "e")
        for word in stems:
            new_verb = suffix in ("ed", "ing") and ("verb" not in known or word.endswith("ss"))
            if not known or how == DERIVED or (new_verb and word not in listed):
                yield word, how


def _respellings(token: str) -> set[str]:
    """What a word that the dictionary lacks may be a loose spelling of."""
    if _STRETCH.search(token):
        # Any run may stand for one letter or two. "brrr" and "reee" keep three.
        found = {_STRETCH.sub(r"\1" * n, token) for n in (1, 2, 3)}
        found |= {_STRETCH.sub(r"\1" * (3 - n), _STRETCH.sub(r"\1" * n, token, count=1)) for n in (1, 2)}
        return {word for word in found if 1 < len(word) < _LONGEST} - {token}
    found = {token[:-1]} if len(token) > 2 and token[-1] == token[-2] and not is_ordinary(token[:-1]) else set()
    if 5 <= len(token) < _LONGEST:
        for i in range(2, len(token) - 1):
            found.add(token[:i] + token[i + 1 :] if token[i] == token[i - 1] else token[: i + 1] + token[i:])
        for ending in ("ey", "ie", "y"):
            if token.endswith(ending):
                found |= {token.removesuffix(ending) + other for other in ("ey", "ie", "y")}
                break
    return found - {token}
