"""Labelled texts as the reader learns from them: passages, with a target for each token."""

import random
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from rich.progress import track

from nativelike.model.ranking import EASY, HARD, NONE
from nativelike.model.reading.pieces import Splitter
from nativelike.model.scanning.windows import Span
from nativelike.model.text.passages import to_passages
from nativelike.model.text.sentences import Tokens, is_word, split_sentences
from nativelike.model.text.vocabulary import Pieces
from nativelike.model.training.evaluation import Label
from nativelike.model.training.labels import Labelled
from nativelike.model.training.survey import shares_of

PLAIN_SHARE = 0.15
"""Most passages hold nothing, and teach little. An epoch draws this share of them, and more of the tempting ones."""
AGAIN = 0.35
REACH = 10
"""Tokens that are kept on each side of an idiom's use."""
IDIOMATIC_SHARE = 0.25
"""Idiomatic uses far outnumber literal ones, and the labels have plenty."""
LONGEST_PHRASE = 4


@dataclass(frozen=True, slots=True)
class Lesson:
    tokens: tuple[str, ...]
    pieces: Pieces
    grades: np.ndarray
    """(token, grade): the share of labelling passes. All zero where nothing is known."""
    spans: Sequence[tuple[Span, Label]] = ()
    sensitive: float | None = None
    ungraded: bool = False
    """Either grade is right for what is marked."""
    chance: float = 1.0
    """Of being drawn in an epoch."""

    @property
    def marked(self) -> bool:
        return bool(self.grades[:, EASY:].sum(1).max() > 0.2)


def token_span(tokens: Tokens, label: Label) -> Span | None:
    inside = [i for i, start in enumerate(tokens.starts) if start < label.end and tokens.ends[i] > label.start]
    return (inside[0], inside[-1] + 1) if inside else None


def build_lessons(rows: Sequence[Labelled], splitter: Splitter, known: Collection[str] = ()) -> list[Lesson]:
    """From the rows that are not held out. Random texts that are `known` from a warm-up are drawn less often."""
    pairs = [
        (lesson, AGAIN if row.text in known and not row.enriched else 1)
        for row in track(rows, "Preparing passages")
        if not row.held_out
        for lesson in _lessons(row, splitter)
    ]
    lessons = _with_chances([lesson for lesson, _ in pairs])
    return [replace(one, chance=min(one.chance, 1) * share) for one, (_, share) in zip(lessons, pairs, strict=True)]


def draw(lessons: Sequence[Lesson], rng: random.Random) -> list[Lesson]:
    return [lesson for lesson in lessons if rng.random() < lesson.chance]


def _lessons(row: Labelled, splitter: Splitter) -> Iterator[Lesson]:
    for passage, tokens in to_passages(row.text, split_sentences(row.text)):
        spans = [(span, label) for label in row.labels if (span := token_span(tokens, label))]
        grades = np.zeros((len(tokens.tokens), 3), np.float32)
        if row.literal is None:
            grades[:, NONE] = 1
            for (start, end), label in sorted(spans, key=lambda pair: sum(pair[1].grades)):
                grades[start:end] = shares_of(label)
            sensitive = None if row.sensitive is None else float(row.sensitive)
            yield Lesson(tokens.tokens, splitter.encode(passage.written), grades, spans, sensitive)
        elif spans:
            start, end = spans[0][0]
            grades[start:end, NONE if row.literal else HARD] = 1
            part = slice(max(start - REACH, 0), end + REACH)
            pieces, chance = splitter.encode(passage.written[part]), 1 if row.literal else IDIOMATIC_SHARE
            yield Lesson(tokens.tokens[part], pieces, grades[part], ungraded=True, chance=chance)


def _with_chances(lessons: Sequence[Lesson]) -> list[Lesson]:
    """An unmarked passage is tempting if it holds words that are often marked elsewhere."""
    marked = Counter(lesson.tokens[slice(*span)] for lesson in lessons for span, _ in lesson.spans)
    phrases = [[phrase for phrase in _phrases(lesson.tokens) if phrase in marked] for lesson in lessons]
    met = Counter(phrase for own in phrases for phrase in own)
    return [
        lesson
        if lesson.ungraded or lesson.marked or lesson.sensitive
        else replace(lesson, chance=PLAIN_SHARE + 4 * max((marked[p] / met[p] for p in own), default=0))
        for lesson, own in zip(lessons, phrases, strict=True)
    ]


def _phrases(tokens: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for start, token in enumerate(tokens):
        if is_word(token):
            yield from (tokens[start:end] for end in range(start + 1, min(start + LONGEST_PHRASE, len(tokens)) + 1))
