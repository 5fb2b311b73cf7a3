"""A plain meaning as a vector: the sum of its word pieces'. Any glossary's senses can be compared, at no real cost."""

from functools import lru_cache

import numpy as np

from nativelike.model.compute.logistic import normalized
from nativelike.model.reading.stored import Stored
from nativelike.model.text.sentences import TOKEN
from nativelike.model.text.vocabulary import Vocabulary

TABLE = "meanings"


def meaning_pieces(meaning: str, vocabulary: Vocabulary) -> tuple[int, ...]:
    return vocabulary.encode(TOKEN.findall(meaning.lower()), mask_names=False).ids


class MeaningVectors:
    def __init__(self, stored: Stored, vocabulary: Vocabulary, table: str = TABLE) -> None:
        self._stored, self._vocabulary, self._table = stored, vocabulary, table
        self.of = lru_cache(maxsize=8192)(self._embed)

    def _embed(self, meaning: str) -> np.ndarray:
        ids = np.array(meaning_pieces(meaning, self._vocabulary), np.int64)
        return normalized(self._stored.floats(self._table, ids).sum(0))
