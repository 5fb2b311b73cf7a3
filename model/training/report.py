"""Measure a trained model, and what each of its parts adds, on the held-out texts."""

from collections.abc import Sequence

import numpy as np
from rich.progress import track

from nativelike.model.compute.timing import Stopwatch
from nativelike.model.detector import Detector
from nativelike.model.glossary import Glossary
from nativelike.model.manifest import Levels
from nativelike.model.ranking.candidates import Prepared
from nativelike.model.results import Level, Method
from nativelike.model.scanning.flagging import to_flags
from nativelike.model.scanning.methods import find
from nativelike.model.scanning.parts import Parts
from nativelike.model.scanning.windows import Finding, Found
from nativelike.model.text.passages import Passage, to_passages
from nativelike.model.text.sentences import Tokens, split_sentences
from nativelike.model.training.evaluation import measure, overlaps
from nativelike.model.training.labels import Labelled
from nativelike.model.training.levels import Scored
from nativelike.model.training.survey import Example

MOST_SEARCHED = 6000
MOST_IDIOM_USES = 1500
"""Of each kind."""


def graded(examples: Sequence[Example], findings: Sequence[Sequence[Finding]]) -> Scored:
    return [pair for pair in zip(examples, findings, strict=True) if pair[0].row.literal is None]


def figures_at(scored: Scored, glossary: Glossary, levels: Levels, level: Level = Level.DEFAULT) -> dict[str, float]:
    by_row: dict[int, tuple[Labelled, list[tuple[Tokens, Sequence[Finding]]]]] = {}
    for example, findings in scored:
        by_row.setdefault(id(example.row), (example.row, []))[1].append((example.tokens, findings))
    return measure((row.labels, to_flags(row.text, own, glossary, levels, level, None)) for row, own in by_row.values())


def searched(rows: Sequence[Labelled], parts: Parts, method: Method) -> Scored:
    """What the paper's rule or the trained search finds on its own, in some of the texts."""
    examples = [
        Example(row, passage, tokens, (), 0)
        for row in rows[:: -(-len(rows) // MOST_SEARCHED)]
        for passage, tokens in to_passages(row.text, split_sentences(row.text))
    ]
    found: dict[Passage, Found] = {}
    for first in track(range(0, len(examples), 256), "Searching held-out texts"):
        batch = [Prepared(example.passage) for example in examples[first : first + 256]]
        found |= find(parts, batch, method, Stopwatch(), classify=False)[0]
    return [(example, found[example.passage].findings) for example in examples]


def idiom_figures(detector: Detector, rows: Sequence[Labelled]) -> dict[str, float]:
    """The shares of idiomatic and of literal uses that are flagged."""
    figures: dict[str, float] = {}
    for name, literal in (("idiomatic", False), ("literal", True)):
        if own := [row for row in rows if row.literal is literal]:
            own = own[:: -(-len(own) // MOST_IDIOM_USES)]
            pairs = zip(own, detector.scan([row.text for row in own], sentences=False), strict=True)
            flagged = [any(overlaps(flag, row.labels[0]) for flag in result.flags) for row, result in pairs]
            figures |= {name: round(float(np.mean(flagged)), 3), f"{name}_uses": len(own)}
    return figures
