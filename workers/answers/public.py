"""Answers that everyone can see. They leave out slurs, never repeat what someone typed, and never ask the explainer."""

from collections.abc import Sequence

from nativelike.model import Certainty, Flag
from nativelike.model.glossary.lookup import LONGEST_QUERY, Fit
from nativelike.stream.store.posts import Line
from nativelike.stream.store.suggestions import Suggestion
from nativelike.workers.answers import wording
from nativelike.workers.answers.private import Answers
from nativelike.workers.answers.records import Reader

MOST_SENSES = 4


def defined(answers: Answers, community: str, query: str) -> tuple[str, list[Line]]:
    """The senses of an expression, and a sentence if they are a guess or there are none."""
    reader, query = Reader(community), query[:LONGEST_QUERY]
    reference = answers.reference(reader)
    found, words = reference.find(query), reference.shipped.lookup.asked_about(query)
    fit = found[0].fit if found else Fit.NEAR
    # A wrong guess costs more in public: a word inside the question counts only if it always has that sense.
    sure = (
        f.entry for f in found if f.fit is fit and (fit <= Fit.PART or (fit is Fit.WITHIN and f.entry.use == "always"))
    )
    lines = [Line(e.form, labelled(e.meaning, e.tags), sense=e.key) for e in sure if "slur" not in e.tags]
    if lines:
        return "" if fit is Fit.EXACT else wording.CLOSEST, lines[:MOST_SENSES]
    queued = fit > Fit.PART and not reference.is_muted(words) and answers.suggest(reader, Suggestion(words))
    return wording.NOT_KNOWN if queued else wording.NO_ENTRY, []


def explained(flags: Sequence[Flag], threshold: float | None) -> list[Line]:
    """Hardest first."""
    lines: dict[tuple[str, str], Line] = {}
    for flag in sorted(flags, key=lambda flag: -flag.score):
        if flag.score < (threshold or 0) or "slur" in flag.tags:
            continue
        unsure = flag.certainty is Certainty.UNSURE
        for meaning, sense in ((flag.meaning, flag.sense), (flag.other_meaning, None)):
            if meaning:
                text = labelled(meaning, flag.tags)
                line = Line(flag.expression, text, sense=sense or "", score=flag.score, unsure=unsure)
                lines.setdefault((flag.expression, meaning), line)
    return list(lines.values())


def labelled(meaning: str, tags: Sequence[str]) -> str:
    """A reader who is about to use a new word needs to know that it may offend."""
    return f"{meaning} ({'very offensive' if 'slur' in tags else 'may offend'})" if tags else meaning
