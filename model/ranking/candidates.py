"""Gather a batch's candidates, from the glossary and from the CD search, and everything known about each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from nativelike.model.cd.ngrams import ngrams
from nativelike.model.cd.search import HINT, TrainedSearch
from nativelike.model.classifier import L2, NATIVE
from nativelike.model.glossary import Glossary
from nativelike.model.glossary.patterns import Shape
from nativelike.model.ranking import EASY, HARD, NONE
from nativelike.model.ranking.context import ContextReader, excerpts
from nativelike.model.ranking.prior import SHORTLIST, Judged
from nativelike.model.text.sentences import is_word
from nativelike.model.text.vocabulary import Vocabulary
from nativelike.model.timing import Stopwatch
from nativelike.model.windows import Span, Window

FEATURES = (
    "unlisted",
    "prior_marked",
    "prior_hard",
    "context_marked",
    "context_hard",
    "literal",
    "sense_fit",
    "sense_hard",
    "sense_rare",
    "cd",
    "hint",
    "native",
    "one_word",
    "partial",
    "seen",
)
"""Scaled to about one, and free of text, so that a verdict can keep them."""
EXPLAINED = 0.1
"""The CD search leaves a word alone if a glossary match of at least this prior covers it."""
PROMISING = 0.35
"""The least score at which a span that only the CD search found goes on to the context reader."""
PIECES_PER_PASS = {"cpu": 400, "cuda": 32_000}


class Answer(NamedTuple):
    """The context reader's view of one candidate."""

    grades: list[float]
    literal: float
    fit: float
    """How well the meaning of the chosen sense suits the sentence."""
    sense: int


@dataclass(frozen=True, slots=True)
class Candidate:
    span: Span
    judged: Judged | None
    entry: int | None
    cd_score: float
    features: tuple[float, ...]


@dataclass(frozen=True)
class Gatherer:
    glossary: Glossary
    vocabulary: Vocabulary
    search: TrainedSearch
    reader: ContextReader

    def gather(
        self, windows: Sequence[Window], judged: Sequence[Sequence[Judged]], y: np.ndarray, watch: Stopwatch
    ) -> list[list[Candidate]]:
        with watch("cd"):
            hints = self.search.hints(windows)
            found = self.search.best(windows, list(map(self.unexplained, windows, judged, hints)))
            sources: list[list[tuple[Span, Judged | None]]] = [
                [((j.match.start, j.match.end), j) for j in own if j.hard >= SHORTLIST]
                + [((f.start, f.end), None) for f in unlisted if f.score >= PROMISING]
                for own, unlisted in zip(judged, found, strict=True)
            ]
            cd_scores = self.search.scores(windows, [[span for span, _ in own] for own in sources])
        with watch("context"):
            readings = iter(self.read(windows, sources))
        return [
            [
                self._describe(span, match, float(cd), hint, outputs, next(readings))
                for (span, match), cd in zip(own, scores, strict=True)
            ]
            for own, scores, hint, outputs in zip(sources, cd_scores, hints, y, strict=True)
        ]

    def unexplained(
        self, window: Window, judged: Sequence[Judged], hints: np.ndarray, least_hint: float = HINT
    ) -> list[Span]:
        """The n-grams that hold a hinted word which the glossary does not account for."""
        hinted = set(np.flatnonzero(hints > least_hint).tolist())
        if not hinted:
            return []
        tokens = window.tokens
        taken = {i for j in judged if j.hard >= EXPLAINED for i in range(j.match.start, j.match.end)}
        taken |= {i for i, token in enumerate(tokens) if self.vocabulary.is_name(token) or not token.isascii()}
        listed = {(j.match.start, j.match.end) for j in judged}
        hinted = {i for i in hinted - taken if is_word(tokens[i])}
        return [
            span
            for span in (ngrams(tokens) if hinted else ())
            if not hinted.isdisjoint(range(*span)) and taken.isdisjoint(range(*span)) and span not in listed
        ]

    @torch.inference_mode()
    def read(self, windows: Sequence[Window], sources: Sequence[Sequence[tuple[Span, Judged | None]]]) -> list[Answer]:
        """An answer for each candidate of each window in turn."""
        entries = self.glossary.entries
        parts = [
            excerpt
            for window, own in zip(windows, sources, strict=True)
            if own
            for excerpt in excerpts(
                window.tokens,
                [
                    (j.match.places, [entries[n] for n in j.match.senses]) if j else (range(*span), ())
                    for span, j in own
                ],
                self.vocabulary,
            )
        ]
        answers: list[list[Answer]] = [[] for _ in parts]
        waiting = sorted(range(len(parts)), key=lambda number: len(parts[number].ids))
        while waiting:
            size = max(PIECES_PER_PASS[self.reader.shape.device.type] // len(parts[waiting[-1]].ids), 1)
            batch, waiting = waiting[-size:], waiting[:-size]
            reading = self.reader([parts[number] for number in batch])
            sense = reading.senses.argmax(1, keepdim=True)
            fit = reading.similarity.gather(1, reading.columns.gather(1, sense))
            numbers = torch.cat([reading.grades, reading.literal[:, None], fit], 1).tolist()
            rows = (Answer(row[:3], row[3], row[4], n) for row, n in zip(numbers, sense[:, 0].tolist(), strict=True))
            for number in batch:
                answers[number] = [next(rows) for _ in parts[number].questions]
        return [answer for own in answers for answer in own]

    def _describe(
        self,
        span: Span,
        judged: Judged | None,
        cd: float,
        hints: np.ndarray,
        y: np.ndarray,
        read: Answer,
    ) -> Candidate:
        number = judged.match.senses[read.sense] if judged else None
        entry = self.glossary.entries[number] if number is not None else None
        places = list(judged.match.places if judged else range(*span))
        features = (
            judged is None,
            *(_odds(judged.log_probabilities.tolist()) if judged else (0, 0)),
            *_odds(read.grades),
            read.literal / 3 * (len(places) > 1),
            read.fit / 5 if judged else 0,
            entry is not None and entry.grade == 2,
            entry is not None and entry.use == "rarely",
            np.clip(cd, -4, 10) / 4,
            hints[places].mean() / 3,
            y[NATIVE] - y[L2],
            len(places) == 1,
            judged is not None and judged.match.shape > Shape.JOINED,
            np.log1p(judged.seen) / 2 if judged else 0,
        )
        return Candidate(span, judged, number, cd, tuple(map(float, features)))


def _odds(logits: Sequence[float]) -> tuple[float, float]:
    """Half the log-odds of being marked at all, and of grade 2 against grade 1."""
    return float(np.logaddexp(logits[EASY], logits[HARD]) - logits[NONE]) / 2, (logits[HARD] - logits[EASY]) / 2
