"""Fit a replacement that begins with a verb."""

from nativelike.model.glossary import words as lexicon
from nativelike.model.glossary.patterns import OBJECTS
from nativelike.model.glossary.plain import usage
from nativelike.model.glossary.plain.site import EDGE, SLOTS, Site
from nativelike.model.text.dictionary import GRAMMAR_WORDS, inflections, lemmas

BASE, PAST, PARTICIPLE, GERUND, THIRD = range(5)
_PASTS = {
    **{verb: (verb, verb) for verb in ("quit", "bet", "cost", "fit", "broadcast", "forecast")},
    "be": ("", "been"),
    "bear": ("bore", "borne"),
    "lie": ("lied", "lied"),
    "overeat": ("overate", "overeaten"),
    "run": ("ran", "run"),
    "show": ("showed", "shown"),
    "wake": ("woke", "woken"),
}
"""The past and the participle, where the dictionary's first choice is not the usual one."""
_BEFORE_VERBS = GRAMMAR_WORDS | usage.GET | usage.MODALS | usage.HAVE | set("go come help helped let dare need".split())
_BE = {"i": ("am", "was"), "he": ("", "was"), "she": ("", "was"), "it": ("", "was")}
_BE |= dict.fromkeys(("you", "we", "they", "people"), ("are", "were"))
_COMPLETE = [
    words.split() for words in ("give up", "calm down", "go out", "fall over", "hurry up", "fall down", "join in")
]


def fit_verb(site: Site, plain: list[str]) -> list[str] | None:
    negated = site.wording.words[0] == "not"
    if negated != (plain[0] == "not") or (negated and (len(site.hows) < 2 or site.at(site.start) not in usage.DO)):
        return None
    plain, place = plain[negated:], site.places[negated]
    adverb = [plain.pop(0)] if len(plain) > 1 and usage.is_adverb(plain[0]) else []
    if not plain or place != site.start + negated:
        return None
    cue = site.at(site.start if negated else site.governor())
    if adverb and usage.is_adverb(site.before) and site.before.endswith("ly"):
        return None
    written, lemma = site.at(place), site.wording.words[negated]
    if not _is_verb_here(site, written, cue) or lexicon.is_contraction(written):
        return None
    tenses = _tenses(written, lemma, site.hows[negated], cue, whole=len(site.hows) == len(site.wording.words))
    passive = PARTICIPLE in tenses and cue not in usage.HAVE and (tenses == {PARTICIPLE} or _is_bare(site, cue))
    rest = _passive(site, plain) if passive else _active(site, plain)
    verb = _inflected(plain[0], tenses, cue)
    if rest is None or not verb or (GERUND in tenses and "".join(rest[1:2]).endswith("ing") and plain[1] not in SLOTS):
        return None
    return [site.tokens.cased[site.start].lower()] * negated + [*adverb, verb, *rest[1:]]


def _is_verb_here(site: Site, written: str, cue: str) -> bool:
    if (usage.is_determiner(cue) and cue not in ("that", "this", "me")) or "-" in site.tokens.tokens[
        site.start : site.end
    ]:
        return False
    if site.determiner() not in ("", "that", "this", "me") and (
        "adj" in lemmas(cue) or (written.endswith("ing") and site.precedes_noun())
    ):
        return False
    if written.endswith(("ing", "in")):
        described = site.determiner() or "adj" in lemmas(cue)
        return not (described and cue not in GRAMMAR_WORDS and "noun" not in lemmas(cue))
    if cue in usage.PREPOSITIONS - {"to"} or cue in usage.DEGREE - {"that", "this", "so"}:
        return False
    if ("adj" in lemmas(cue) and "noun" not in lemmas(cue)) or site.at(site.start - 2) == "very":
        return False
    if set(lemmas(cue)) == {"verb"} and cue not in _BEFORE_VERBS and not cue.endswith("s"):
        return False
    # After "is" or "got", only a participle is a verb.
    linked = lexicon.is_be(cue) or cue in usage.GET | usage.HAVE
    return not linked or (
        not written.endswith("s") and PARTICIPLE in _tenses(written, site.wording.words[0], site.hows[0], "")
    )


def _is_bare(site: Site, cue: str) -> bool:
    """A past form with no plain subject before it, and no object, which may be a participle: "Well roasted"."""
    return cue not in lexicon.SUBJECTS and _needs_object(site) and not _has_object(site)


def _forms(verb: str) -> tuple[str, ...]:
    """Indexed by tense, or empty if the verb is unknown."""
    known = [("",), ("",), ("being",), ("is",)] if verb == "be" else inflections(verb, "verb")
    if len(known) != 4 or not (known[0] and known[2] and known[3]):
        return ()
    past, participle, gerund, third = known
    regular = past[0].endswith("ed") or not participle
    return verb, *_PASTS.get(verb, (past[0], past[0] if regular else participle[0])), gerund[0], third[0]


def _tenses(written: str, lemma: str, how: str, cue: str, *, whole: bool = True) -> set[int]:
    known = inflections(lemma, "verb")
    if not whole or lemma == "be":
        tenses = {BASE} if written == lemma else set()
    elif how in (lexicon.SAME, lexicon.RESPELT):
        tenses = {BASE} | {tense for tense, forms in zip((PAST, PARTICIPLE), known, strict=False) if lemma in forms}
    elif written.endswith(("ing", "in")):
        tenses = {GERUND}
    elif written.endswith(("s", "z")):
        tenses = {THIRD}
    elif len(known) == 4 and known[1] and written in (*known[0], *known[1]):
        tenses = {tense for tense, forms in ((PAST, known[0]), (PARTICIPLE, known[1])) if written in forms}
    else:
        tenses = {PAST, PARTICIPLE}
    if cue in usage.MODALS or cue in usage.DO or cue == "to":
        return tenses & {BASE, GERUND}
    if cue in usage.HAVE or cue in usage.GET or lexicon.is_be(cue):
        return tenses & {PARTICIPLE, GERUND}
    if cue in lexicon.SUBJECTS:
        return tenses - {PARTICIPLE}
    return tenses


