"""The first step of ranking: what a glossary match is worth before anything has read its sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from nativelike.model.glossary import Glossary, Match
from nativelike.model.ranking import HARD, NONE
from nativelike.model.ranking.evidence import EVIDENCE_FEATURES, Evidence, evidence_features, evidence_keys
from nativelike.model.ranking.features import match_features
from nativelike.model.ranking.perceptron import Features, Perceptron
from nativelike.model.scanning.windows import Span
from nativelike.model.text.passages import Passage
from nativelike.model.text.vocabulary import Vocabulary


@dataclass(frozen=True, slots=True)
class Matched:
    """A match in one sentence of a passage."""

    match: Match
    sentence: tuple[str, ...]
    first: int
    """The place of the sentence's first token in the passage."""
    features: Features

    @property
    def span(self) -> Span:
        return self.first + self.match.start, self.first + self.match.end

    @property
    def places(self) -> list[int]:
        return [self.first + place for place in self.match.places]

    def keys(self, sense: str = "") -> list[int]:
        return evidence_keys(self.sentence, self.match, sense)


@dataclass(frozen=True, slots=True)
class Judged:
    matched: Matched
    probabilities: Sequence[float]
    counts: np.ndarray
    """How it was labelled, as (view, grade)."""

    @property
    def hard(self) -> float:
        return self.probabilities[HARD]

    @property
    def marked(self) -> float:
        return 1 - self.probabilities[NONE]


def find_matches(passage: Passage, glossary: Glossary, vocabulary: Vocabulary) -> Iterator[Matched]:
    for first, tokens in passage.located():
        cased = passage.cased[first : first + len(tokens)]
        if matches := glossary.find(tokens, cased):
            rows = match_features(tokens, cased, matches, glossary, vocabulary)
            yield from (Matched(match, tokens, first, row) for match, row in zip(matches, rows, strict=True))


@dataclass(frozen=True)
class Prior:
    glossary: Glossary
    vocabulary: Vocabulary
    evidence: Evidence
    network: Perceptron

    def judge(self, passages: Sequence[Passage]) -> list[list[Judged]]:
        """Every match of each passage."""
        matches = [list(find_matches(passage, self.glossary, self.vocabulary)) for passage in passages]
        flat = [matched for own in matches for matched in own]
        if not flat:
            return [[] for _ in passages]
        counts = self.evidence.look_up(np.array([matched.keys() for matched in flat]))
        names, features = prior_table(flat, counts)
        p = np.exp(self.network.log_probabilities(features[:, self.network.columns(names)]))
        judged = map(Judged, flat, p.tolist(), counts)
        return [[next(judged) for _ in own] for own in matches]


def prior_table(matches: Sequence[Matched], counts: np.ndarray) -> tuple[list[str], np.ndarray]:
    """All that the prior could use, and the columns' names."""
    row = itemgetter(*matches[0].features)
    plain = np.array([row(matched.features) for matched in matches], np.float32)
    return [*matches[0].features, *EVIDENCE_FEATURES], np.hstack([plain, evidence_features(counts)])
