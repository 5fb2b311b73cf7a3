"""Fit a replacement that is an adjective, an adverb, or a remark that stands by itself."""

from nativelike.model.glossary import words as lexicon
from nativelike.model.glossary.plain import usage
from nativelike.model.glossary.plain.site import EDGE, Site
from nativelike.model.text.dictionary import GRAMMAR_WORDS, inflections, is_ordinary, lemmas

_GRADING = (usage.DEGREE | {"a"}) - {"this"}
_PAUSES = (EDGE, ",", '"')


def fit_adjective(site: Site, plain: list[str]) -> list[str] | None:
    words = site.filled(plain)
    cue = site.at(site.governor())
    if not words or cue in lexicon.SUBJECTS | usage.MODALS | usage.DO | usage.HAVE | {"to"}:
        return None
    if site.form[-1] in usage.PREPOSITIONS and words[-1] in usage.PREPOSITIONS:
        return words if site.before not in usage.DEGREE and site.after not in _PAUSES else None
    if site.precedes_object() or site.after == "ass" or (words[-1] in usage.PREPOSITIONS - lexicon.PARTICLES):
        return None
    if site.before in usage.SCALING and words[0] in usage.UNGRADED:
        return None
    if cue in usage.LINKING | {"be", "been", "being"} and words[0] in usage.ACTIVITIES:
        return None
    if _goes_on(site):
        return None
    if cue in usage.GET and words[-1] not in usage.CHANGES:
        return None
    if site.is_inflected:
        return _compared(site, words)
    if site.before in usage.DEGREE or site.before.endswith("ly") or site.after in ("as", "af", "enough"):
        words = words[words[0] == "very" :]
        if len(words) != 1 or (site.before in ("more", "most") and words[0] in ("good", "bad")):
            return None
    if site.precedes_noun():
        phrase = any(word in GRAMMAR_WORDS - {"very"} for word in words) or words[0] in usage.ONLY_AFTER_VERBS
        # In "batshit crazy" it stands for "very".
        modified = "adj" in lemmas(site.after) and not (site.determiner() and "noun" in lemmas(site.after))
        return None if phrase or modified or (len(words) > 1 and not _is_graded(words)) else words
    if usage.is_determiner(site.before) and site.before not in usage.DEGREE:
        return None
    if site.after in usage.PREPOSITIONS - {"in", "as", "like", "without"}:
        return words if usage.governs(words[-1], site.after) or (site.after == "for" and len(words) == 1) else None
    return words if _is_predicate(site) else None


def _goes_on(site: Site) -> bool:
    """A word beside the match belongs to the idiom too: "as clear as mud", "not the brightest crayon in the box"."""
    compared = site.before == "as" and "as" in site.form and site.after != "as"
    return compared or ("the" in site.form and (site.after, site.at(site.end + 1)) == ("in", "the"))


def _is_graded(words: list[str]) -> bool:
    return len(words) == 2 and (words[0] == "very" or words[0].endswith("ly"))


def _is_predicate(site: Site) -> bool:
    """It follows "is" or "seems", or stands alone, and is no part of a phrase such as "go nuts"."""
    place = site.start - 1
    while site.at(place) in _GRADING or usage.is_adverb(site.at(place)):
        place -= 1
    cue = site.at(place)
    return (
        lexicon.is_be(cue) or cue in usage.LINKING or cue in (*_PAUSES, "and", "or", "but", "its") or cue.endswith("'s")
    )


def _compared(site: Site, words: list[str]) -> list[str] | None:
    written = site.at(site.places[-1])
    if len(site.hows) > 1 or lexicon.ADJECTIVE not in site.hows[0] or len(words) > 1:
        return None
    predicate = _is_predicate(site) and site.before not in ("a", "an")
    if not (site.after == "than" or site.precedes_noun() or predicate):
        return None
    most = written.endswith("st")
    known = inflections(words[0], "adj")
    short = known[most] if len(known) == 2 and (len(words[0]) <= 5 or words[0].endswith("y")) else ()
    return [short[0]] if short else ["most" if most else "more", *words]


def fit_adverb(site: Site, plain: list[str]) -> list[str] | None:
    words = site.filled(plain)
    if not words or site.is_inflected or (usage.is_determiner(site.before) and not site.precedes_noun()):
        return None
    if site.form[-1] in usage.PREPOSITIONS - lexicon.PARTICLES or words[-1] in usage.PREPOSITIONS:
        return words if words[-1] in usage.PREPOSITIONS and site.after not in _PAUSES else None
    if words[-1] in usage.LEADING and len(words) == 1 and site.after in _PAUSES:
        return None
    if site.before in ("right", "straight", "way") and words[0] not in usage.PREPOSITIONS:
        return None
    if site.after in ("of", "to", "with", "that", "as") or (
        site.before in usage.DEGREE - {"that", "this", "so"} and len(words) > 1
    ):
        return None
    if len(site.form) > 1:
        # "over the moon" can follow "is", but "happily" cannot.
        adverb = words[-1].endswith("ly")
        if (
            site.before in _PAUSES
            and site.after.endswith("s")
            and site.after not in GRAMMAR_WORDS
            and "'" not in site.after
        ):
            return None
        return (
            None
            if (adverb and lexicon.is_be(site.at(site.governor())) and site.after in _PAUSES) or site.precedes_noun()
            else words
        )
    inside = site.before not in _PAUSES and site.after not in _PAUSES and site.after not in usage.ADJUNCTS
    if words[0] in ("very", "extremely") and len(words) == 1:
        return words if "adj" in lemmas(site.after) else None
    return None if inside and len(words) > 1 and site.precedes_noun() else words


def fit_remark(site: Site, plain: list[str]) -> list[str] | None:
    words = site.filled(plain)
    if not words or site.is_inflected:
        return None
    opens, closes = site.before in _PAUSES, site.after in _PAUSES
    if opens and closes:
        return words
    if _abbreviates(site.form, words):
        inside = usage.is_determiner(site.before) or (
            words[0] in usage.PREPOSITIONS and not opens and site.precedes_noun()
        )
        return None if inside and not closes else words
    # An aside such as "in my opinion" can open or close a clause without a comma.
    aside = words[0] in ("in", "to", "by", "for", "as", "if") and words[-1] not in usage.PREPOSITIONS
    return (
        words
        if aside and (closes or (opens and site.after in lexicon.SUBJECTS)) and not lexicon.is_be(site.before)
        else None
    )


def _abbreviates(form: list[str], words: list[str]) -> bool:
    """The form is the replacement with letters left out, as "idk" is."""
    if len(form) > 1 or is_ordinary(form[0]):
        return False
    letters = iter("".join(words).lower())
    return form[0][0] == words[0][0].lower() and all(letter in letters for letter in form[0] if letter.isalpha())
