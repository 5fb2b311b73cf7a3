"""The first step of ranking: which glossary matches are worth reading in context."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nativelike.model.glossary import Glossary, Match
from nativelike.model.ranking import HARD
from nativelike.model.ranking.evidence import Evidence, evidence_keys
from nativelike.model.ranking.features import evidence_features, match_features
from nativelike.model.ranking.perceptron import Perceptron
from nativelike.model.text.vocabulary import Vocabulary
from nativelike.model.windows import regroup

SHORTLIST = 0.03
"""The least probability of grade 2 at which a match goes on to the context reader."""


@dataclass(frozen=True, slots=True)
class Judged:
    match: Match
    log_probabilities: np.ndarray
    seen: int
    """How often the expression matched in the labelled sentences."""

    @property
    def hard(self) -> float:
        return float(np.exp(self.log_probabilities[HARD]))


@dataclass(frozen=True)
class Prior:
    glossary: Glossary
    vocabulary: Vocabulary
    evidence: Evidence
    network: Perceptron

    def judge(self, sentences: Sequence[Sequence[str]]) -> list[list[Judged]]:
        """Every match of each sentence."""
        matches = [self.glossary.find(tokens) for tokens in sentences]
        pairs = list(zip(sentences, matches, strict=True))
        plain = [row for tokens, own in pairs for row in match_features(tokens, own, self.glossary, self.vocabulary)]
        if not plain:
            return [[] for _ in sentences]
        counts = self.evidence.look_up(np.array([evidence_keys(tokens, m) for tokens, own in pairs for m in own]))
        log_p = self.network.log_probabilities(np.hstack([np.array(plain, np.float32), evidence_features(counts)]))
        columns = zip(matches, regroup(log_p, matches), regroup(counts[:, 0].sum(1), matches), strict=True)
        return [[Judged(*row) for row in zip(*own, strict=True)] for own in columns]
