"""What the CD search and the classifier offer the ranker: spans that no match explains, and three features."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from nativelike.model.cd.engine import Engine
from nativelike.model.cd.ngrams import ngrams
from nativelike.model.cd.search import HINT, TrainedSearch
from nativelike.model.ranking.candidates import Candidate, Prepared
from nativelike.model.results import L2, NATIVE
from nativelike.model.scanning.windows import Span, Window
from nativelike.model.text.sentences import is_word
from nativelike.model.text.vocabulary import Vocabulary

CD_FEATURES = ("cd", "hint", "native")
EXPLAINED = 0.1
"""The search leaves a word alone if a glossary match of at least this prior covers it."""
PROMISING = 0.35
"""The least score at which a span that only the search found is a candidate."""


class Searching:
    """For one batch of passages. Each network runs only when something needs it."""

    def __init__(self, batch: Sequence[Prepared], vocabulary: Vocabulary, search: TrainedSearch) -> None:
        self._batch, self._vocabulary, self._search = batch, vocabulary, search
        self._sentences = [
            (row, first, tokens) for row, one in enumerate(batch) for first, tokens in one.passage.located()
        ]

    def offers(self) -> list[list[Span]]:
        """Each passage's promising spans."""
        found: list[list[Span]] = [[] for _ in self._batch]
        spans = [
            self._unexplained(*sentence, hints) for sentence, hints in zip(self._sentences, self._hints, strict=True)
        ]
        for (row, first, _), best in zip(self._sentences, self._search.best(self._windows, spans), strict=True):
            found[row] += [(first + f.start, first + f.end) for f in best if f.score >= PROMISING]
        return found

    def score(self, candidates: Sequence[Sequence[Candidate]]) -> None:
        """Fill in the CD scores that are missing."""
        wanted = [
            (n, own) for n, all_ in self._by_sentence(candidates) if (own := [c for c in all_ if c.cd_score is None])
        ]
        windows, spans = [], []
        for number, own in wanted:
            _, first, tokens = self._sentences[number]
            windows.append(Window(tokens, self._vocabulary.encode(tokens)))
            spans.append([(c.span[0] - first, c.span[1] - first) for c in own])
        for (_, own), scores in zip(wanted, self._search.scores(windows, spans), strict=True):
            for candidate, score in zip(own, scores.tolist(), strict=True):
                candidate.cd_score = score

    def describe(self, candidates: Sequence[Sequence[Candidate]], classifier: Engine) -> None:
        """Add `CD_FEATURES`."""
        self.score(candidates)
        wanted = self._by_sentence(candidates)
        y = classifier.outputs([self._windows[number].pieces.ids for number, _ in wanted])
        for (number, own), outputs in zip(wanted, y.tolist(), strict=True):
            for candidate in own:
                hints = self._hints[number][np.subtract(candidate.places, self._sentences[number][1])]
                values = min(max(candidate.cd_score or 0, -4), 10) / 4, hints.mean() / 3, outputs[NATIVE] - outputs[L2]
                candidate.features |= zip(CD_FEATURES, values, strict=True)

    def _by_sentence(self, candidates: Sequence[Sequence[Candidate]]) -> list[tuple[int, list[Candidate]]]:
        return [
            (number, own)
            for number, (row, first, tokens) in enumerate(self._sentences)
            if (own := [c for c in candidates[row] if first <= c.span[0] < first + len(tokens)])
        ]

    @cached_property
    def _windows(self) -> list[Window]:
        return [Window(tokens, self._vocabulary.encode(tokens)) for *_, tokens in self._sentences]

    @cached_property
    def _hints(self) -> list[np.ndarray]:
        return self._search.hints(self._windows)

    def _unexplained(self, row: int, first: int, tokens: Sequence[str], hints: np.ndarray) -> list[Span]:
        """The n-grams that hold a hinted word which the glossary does not account for."""
        hinted = set(np.flatnonzero(hints > HINT).tolist())
        if not hinted:
            return []
        judged = [j for j in self._batch[row].judged if j.matched.first == first]
        listed = {(j.matched.match.start, j.matched.match.end) for j in judged}
        taken = {i - first for j in judged if j.hard >= EXPLAINED for i in range(*j.matched.span)}
        taken |= {i for i, token in enumerate(tokens) if self._vocabulary.is_name(token) or not token.isascii()}
        hinted = {i for i in hinted - taken if is_word(tokens[i])}
        return [
            span
            for span in (ngrams(tokens) if hinted else ())
            if not hinted.isdisjoint(range(*span)) and taken.isdisjoint(range(*span)) and span not in listed
        ]
