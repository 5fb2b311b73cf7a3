"""From a text's findings to its flags: levels, a community's own rules, offsets and meanings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from nativelike.model.compute.logistic import logit, sigmoid
from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.community import Community
from nativelike.model.glossary.patterns import Shape
from nativelike.model.glossary.plain import replacement
from nativelike.model.manifest import Levels
from nativelike.model.ranking.ranker import CLOSE
from nativelike.model.results import Certainty, Flag, Level
from nativelike.model.scanning.windows import Finding, without_overlap
from nativelike.model.text.sentences import Tokens

UNSURE = 0.5
"""A flag is unsure if it is this likely to be no expression, or to have another meaning."""
REWRITTEN = 0.9
LEAST_FIT = {Level.ASKED: 0.25, Level.DEFAULT: 0.8, Level.STRICT: 0.88}
"""A meaning that is less likely to fit is not given: the glossary probably lacks the sense."""
PLAINLY_HARD, LEAST_FIT_IF_PLAINLY_HARD = 0.8, 0.5
"""At such a score a literal use or a name is rare, and the reader needs the meaning most."""


def to_flags(
    text: str,
    passages: Sequence[tuple[Tokens, Sequence[Finding]]],
    glossary: Glossary,
    levels: Levels,
    level: Level,
    community: Community | None,
) -> tuple[Flag, ...]:
    found = []
    for tokens, findings in passages:
        for finding in findings:
            entry = None if finding.entry is None else glossary.entries[finding.entry]
            judged = finding
            if community and community.verdicts:
                expression = entry.form if entry else text[slice(*tokens.offsets(finding.start, finding.end))]
                judged = _shifted(finding, community.shift(expression))
            if reaches(judged, levels, level):
                other = None if finding.other is None else glossary.entries[finding.other]
                if community and community.entries:
                    entry, other = entry and community.corrected(entry), other and community.corrected(other)
                flag = _flag(text, tokens, judged, entry, certainty(judged, levels), other)
                if _given_fit(finding) < _least_fit(judged, level):
                    flag = replace(flag, meaning=None, sense=None, other_meaning=None)
                found.append(flag if judged is finding else replace(flag, features={"logit": logit(finding.score)}))
    found.sort(key=lambda flag: -flag.score)
    if community and community.glossary.entries:
        own = [flag for tokens, _ in passages for flag in _own_entries(text, tokens, community.glossary)]
        found = sorted(own, key=lambda flag: flag.start - flag.end) + found
    # Mutes come last, or a muted expression would give way to a part of itself.
    flags = without_overlap(found, lambda flag: (flag.start, flag.end))
    return tuple(flag for flag in flags if not (community and community.is_muted(flag.expression, flag.text)))


def reaches(finding: Finding, levels: Levels, level: Level) -> bool:
    """Each level gives all that the stricter ones do."""
    score = round(finding.score, 2)
    # A wrong flag costs trust, so one that is too likely to be no expression is not raised.
    by_default = score >= levels.default and finding.nothing <= levels.doubt * finding.score
    if level is Level.ASKED:
        return by_default or 1 - finding.nothing >= levels.asked
    if level is Level.STRICT:
        return by_default and score >= levels.strict and certainty(finding, levels) is Certainty.SURE
    return by_default


def certainty(finding: Finding, levels: Levels) -> Certainty:
    if finding.other is not None or finding.nothing > UNSURE or (finding.entry is not None and finding.fit < UNSURE):
        return Certainty.UNSURE
    return Certainty.SURE if finding.nothing <= levels.sure and finding.fit >= levels.sure_fit else Certainty.LIKELY


def _least_fit(finding: Finding, level: Level) -> float:
    return LEAST_FIT_IF_PLAINLY_HARD if level is Level.DEFAULT and finding.score >= PLAINLY_HARD else LEAST_FIT[level]


def _given_fit(finding: Finding) -> float:
    """The least chance that a meaning which is given fits. Two close senses share it, and both are given."""
    return finding.fit if finding.other is None else finding.fit * (1 + CLOSE)


def _shifted(finding: Finding, shift: float) -> Finding:
    """What verdicts take from its being an expression goes to its being none, and the reverse."""
    if not shift:
        return finding
    before = min(max(finding.score, 0.001), 0.999)
    score = float(sigmoid(logit(before) + shift))
    if shift < 0:
        return replace(finding, score=score, nothing=1 - (1 - finding.nothing) * score / before)
    return replace(finding, score=score, nothing=finding.nothing * (1 - score) / (1 - before))


def _own_entries(text: str, tokens: Tokens, glossary: Glossary) -> Iterator[Flag]:
    for match in glossary.find(tokens.tokens, tokens.cased):
        if match.shape <= Shape.PASSIVE:
            finding = Finding(match.start, match.end, 1.0, 0.0, places=match.places if match.exact else ())
            yield _flag(text, tokens, finding, glossary.entries[match.senses[0]], Certainty.SURE)


def _flag(
    text: str, tokens: Tokens, finding: Finding, entry: Entry | None, sureness: Certainty, other: Entry | None = None
) -> Flag:
    start, end = tokens.offsets(finding.start, finding.end)
    flag = Flag(start, end, text[start:end], None, None, round(finding.score, 2), round(finding.cd_score, 2))
    if not entry:
        return replace(flag, certainty=sureness)
    # A rewrite hides the writer's words, so it needs a surer sense than a gloss does.
    rewritten = sureness is not Certainty.UNSURE and finding.fit >= REWRITTEN
    return replace(
        flag,
        form=entry.form,
        meaning=entry.meaning,
        plain=replacement(entry, tokens, finding.start, finding.end, finding.places) if rewritten else None,
        tags=tuple(dict.fromkeys((*entry.tags, *(other.tags if other else ())))),
        sense=entry.key,
        other_meaning=other.meaning if other else None,
        certainty=sureness,
    )
