"""Do the words that the index found really make the wording, and which tokens does the expression cover?"""

from collections.abc import Sequence

from nativelike.model.glossary import words as lexicon
from nativelike.model.glossary.entry import Entry
from nativelike.model.glossary.index import Hit
from nativelike.model.glossary.patterns import IGNORED, OBJECTS, OWNERS, Pattern, Shape
from nativelike.model.glossary.words import ADJECTIVE, ARTICLES, DERIVED, DOUBTFUL, NOUN, RESPELT, SAME, VERB
from nativelike.model.text.dictionary import GRAMMAR_WORDS, inflections, is_ordinary, lemmas
from nativelike.model.text.sentences import is_word

_INFLECTIONS = {"v": {VERB}, "n": {NOUN}, "adj": {ADJECTIVE}, "adv": set(), "x": {NOUN, VERB}}
_QUANTIFIERS = frozenset("much little more less one every".split())
UNINFLECTED = (SAME, RESPELT)


def is_absurd(tokens: Sequence[str], hits: Sequence[Hit], entry: Entry, wording: str, wanted: Pattern) -> bool:
    """The letters fit, but no reader would see the expression in them."""
    if wanted.shape is Shape.PASSIVE:
        return not _is_passive(tokens, hits, wanted)
    if len(hits) > 1:
        borrowed = hits[0].how == RESPELT and wanted.words[0] == "is"
        return borrowed or (entry.pos != "adj" and any(hit.how == DERIVED for hit in hits))
    (start, end, how, joined), word = hits[0], wanted.words[0]
    token = tokens[start]
    before, after = tokens[start - 1] if start else "", tokens[end] if end < len(tokens) else ""
    if end - start > 1:
        return not joined or wanted.shape is Shape.JOINED
    if word not in lexicon.readings(token) or (lexicon.is_contraction(token) and "'" not in wording):
        return True
    if DOUBTFUL in how and after != "'" and not (lexicon.is_be(before) or before in ("just", "still", "keep", "stop")):
        return True
    lead, tail = wanted.gaps
    if word in GRAMMAR_WORDS:
        # All that tells "my SO" or "on someone" from a plain "so" or "on" is the slot.
        if not OWNERS.isdisjoint(lead):
            return after == "-" or not lexicon.is_possessive(before)
        if not OBJECTS.isdisjoint(tail):
            return after not in (lexicon.PERSONS | OBJECTS if "someone" in tail else OBJECTS)
    if not (ARTICLES | OWNERS).isdisjoint(lead) and not {"noun"}.issuperset(lemmas(token)):
        return not _has_determiner(tokens, start)
    return False


def _has_determiner(tokens: Sequence[str], place: int) -> bool:
    for token in reversed(tokens[max(place - 4, 0) : place]):
        if token in lexicon.DETERMINERS or token in _QUANTIFIERS or lexicon.is_possessive(token):
            return True
        if token in GRAMMAR_WORDS or "'" in token or not (is_word(token) or token in IGNORED):
            return False
    return False


def _is_passive(tokens: Sequence[str], hits: Sequence[Hit], wanted: Pattern) -> bool:
    verb, written = wanted.words[-1], tokens[hits[-1].start]
    between = tokens[hits[-2].end : hits[-1].start]
    if len(between) == 1 and between[0] in lexicon.SUBJECTS:
        return True
    forms = inflections(verb, "verb")
    if written.endswith("ing"):
        return not between or list(between) == ["-"]
    return written.endswith("ed") or (len(forms) == 4 and written in (forms[1] or forms[0]))


def is_misinflected(wanted: Pattern, hits: Sequence[Hit], pos: str) -> bool:
    """A verb phrase inflects its verb, and a noun phrase its nouns."""
    odd = [(i, hit.how) for i, hit in enumerate(hits) if hit.how not in UNINFLECTED]
    if odd and pos == "v" and len(hits) > 1:
        verb = {Shape.PASSIVE: len(hits) - 1, Shape.HEADLESS: -1}.get(wanted.shape, wanted.words[0] == "not")
        return any(i > verb or VERB not in how for i, how in odd)
    return any(_INFLECTIONS[pos].isdisjoint(how) and RESPELT not in how for _, how in odd)


def is_coinage(token: str, how: str, entry: Entry) -> bool:
    """A lone word in another part of speech than its entry's, as "simping" is, where nothing likelier explains it."""
    if "slur" in entry.tags:
        # "knackered" has nothing to do with the slur "knacker", and to say so would accuse the writer.
        return False
    if DERIVED in how:
        return entry.pos == "adj" and entry.use == "always"
    return ADJECTIVE not in how and (entry.use == "always" or not is_ordinary(token)) and token not in GRAMMAR_WORDS


def has_its_capitals(wording: str, cased: Sequence[str], start: int, end: int) -> bool:
    """An entry's "IT" is neither "it" nor a word of a sentence that is shouted."""
    written = {token.removesuffix("s").removesuffix("'") for token in cased[start:end]} | {*cased[start:end]}
    others = [token for token in (*cased[:start], *cased[end:]) if token.isalpha()]
    shouted = len(others) > 1 and all(map(str.isupper, others))
    return not shouted and all(word in written for word in wording.replace("-", " ").split() if word.isupper())


def lacks(gap: Sequence[str], filling: Sequence[str]) -> bool:
    """The gap has an article or a possessive, and the text does not."""
    if not OWNERS.isdisjoint(gap):
        return not any(map(lexicon.is_possessive, filling)) and IGNORED.isdisjoint(filling)
    return not ARTICLES.isdisjoint(gap) and ARTICLES.isdisjoint(filling)


def swaps_article(gap: Sequence[str], filling: Sequence[str]) -> bool:
    both_have_one = not ARTICLES.isdisjoint(gap) and not ARTICLES.isdisjoint(filling)
    return both_have_one and ("the" in gap) != ("the" in filling)


def extent(tokens: Sequence[str], hits: Sequence[Hit], wanted: Pattern, *, verb: bool) -> tuple[int, int]:
    """The fixed words, with what stands in the wording's outer gaps and for a swapped first or last word."""
    start, end = hits[0].start, hits[-1].end
    lead, tail = wanted.gaps[0], wanted.gaps[-1]

    def at(place: int) -> str:
        return tokens[place] if 0 <= place < len(tokens) else "."

    if lead:
        owned = not (ARTICLES | OWNERS).isdisjoint(lead) and not lacks(lead, [at(start - 1)])
        start -= at(start - 1) in lead or (owned and at(start - 1) not in IGNORED)
    if wanted.shape is Shape.HEADLESS and verb:
        kinds = lemmas(at(start - 1))
        start -= at(start - 1) not in GRAMMAR_WORDS and "verb" in kinds and "adv" not in kinds
    if wanted.missing == len(wanted.words):
        last = end + (at(end) in lexicon.DETERMINERS)
        end = last + 1 if is_word(at(last)) and at(last) not in GRAMMAR_WORDS else end
    elif tail:
        end += (
            at(end) in tail
            or (tail[0] in ("a", "an") and at(end) in ("a", "an"))
            or (tail[0] == "someone" and wanted.words[-1] in GRAMMAR_WORDS and at(end) in lexicon.PERSONS - {"her"})
        ) and is_word(at(end))
    dropped_g = at(end) == "'" and at(end - 1).endswith("in") and hits[-1].how != SAME and "'" not in tokens[:start]
    return start, end + (dropped_g or (at(end) == '"' and tokens[start:end].count('"') % 2 == 1))
