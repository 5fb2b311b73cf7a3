"""Choose where each level draws its lines, from findings in held-out texts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from nativelike.model.manifest import Levels
from nativelike.model.results import Level
from nativelike.model.scanning.flagging import UNSURE, reaches
from nativelike.model.scanning.windows import Finding
from nativelike.model.text.sensitive import has_sensitive_phrase
from nativelike.model.training.evaluation import Label
from nativelike.model.training.labels import Labelled
from nativelike.model.training.ranker import HeldOut
from nativelike.model.training.survey import Example

# Each is a little tighter than what its level promises, because it is chosen on a sample.
DEFAULT_WRONG, STRICT_PRECISION, SILENCED = 0.13, 0.96, 0.018
ASKED_WRONG = 0.24
"""Looser than the promise: quick labelling passes miss grade 1 spans, so some right flags count as wrong."""
LOWEST_LEVEL = 0.2
"""A lower level would add mostly grade 1 flags: the measure does not mind them, but readers do."""
SURE_FIT = 0.8
FEWEST_FLAGS = 30
GATE_LOSS = 0.025
"""The share of right default flags that each early exit may cost. They are the doubtful ones, so F1 falls far less."""
SENSITIVE_GATE_LOSS = 0.03
"""The share of passages judged sensitive, most of which are borderline, that each early exit may let go."""
NEVER = 99.0
Scored = Sequence[tuple[Example, Sequence[Finding]]]


class Outcomes:
    """How each finding would be counted, as arrays, so that thousands of levels can be tried."""

    def __init__(self, scored: Scored) -> None:
        rows = []
        claimed: set[tuple[Labelled, Label]] = set()
        for example, findings in scored:
            for finding in sorted(findings, key=lambda finding: finding.nothing):
                label = example.label_of((finding.start, finding.end))
                if label and (example.row, label) in claimed:
                    label = None
                elif label:
                    claimed.add((example.row, label))
                sure = finding.other is None and finding.fit >= SURE_FIT
                grade, required = (label.grade, label.required) if label else (0, False)
                rows.append((round(finding.score, 2), finding.nothing, sure, grade, required))
        self.score, self.nothing, self.sure, self._grade, self._required = np.array(rows).reshape(-1, 5).T
        self._wanted = sum(label.required for row in {e.row for e, _ in scored} for label in row.labels)

    def figures(self, flagged: np.ndarray) -> dict[str, Any]:
        wrong, _, hits = np.bincount(self._grade[flagged].astype(int), minlength=3)
        precision, recall = hits / max(hits + wrong, 1), self._required[flagged].sum() / max(self._wanted, 1)
        f1, flags = 2 * precision * recall / (precision + recall or 1), flagged.sum()
        return {"flags": flags, "precision": precision, "recall": recall, "f1": f1, "wrong": wrong / max(flags, 1)}


def choose_levels(scored: Scored) -> Levels:
    """The best F1 that is not too often wrong; the most recall that is precise enough; the most that can be said."""
    found = Outcomes(scored)

    def default_flags(level: float, doubt: float) -> np.ndarray:
        return (found.score >= level) & (found.nothing <= doubt * found.score)

    def default_merit(pair: tuple[float, float]) -> tuple[float, ...]:
        figures = found.figures(default_flags(*pair))
        return -max(figures["wrong"], DEFAULT_WRONG), round(figures["f1"], 3), pair[0], -pair[1]

    default, doubt = max(product(_steps(LOWEST_LEVEL, 0.6, 0.02), _steps(0.6, 2.1, 0.1)), key=default_merit)
    flagged = default_flags(default, doubt)

    def strict_merit(pair: tuple[float, float]) -> tuple[float, ...]:
        figures = found.figures(flagged & (found.sure > 0) & (found.score >= pair[0]) & (found.nothing <= pair[1]))
        enough = min(figures["flags"], FEWEST_FLAGS)
        return enough, min(figures["precision"], STRICT_PRECISION), round(figures["recall"], 3), pair[0]

    strict, sure = max(product(_steps(max(default, 0.4), 0.95, 0.05), _steps(0.02, UNSURE, 0.01)), key=strict_merit)

    def asked_wrong(level: float) -> float:
        return found.figures(flagged | (1 - found.nothing >= level))["wrong"]

    asked = min(_steps(0.2, 0.9, 0.01), key=lambda level: (max(asked_wrong(level), ASKED_WRONG), level))
    return Levels(default, strict, asked, doubt, sure, SURE_FIT)


def choose_cd_levels(scored: Scored) -> Levels:
    found = Outcomes(scored)
    figures = {level: found.figures(found.score >= level) for level in _steps(0.05, 0.99, 0.01)}
    default = max(figures, key=lambda level: (figures[level]["f1"], level))
    higher = [level for level in figures if level >= default and figures[level]["flags"] >= FEWEST_FLAGS] or [default]
    return Levels(default, max(higher, key=lambda level: min(figures[level]["precision"], STRICT_PRECISION)))


def choose_sensitive(held_out: HeldOut, otherwise: float) -> float:
    """With the phrases, it silences `SILENCED` of the other texts. Without such labels it is `otherwise`."""
    highest: dict[Labelled, float] = {}
    for example, own in zip(held_out.examples, held_out.sensitivities, strict=False):
        if example.row.sensitive is False:
            own = NEVER if has_sensitive_phrase(example.row.text) else own
            highest[example.row] = max(own, highest.get(example.row, -NEVER))
    return round(float(np.quantile(list(highest.values()), 1 - SILENCED)), 2) if highest else otherwise


def choose_gates(held_out: HeldOut, findings: Sequence[Sequence[Finding]], levels: Levels) -> Levels:
    right = [
        suspicions
        for example, own, suspicions in zip(held_out.examples, findings, held_out.suspicions, strict=False)
        for finding in own
        if reaches(finding, levels, Level.DEFAULT) and example.row.literal is None
        if (label := example.label_of((finding.start, finding.end))) and label.grade == 2
    ]
    # Too few would set the gates by chance.
    if len(right) < 1 / GATE_LOSS or not right[0]:
        return replace(levels, gates=())
    judged = np.array(held_out.suspicions)[np.array(held_out.sensitivities) > levels.sensitive]
    expression = np.quantile(np.array(right)[..., 0], GATE_LOSS, 0)
    sensitive = np.quantile(judged[..., 1], SENSITIVE_GATE_LOSS, 0) if len(judged) else np.full(len(expression), NEVER)
    return replace(levels, gates=np.stack([expression, sensitive], 1).round(2).tolist())


def _steps(low: float, high: float, step: float) -> list[float]:
    return np.arange(low, high, step).round(2).tolist()
