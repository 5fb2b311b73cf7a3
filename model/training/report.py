"""Choose a trained model's levels, and measure what each of its parts adds, on the held-out sentences."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from rich.progress import track

from nativelike.model.cd.search import paper_rule
from nativelike.model.detector import Detector
from nativelike.model.evaluation import measure, overlaps
from nativelike.model.flagging import to_flags
from nativelike.model.glossary import Glossary
from nativelike.model.labels import Labelled
from nativelike.model.manifest import Levels, Manifest
from nativelike.model.parts import Parts
from nativelike.model.ranking.candidates import FEATURES
from nativelike.model.text.sentences import Tokens
from nativelike.model.training.examples import IDIOM_TEST_FOLDS, Example
from nativelike.model.training.ranker import HeldOut, cross_validate, to_windows
from nativelike.model.windows import Finding

STRICT_PRECISION = 0.91
"""Above the 0.90 that the level promises, because the threshold is chosen on a sample."""
LOWEST_LEVEL = 0.2
"""A lower level would add mostly grade 1 flags: the measure does not mind them, but readers do."""
FEWEST_FLAGS = 30
MOST_SEARCHED = 6000
MOST_IDIOM_USES = 4000
_FROM_CD, _FROM_CONTEXT = (
    {"cd", "hint", "native"},
    {"context_marked", "context_hard", "literal", "sense_fit", "sense_hard", "sense_rare"},
)
Scored = Sequence[tuple[Example, list[Finding]]]


def report(held_out: HeldOut, parts: Parts, idiom_uses: Sequence[Labelled], seed: int) -> dict[str, Any]:
    def ranked(without: set[str]) -> tuple[Levels, dict[str, Any]]:
        return choose_levels(cross_validate(_without(held_out, without), seed), parts.glossary, LOWEST_LEVEL)

    levels, whole = ranked(set())
    paper, searched = _search(held_out, parts)
    cd_levels, cd = choose_levels(searched, Glossary(()), 0.05)
    figures = {
        "sentences": sum(example.row.literal is None for example in held_out.examples),
        "paper": _measure(_flagged(paper, Glossary(()), 0), 0),
        "cd": cd["default"],
        "glossary": ranked(_FROM_CD | _FROM_CONTEXT)[1]["default"],
        "glossary_and_cd": ranked(_FROM_CONTEXT)[1]["default"],
        "glossary_and_context": ranked(_FROM_CD)[1]["default"],
        **whole,
    }
    detector = Detector(Manifest(parts.folder, {}, levels, cd_levels), parts.device)
    uses = _idiom_figures(detector, [row for row in idiom_uses if row.fold in IDIOM_TEST_FOLDS])
    return {"levels": asdict(levels), "cd_levels": asdict(cd_levels), "held_out": figures, "idiom_uses": uses}


def choose_levels(scored: Scored, glossary: Glossary, lowest: float) -> tuple[Levels, dict[str, Any]]:
    """The default level has the best F1, and the strict one is the lowest that is precise enough, or comes closest."""
    flagged = _flagged(scored, glossary, lowest)
    figures = {level: _measure(flagged, level) for level in np.arange(lowest, 0.99, 0.01).round(2).tolist()}
    default = max(figures, key=lambda level: (figures[level]["f1"], level))
    higher = [level for level in figures if level >= default and figures[level]["flags"] >= FEWEST_FLAGS] or [default]
    strict = max(higher, key=lambda level: min(figures[level]["precision"], STRICT_PRECISION))
    return Levels(default, strict), {"default": figures[default], "strict": figures[strict]}


def _flagged(scored: Scored, glossary: Glossary, level: float) -> list[tuple[Labelled, Sequence[Any]]]:
    by_row: dict[Labelled, list[tuple[Tokens, list[Finding]]]] = {}
    for example, findings in scored:
        if findings or example.row.labels:
            by_row.setdefault(example.row, []).append((example.window, findings))
    return [(row, to_flags(row.text, own, glossary, level, None)) for row, own in by_row.items()]


def _measure(flagged: Sequence[tuple[Labelled, Sequence[Any]]], level: float) -> dict[str, float]:
    return measure((row.labels, [flag for flag in flags if flag.score >= level]) for row, flags in flagged)


def _without(held_out: HeldOut, names: set[str]) -> HeldOut:
    """The candidates with some features blanked, and without the CD search's own if its features go."""
    kept = np.array([name not in names for name in FEATURES])
    candidates = [
        [replace(c, features=tuple(c.features * kept)) for c in own if c.judged or "cd" not in names]
        for own in held_out.candidates
    ]
    return replace(held_out, candidates=candidates)


def _search(held_out: HeldOut, parts: Parts) -> tuple[Scored, Scored]:
    """What the paper's rule and the trained search find on their own."""
    examples = [example for example in held_out.examples if example.row.literal is None]
    examples = examples[:: -(-len(examples) // MOST_SEARCHED)]
    paper: list[list[Finding]] = []
    searched: list[list[Finding]] = []
    for first in track(range(0, len(examples), 256), "Searching held-out sentences"):
        windows = to_windows(examples[first : first + 256], parts)
        paper += paper_rule(parts.classifier, windows, parts.classifier.outputs([w.pieces.ids for w in windows]))
        searched += parts.search.search(windows)
    return list(zip(examples, paper, strict=True)), list(zip(examples, searched, strict=True))


def _idiom_figures(detector: Detector, rows: Sequence[Labelled]) -> dict[str, float]:
    """The share of idiomatic and of literal uses that are flagged."""
    if not rows:
        return {}
    rows = rows[:: -(-len(rows) // MOST_IDIOM_USES)]
    results = detector.scan([row.text for row in rows])
    flagged = np.array([any(overlaps(f, row.labels[0]) for f in r.flags) for row, r in zip(rows, results, strict=True)])
    literal = np.array([row.literal for row in rows])
    shares = {
        name: flagged[own].sum() / max(own.sum(), 1) for name, own in (("idiomatic", ~literal), ("literal", literal))
    }
    return {"uses": len(rows)} | {name: round(float(share), 3) for name, share in shares.items()}
