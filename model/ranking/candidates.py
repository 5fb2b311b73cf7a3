"""Gather a batch's candidates, from the glossary and from the CD search, and everything known about each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nativelike.model.cd.engine import Engine
from nativelike.model.cd.ngrams import ngrams
from nativelike.model.cd.search import HINT, TrainedSearch, best_of
from nativelike.model.glossary import Glossary
from nativelike.model.glossary.patterns import Shape
from nativelike.model.ranking import EASY, HARD, NONE
from nativelike.model.ranking.excerpts import Answer, excerpts
from nativelike.model.ranking.prior import SHORTLIST, Judged
from nativelike.model.ranking.reader import ReaderEngine
from nativelike.model.results import L2, LABELS, NATIVE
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
    reader: ReaderEngine
    classifier: Engine

    def gather(
        self, windows: Sequence[Window], judged: Sequence[Sequence[Judged]], y: np.ndarray | None, watch: Stopwatch
    ) -> list[list[Candidate]]:
        """`y` is the classifier's output. Without it, only the windows that have a candidate are classified."""
        with watch("cd"):
            hints = self.search.hints(windows)
            found = self._search(windows, judged, hints)
        if y is None:
            with watch("classifier"):
                y, wanted = np.empty((len(windows), len(LABELS)), np.float32), [n for n, own in enumerate(found) if own]
                y[wanted] = self.classifier.outputs([windows[n].pieces.ids for n in wanted])
        with watch("context"):
            readings = iter(self.read(windows, [[(span, match) for span, match, _ in own] for own in found]))
        return [
            [self._describe(*candidate, hint, outputs, next(readings)) for candidate in own]
            for own, hint, outputs in zip(found, hints, y, strict=True)
        ]

    def _search(
        self, windows: Sequence[Window], judged: Sequence[Sequence[Judged]], hints: Sequence[np.ndarray]
    ) -> list[list[tuple[Span, Judged | None, float]]]:
        """Each window's shortlisted matches, then its promising unlisted spans, with their CD scores."""
        listed = [[j for j in own if j.hard >= SHORTLIST] for own in judged]
        spans = [
            [(j.match.start, j.match.end) for j in own] + unlisted
            for own, unlisted in zip(listed, map(self.unexplained, windows, judged, hints), strict=True)
        ]
        found: list[list[tuple[Span, Judged | None, float]]] = []
        for matches, own, scores in zip(listed, spans, self.search.scores(windows, spans), strict=True):
            best = best_of(own[len(matches) :], scores[len(matches) :])
            unlisted = [((f.start, f.end), None, f.cd_score) for f in best if f.score >= PROMISING]
            found.append([*zip(own, matches, scores.tolist(), strict=False), *unlisted])
        return found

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
        return self.reader.answers(parts)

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
