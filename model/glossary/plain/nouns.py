"""Fit a replacement that is a noun phrase."""

from nativelike.model.glossary import words as lexicon
from nativelike.model.glossary.plain import usage
from nativelike.model.glossary.plain.site import EDGE, Site
from nativelike.model.text.dictionary import GRAMMAR_WORDS, inflections, lemmas

_PLURALS = {"person": "people"}
_POSTMODIFIERS = usage.PREPOSITIONS | {"who", "that"}
_ONE = frozenset("a an one another each every".split())
_SEVERAL = frozenset("two three four five six ten twenty fifty hundred thousand million billion few several".split())
_NUMBERED = _ONE | frozenset("this that these those many much few several both two three four five ten".split())
_SINGULAR_VERBS = frozenset("is was has does isn't wasn't are were have do aren't weren't".split())


def fit_noun(site: Site, plain: list[str]) -> list[str] | None:
    last = site.at(site.places[-1])
    if not _is_noun_here(site) or "'" in last or any(how not in ("=", "~") for how in site.hows[:-1]):
        return None
    inflected = site.is_inflected
    if inflected and (lexicon.NOUN not in site.hows[-1] or last.endswith(("ing", "ed"))):
        return None
    opening = site.at(site.start) if site.start < site.places[0] else ""
    if opening and opening not in lexicon.ARTICLES:
        return None if inflected else _owned(site, plain)
    if not (words := site.filled(plain)):
        return None
    article = words.pop(0) if words[0] in lexicon.ARTICLES and len(words) > 1 else ""
    head = next((i - 1 for i, word in enumerate(words) if i and word in _POSTMODIFIERS), len(words) - 1)
    noun = words[head]
    determiner = opening or site.determiner()
    superlative = noun.endswith("est") and "adj" in lemmas(noun) and site.before == "the"
    if not ("noun" in lemmas(noun) or not noun.islower() or noun.endswith("ing") or superlative):
        return None
    if words[0] in GRAMMAR_WORDS or not _suits_what_follows(site, words, head) or _clashes(site, words, head):
        return None
    counted = _is_counted(site) and noun not in _SEVERAL
    if (inflected or counted) and not _is_plural(noun):
        if not (plural := _plural(noun)) or article == "the":
            return None
        words[head] = plural
    elif not _agrees(site, noun, determiner, article):
        return None
    if opening:
        free = opening != "the" or site.form[0] == "the"
        bare = words[0].istitle() or (free and (usage.is_uncountable(noun) or _is_plural(noun)))
        return words if bare and not article else [article or _article(opening, words), *words]
    if article and not determiner and not inflected:
        return None if usage.may_modify(site.before) else [article, *words]
    return None if determiner and _is_name(noun) and (determiner, article) != ("the", "the") else words


def _is_name(noun: str) -> bool:
    """ "Australia" is one, but "Australian" and "New Zealander" are counted like any noun."""
    return noun.istitle() and not noun.endswith(("ian", "ican", "ander"))


def _clashes(site: Site, words: list[str], head: int) -> bool:
    """The replacement's adjective cannot follow the word before: "absolute total mess", "conspiracy crazy people"."""
    before = lemmas(site.before)
    if not head or "adj" not in lemmas(words[0]) or not usage.may_modify(site.before):
        return False
    return words[0] in usage.EMPHATIC if "adj" in before else "verb" not in before or bool(site.determiner())


def _is_counted(site: Site) -> bool:
    """A number says that there are several, although the word may not show it: "ten quid"."""
    earlier = site.tokens.tokens[max(site.start - 4, 0) : site.start]
    return site.before in _SEVERAL or (
        site.before.isdigit() and {"1", "a", "an", "the", "$", "£", "€"}.isdisjoint(earlier)
    )


def _article(written: str, words: list[str]) -> str:
    return written if written == "the" else "an" if usage.VOWEL_SOUND.match(words[0]) else "a"


def _owned(site: Site, plain: list[str]) -> list[str] | None:
    """ "my two cents" is "my opinion"."""
    if plain[0] in lexicon.ARTICLES or site.after in usage.PREPOSITIONS | _SINGULAR_VERBS:
        return None
    return site.filled(plain if any("'" in word for word in plain) else [site.form[0], *plain])


def _is_noun_here(site: Site) -> bool:
    cue = site.at(site.governor())
    if cue in lexicon.SUBJECTS - {"you", "u"} or cue in usage.MODALS or cue in usage.DO - {"do"}:
        return False
    if site.before in usage.DEGREE - {
        "that",
        "this",
        "more",
        "most",
        "less",
        "little",
        "fucking",
        "damn",
        "real",
        "as",
    }:
        return False
    return not site.precedes_object() and not (site.before == "to" and not site.is_inflected)


def _suits_what_follows(site: Site, words: list[str], head: int) -> bool:
    after = site.after
    kinds = lemmas(after)
    verb = "verb" in kinds and (after.endswith(("ed", "ing")) or (after.endswith("s") and "noun" not in kinds))
    if site.precedes_noun() and not verb:
        return False
    if after == "of":
        return head == len(words) - 1 and (usage.governs(words[head], after) or words[head] in usage.PORTIONS)
    if after in ("to", "on", "about", "at", "up", "out", "off", "over", "down"):
        return usage.governs(words[head], after)
    return True


def _is_plural(noun: str) -> bool:
    return noun in ("people", "police", "clothes") or any(lemma != noun for lemma in lemmas(noun).get("noun", ())[:1])


def _plural(noun: str) -> str:
    if noun.istitle():
        return "" if _is_name(noun) else noun + "s"
    known = inflections(noun, "noun")
    return "" if usage.is_uncountable(noun) or not (known and known[0]) else _PLURALS.get(noun, known[0][0])


def _agrees(site: Site, noun: str, determiner: str, article: str) -> bool:
    """The noun can stand, as it is, after that determiner and with the sentence's verb."""
    plural, mass = _is_plural(noun), usage.is_uncountable(noun) and article not in ("a", "an")
    first = next((word for word, then in zip(site.form, site.form[1:], strict=False) if then in _POSTMODIFIERS), "")
    written = first or site.at(site.places[-1])
    was_plural = _is_plural(written) or (
        written.endswith("s") and not written.endswith(("ss", "us")) and not lemmas(written)
    )
    if noun in _SEVERAL:
        return bool(determiner)
    if plural != was_plural:
        free = site.after in (EDGE, ",") or site.after in usage.ADJUNCTS | usage.PREPOSITIONS
        if determiner in _NUMBERED or determiner.isdigit() or not free or lexicon.is_be(site.before):
            return False
    if determiner in _ONE:
        return site.start < site.places[0] or not (mass or plural)
    if determiner in ("", "some", "much", "more", "enough"):
        alone = site.before in (EDGE, ",") and site.after in (EDGE, ",")
        return mass or plural or _is_name(noun) or alone or (bool(article) and not determiner)
    return True
