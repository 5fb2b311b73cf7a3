"""From what a look-up found to what a reader is shown."""

from collections.abc import Sequence

from nativelike.model.glossary.lookup import LONGEST_QUERY, Fit, Found
from nativelike.model.text.folding import fold
from nativelike.workers.answers.plausible import rarest_words
from nativelike.workers.answers.records import Answer, Gloss
from nativelike.workers.answers.reference import Reference

MOST_GUESSES = 4
MOST_RELATED = 3


def defined(reference: Reference, query: str, found: Sequence[Found]) -> Answer:
    """The senses that fit best. The other forms are only named."""
    if not found:
        return Answer()
    fit, form = found[0].fit, found[0].entry.form
    shown = [f for f in found if f.fit is fit and (fit is not Fit.TYPO or f.entry.form == form)]
    if fit is Fit.WITHIN and len({f.words for f in shown}) >= MOST_GUESSES:
        shown = [f for f in shown if f is next(other for other in shown if other.words == f.words)]
    elif fit > Fit.TYPO:
        shown = shown[:MOST_GUESSES]
    glosses = tuple(
        Gloss(
            _as_typed(query, f.words) if fit in (Fit.EXACT, Fit.WITHIN) else f.entry.form,
            (reference.sense(f.entry),),
            unsure=fit is Fit.WITHIN and f.entry.use != "always",
        )
        for f in shown
    )
    others = [f for f in found if all(f.entry.form != one.entry.form for one in shown)]
    return Answer(glosses, related_forms(others), guessed=fit is not Fit.EXACT)


def related_forms(found: Sequence[Found]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(f.entry.form for f in found if not f.entry.tags))[:MOST_RELATED]


def _as_typed(query: str, words: str) -> str:
    at = fold(query).find(words)
    return query[at : at + len(words)] if at >= 0 and len(fold(query)) == len(query) else words


def worth_defining(reference: Reference, prose: str) -> tuple[str, ...]:
    """Words of the message, with those that have an entry first."""
    listed = [found.words for found in reference.find(prose[:LONGEST_QUERY]) if found.fit in (Fit.EXACT, Fit.WITHIN)]
    rare = [word for word in rarest_words(prose)[:10] if not reference.is_muted(word)]
    rare.sort(key=lambda word: not reference.shipped.glossary.define(word))
    return tuple(dict.fromkeys(words for words in listed + rare if len(words) < 60))[:MOST_RELATED]
