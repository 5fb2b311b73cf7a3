"""The spellings and inflections under which one word can appear."""

import re
import unicodedata
from functools import lru_cache

ARTICLES = frozenset({"a", "an", "the"})
POSSESSIVES = frozenset({"my", "your", "his", "her", "its", "our", "their", "one's", "ur", "yer", "me", "whose"})
DETERMINERS = ARTICLES | POSSESSIVES | {"this", "that", "these", "those", "some", "any", "no", "another", "such"}
PRONOUNS = frozenset("me you him her it us them em 'em ya this that these those one everyone everything".split())
PARTICLES = frozenset("up down in out on off over away back round about through along apart aside by".split())
AUXILIARIES = frozenset("is are was were be been being am get gets got getting gotten has have had to".split())
CLAUSE_WORDS = frozenset("and but or because if when while which who so than i he she we they is are was were".split())
FUNCTION_WORDS = (
    DETERMINERS
    | PRONOUNS
    | PARTICLES
    | AUXILIARIES
    | CLAUSE_WORDS
    | set("of for with at from as not do does can will would what how there all like it's that's oneself".split())
)

_SAME = {
    "upon": "on",
    "onto": "on",
    "into": "in",
    "around": "round",
    "towards": "toward",
    "till": "until",
    "til": "until",
    "arse": "ass",
    "grey": "gray",
    "tyre": "tire",
    "cheque": "check",
    "plough": "plow",
    "mould": "mold",
    "kerb": "curb",
    "defence": "defense",
    "offence": "offense",
    "centre": "center",
    "&": "and",
    "n": "and",
}
_BRITISH = re.compile(r"(?<=\w{3})our(?=s?$|ed$|ing$)|(?<=\w{3})is(?=e[sd]?$|ing$)")
_ACCENT = re.compile("[\u0300-\u036f]")
_NEGATION = re.compile(r"not|never|cannot|\w+n't|(?:do|does|did|is|was|were|ca|could|would|should|ai|has|have)nt")
_REFLEXIVE = re.compile(r"(?:my|your|him|her|it|one|our|them)sel(?:f|ves)")
_SUFFIXES = (
    ("ies", "y", "nv"),
    ("ied", "y", "v"),
    ("es", "", "nv"),
    ("s", "", "nv"),
    ("ed", "", "v"),
    ("ing", "", "v"),
)
_KINDS = {"NOUN": "n", "VERB": "v", "AUX": "v", "ADJ": "a"}


@lru_cache(maxsize=20_000)
def spelling(token: str) -> str:
    """One spelling for a word's British, American and accented forms, and for words that idioms swap freely."""
    if not token.isascii():
        token = _ACCENT.sub("", unicodedata.normalize("NFKD", token)) or token
    if _REFLEXIVE.fullmatch(token):
        return "oneself"
    return _SAME.get(token) or _BRITISH.sub(lambda m: "or" if m[0] == "our" else "iz", token.replace("'", ""))


def is_negation(token: str) -> bool:
    return bool(_NEGATION.fullmatch(token))


def is_possessive(token: str) -> bool:
    return token in POSSESSIVES or token.endswith("'s")


@lru_cache(maxsize=20_000)
def readings(token: str) -> dict[str, str]:
    """Each word that the token may be a form of, and how: = as it stands, or inflected as a noun, verb or adjective."""
    from lemminflect import getAllLemmas

    found = {}
    if token.endswith("'s"):
        found[spelling(token[:-2])] = "n"
    if is_negation(token):
        found["not"] = "v"
    known = getAllLemmas(token) if token.isalpha() else {}
    for kind, lemmas in known.items():
        for lemma in map(spelling, lemmas):
            found[lemma] = found.get(lemma, "") + _KINDS.get(kind, "")
    if token not in FUNCTION_WORDS:
        # The dictionary knows little slang, nor that "ghost" can be a verb.
        for stem, kinds in _stems(token):
            if not known or stem in known.get("NOUN", ()) or ("VERB" not in known and kinds == "v"):
                found[spelling(stem)] = found.get(spelling(stem), "") + kinds
    return {word: how for word, how in found.items() if how} | {spelling(token): "="}


def _stems(token: str) -> list[tuple[str, str]]:
    if token.endswith("in") and len(token) > 5:
        token += "g"
    stems = []
    for suffix, ending, kinds in _SUFFIXES:
        stem = token.removesuffix(suffix)
        if stem != token and len(stem) > 2 and not token.endswith("ss"):
            stems.append((stem + ending, kinds))
            if suffix in ("ed", "ing"):
                stems.append((stem[:-1] if stem[-1] == stem[-2] and stem[-1] != "l" else stem + "e", kinds))
    return stems