def _inflected(verb: str, tenses: set[int], cue: str) -> str:
    """`verb` in the one spelling that suits every possible tense, or ""."""
    if GERUND in tenses and verb in usage.STATES and (verb == "be" or cue not in usage.PREPOSITIONS):
        return ""
    if verb == "be" and tenses <= {BASE, PAST} and cue not in usage.MODALS and cue != "to":
        return _BE.get(cue, ("", ""))[PAST in tenses] if len(tenses) == 1 else ""
    forms = _forms(verb)
    options = {forms[tense] for tense in tenses} if forms else set()
    return options.pop() if len(options) == 1 else ""


def _needs_object(site: Site) -> bool:
    """The form is a lone verb, ends in a preposition, or has an empty slot for its object."""
    empty = any(slot in OBJECTS and not words for slot, words in site.fillings)
    endings = usage.PREPOSITIONS - lexicon.PARTICLES if site.fillings else usage.PREPOSITIONS
    return empty or len(site.form) == 1 or site.form[-1] in endings


def _has_object(site: Site) -> bool:
    follows = site.precedes_object() or (site.precedes_noun() and site.after not in usage.PREPOSITIONS)
    return _needs_object(site) and follows


def _passive(site: Site, plain: list[str]) -> list[str] | None:
    """Only a plain verb that takes the same object has a passive."""
    rest = [word for word in plain if word not in OBJECTS]
    if not _needs_object(site) or any(words for _, words in site.fillings) or plain[0] in usage.TAKES_NO_OBJECT:
        return None
    if plain[0] == "be" or not all(word in lexicon.PARTICLES for word in rest[1:]) or _has_object(site):
        return None
    if rest == plain and (len(plain) > 1 or plain[0] in usage.STANDS_ALONE):
        return None
    return rest if site.after in (EDGE, ",", "by", "for", "in") or site.after in usage.ADJUNCTS else None


def _active(site: Site, plain: list[str]) -> list[str] | None:
    slots = [words for slot, words in site.fillings if slot in OBJECTS]
    holes = [i for i, word in enumerate(plain) if word in SLOTS]
    if len(slots) == len(site.fillings) == 1:
        if not holes and _takes_object(plain):
            plain, holes = [*plain, "something"], [len(plain)]
        if not slots[0]:
            # "fob off the customers": the object follows, so the replacement must be able to come before it.
            rest = [word for word in plain if word not in OBJECTS]
            movable = len(holes) == 1 and set(plain[holes[0] + 1 :]) <= lexicon.PARTICLES
            pronoun = site.after in usage.OBJECT_PRONOUNS and holes != [len(plain) - 1]
            return rest if movable and _has_object(site) and not pronoun else None
    elif not site.fillings and holes == [len(plain) - 1] and plain[-1] in OBJECTS:
        return plain[:-1] if _has_object(site) else None
    elif not holes and _takes_clause(site, plain):
        return site.filled(plain)
    elif not holes and _has_object(site):
        return site.filled(plain) if _takes_object(plain) and _is_object_alone(site) else None
    words = site.filled(plain)
    return words if words and _is_complete(site, plain, has_object=bool(holes)) else None


def _takes_clause(site: Site, plain: list[str]) -> bool:
    """A clause follows, as in "I reckon it's fine", and the replacement can have one."""
    then = site.at(site.end + 1)
    opens = site.after in lexicon.SUBJECTS | {"that", "how", "why", "what"} or lexicon.is_contraction(site.after)
    opens |= site.after in ("it", "this", "there") and (lexicon.is_be(then) or then in usage.MODALS)
    return opens and plain[-1] in usage.TAKES_CLAUSE and len(plain) == 1


def _takes_object(plain: list[str]) -> bool:
    if len(plain) == 1:
        return plain[0] not in usage.TAKES_NO_OBJECT
    return plain[-1] in usage.PREPOSITIONS - {"away", "back", "around", "along"} and plain not in _COMPLETE


def _is_object_alone(site: Site) -> bool:
    """The object is no clause, and no particle, object or result follows a pronoun: "flag it up", "tickle me silly"."""
    then = site.at(site.end + 1)
    if site.after in usage.OBJECT_PRONOUNS:
        result = "adj" in lemmas(then) and "adv" not in lemmas(then) and site.after in lexicon.PERSONS - {"her"}
        more = then in lexicon.PARTICLES - {"in", "on"} or usage.is_determiner(then) or lexicon.is_be(then)
        return not (more or result)
    return not site.after.endswith("ing")


def _is_complete(site: Site, plain: list[str], *, has_object: bool) -> bool:
    """The replacement needs nothing more, and suits whatever follows."""
    if not has_object:
        if len(plain) == 1 and plain[0] not in usage.STANDS_ALONE:
            return False
        if plain[-1] in usage.PREPOSITIONS - lexicon.PARTICLES | {"on", "about", "through"}:
            return False
    after = site.after
    if after in (EDGE, ",", '"') or after in usage.ADJUNCTS or usage.is_adverb(after):
        return True
    if after in usage.PREPOSITIONS:
        free = after in ("in", "like", "without") or (len(site.form) > 1 and after in ("for", "by"))
        return free or any(usage.governs(word, after) for word in (plain[0], plain[-1]))
    return site.at(site.end + 1) in usage.TIMES or after in lexicon.SUBJECTS - {"you", "u"} or lexicon.is_be(after)
