"""Labelled sentences as the detector sees them: tokens, glossary matches, and the grade of each match."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rich.progress import track

from nativelike.model.evaluation import MATCHING, Label, dice
from nativelike.model.glossary import Glossary, Match
from nativelike.model.labels import Labelled
from nativelike.model.ranking import EASY, HARD, NONE
from nativelike.model.text.sentences import Tokens, split_sentences

HELD_OUT_FOLDS = (0, 1, 2)
"""Neither network sees these natural sentences, so the final ranker can learn how far to trust the networks."""
IDIOM_TEST_FOLDS = (1, 2)
"""Nothing at all is fitted on these idiom uses."""


@dataclass(frozen=True, slots=True)
class Example:
    row: Labelled
    window: Tokens
    matches: tuple[Match, ...]
    answers: tuple[Label | None, ...]
    """For each match, the label that it is the best match for."""
    near: tuple[bool, ...]
    """For each match, whether it overlaps a label enough to be credited with it, best or not."""

    @property
    def held_out(self) -> bool:
        return self.row.fold in HELD_OUT_FOLDS and not self.row.enriched

    def allowed(self, label: Label | None) -> np.ndarray:
        """Which of the three grades are right for a candidate that answers `label`."""
        if label is None or self.row.literal:
            return np.arange(3) == NONE
        return np.isin(np.arange(3), (EASY, HARD) if self.row.literal is False else label.grade)

    def token_span(self, label: Label) -> tuple[int, int] | None:
        window = self.window
        inside = [i for i, start in enumerate(window.starts) if start < label.end and window.ends[i] > label.start]
        return (inside[0], inside[-1] + 1) if inside else None


def build_examples(rows: Sequence[Labelled], glossary: Glossary) -> list[Example]:
    examples = []
    for row in track(rows, "Matching the glossary"):
        for window in (window for sentence in split_sentences(row.text) for window in sentence.windows()):
            matches = glossary.find(window.tokens)
            overlap = np.array(
                [[dice(window.offsets(m.start, m.end), (s.start, s.end)) for s in row.labels] for m in matches]
            ).reshape(len(matches), len(row.labels))
            best = overlap >= np.maximum(overlap.max(0, initial=0) - 0.2, MATCHING)
            answers = [row.labels[o.argmax()] if b.any() else None for o, b in zip(overlap, best, strict=True)]
            near = [bool(own.any()) for own in overlap >= MATCHING]
            if row.literal is None:
                examples.append(Example(row, window, tuple(matches), tuple(answers), tuple(near)))
            elif known := [m for m, answer in zip(matches, answers, strict=True) if answer and len(m.places) > 1]:
                examples.append(Example(row, window, tuple(known), row.labels * len(known), (True,) * len(known)))
    return examples
