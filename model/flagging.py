"""From a text's findings to its flags: levels, a community's own rules, offsets and meanings."""

from collections.abc import Iterator, Sequence

from nativelike.model.community import Community
from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.patterns import Shape
from nativelike.model.logistic import logit, sigmoid
from nativelike.model.plain import replacement
from nativelike.model.results import Flag
from nativelike.model.text.folding import fold
from nativelike.model.text.sentences import Tokens
from nativelike.model.windows import Finding, without_overlap

DECIDED = 0.5
"""Verdicts that move the log-odds this far replace the ranker's view of whether a flag is doubtful."""


def to_flags(
    text: str,
    windows: Sequence[tuple[Tokens, Sequence[Finding]]],
    glossary: Glossary,
    level: float,
    community: Community | None,
) -> tuple[Flag, ...]:
    found = [flag for tokens, own in windows for flag in _passing(text, tokens, own, glossary, level, community)]
    found.sort(key=lambda flag: -flag.score)
    if community and community.entries:
        own = [flag for tokens, _ in windows for flag in _own_entries(text, tokens, community.glossary)]
        found = sorted(own, key=lambda flag: flag.start - flag.end) + found
    # Mutes come last, or a muted expression would give way to a part of itself.
    flags = without_overlap(found, lambda flag: (flag.start, flag.end))
    return tuple(flag for flag in flags if not (community and community.is_muted(flag.expression, flag.text)))


def _passing(
    text: str,
    tokens: Tokens,
    findings: Sequence[Finding],
    glossary: Glossary,
    level: float,
    community: Community | None,
) -> Iterator[Flag]:
    for finding in findings:
        entry = None if finding.entry is None else glossary.entries[finding.entry]
        score, shift = finding.score, 0.0
        if community and community.verdicts:
            written = text[slice(*tokens.offsets(finding.start, finding.end))]
            shift = community.shift(entry.form if entry else fold(written), finding.features)
            score = float(sigmoid(logit(score) + shift))
        doubtful = finding.doubtful if abs(shift) < DECIDED else shift < 0 and score < 0.5
        if round(score, 2) >= level and not doubtful:
            yield _flag(text, tokens, finding, entry, round(score, 2))


def _own_entries(text: str, tokens: Tokens, glossary: Glossary) -> Iterator[Flag]:
    for match in glossary.find(tokens.tokens):
        if match.shape <= Shape.PASSIVE:
            finding = Finding(match.start, match.end, 1.0, 0.0, places=match.places if match.exact else ())
            yield _flag(text, tokens, finding, glossary.entries[match.senses[0]], 1.0)


def _flag(text: str, tokens: Tokens, finding: Finding, entry: Entry | None, score: float) -> Flag:
    start, end = tokens.offsets(finding.start, finding.end)
    return Flag(
        start,
        end,
        text[start:end],
        entry.form if entry else None,
        entry.meaning if entry else None,
        score,
        round(finding.cd_score, 2),
        plain=replacement(entry, tokens.tokens, finding.start, finding.places) if entry else None,
        tags=entry.tags if entry else (),
        features={**finding.features, "logit": round(logit(finding.score), 2)} if finding.features else {},
    )
