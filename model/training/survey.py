"""Every glossary match in the labelled texts, with how it was labelled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from rich.progress import track

from nativelike.model.glossary import Entry, Glossary
from nativelike.model.ranking import NONE
from nativelike.model.ranking.prior import Matched, find_matches
from nativelike.model.scanning.windows import Span, dice
from nativelike.model.text.passages import Passage, to_passages
from nativelike.model.text.sentences import Tokens, split_sentences
from nativelike.model.text.vocabulary import Vocabulary
from nativelike.model.training.evaluation import MATCHING, Label
from nativelike.model.training.labels import Labelled

Fit = Callable[[Label, Sequence[Entry]], list[float]]
"""How far each of these senses is the label's meaning, from 0 to 1."""
UNMARKED = np.eye(3, dtype=np.float32)[NONE]


@dataclass(frozen=True, slots=True)
class Example:
    """A passage of a held-out text."""

    row: Labelled
    passage: Passage
    tokens: Tokens
    matches: Sequence[Matched]
    first: int
    """The number of its first match in the survey."""

    def label_of(self, span: Span) -> Label | None:
        """The one that a flag there would be credited with."""
        overlap, label = closest(self.row, self.tokens.offsets(*span))
        return label if overlap >= MATCHING else None


@dataclass
class Survey:
    names: list[str] = field(default_factory=list)
    held_out: list[Example] = field(default_factory=list)
    # A row for each match.
    features: np.ndarray = field(default_factory=lambda: np.empty(0))
    keys: np.ndarray = field(default_factory=lambda: np.empty(0))
    shares: np.ndarray = field(default_factory=lambda: np.empty(0))
    rows: np.ndarray = field(default_factory=lambda: np.empty(0))
    """The number of its text."""
    inside: np.ndarray = field(default_factory=lambda: np.empty(0))
    """It is only a part of a labelled expression, which says nothing of those words when they stand alone."""
    senses: list[tuple[int, ...]] = field(default_factory=list)
    uses: list[tuple[int, int, list[int], np.ndarray]] = field(default_factory=list)
    """For each sense of each labelled match: its text, its entry, its keys, and its shares of other, 1 and 2."""


def closest(row: Labelled, place: Span) -> tuple[float, Label | None]:
    overlaps = ((dice(place, (label.start, label.end)), label) for label in row.labels)
    return max(overlaps, key=lambda pair: pair[0], default=(0.0, None))


def shares_of(label: Label | None) -> np.ndarray:
    return np.bincount(label.grades, minlength=3) / len(label.grades) if label else UNMARKED


def survey(rows: Sequence[Labelled], glossary: Glossary, vocabulary: Vocabulary, fit: Fit) -> Survey:
    found = Survey()
    columns: list[list[np.ndarray]] = []
    numbered = enumerate(rows)
    for _ in track(range(0, len(rows), 2000), "Matching the glossary"):
        table = []
        for number, row in islice(numbered, 2000):
            for passage, tokens in to_passages(row.text, split_sentences(row.text)):
                matches = list(find_matches(passage, glossary, vocabulary))
                if row.held_out:
                    found.held_out.append(Example(row, passage, tokens, matches, len(found.senses)))
                labels = [closest(row, tokens.offsets(*matched.span)) for matched in matches]
                for matched, (overlap, label) in zip(matches, labels, strict=True):
                    near = overlap >= MATCHING
                    best = near and overlap >= max(other for other, same in labels if same is label) - 0.2
                    found.names = found.names or list(matched.features)
                    found.senses.append(matched.match.senses)
                    shares = shares_of(label if best else None)
                    table.append((list(matched.features.values()), matched.keys(), shares, number, near and not best))
                    if near and label and row.literal is None:
                        found.uses += _uses(number, matched, label, glossary, fit)
        if table:
            kinds = np.float32, np.int64, np.float32, np.int32, np.bool_
            columns.append([np.array(own, kind) for own, kind in zip(zip(*table, strict=True), kinds, strict=True)])
    if columns:
        found.features, found.keys, found.shares, found.rows, found.inside = map(
            np.concatenate, zip(*columns, strict=True)
        )
    return found


def _uses(
    text: int, matched: Matched, label: Label, glossary: Glossary, fit: Fit
) -> list[tuple[int, int, list[int], np.ndarray]]:
    numbers, marked = matched.match.senses, shares_of(label) * (1 - UNMARKED)
    fits = fit(label, [glossary.entries[number] for number in numbers])
    return [
        (text, number, matched.keys(glossary.entries[number].key), own * marked + (1 - own) * marked.sum() * UNMARKED)
        for number, own in zip(numbers, fits, strict=True)
    ]
