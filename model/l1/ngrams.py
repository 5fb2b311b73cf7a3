"""Texts to tf-idf vectors of n-grams. An n-gram is kept as a 64-bit hash, which numpy can make in bulk."""

import re
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from nativelike.model.l1.recipe import View
from nativelike.model.l1.text import words

COMMON_WORDS = 300
FEWEST_DOCUMENTS = 2
_LENGTHS = {
    View.WORDS: (1,),
    View.PAIRS: (2,),
    View.CHARACTERS: (1, 2, 3),
    View.FRAGMENTS: (4, 5),
    View.SKELETON: (1, 2, 3),
    View.SHAPE: (1, 2, 3, 4, 5, 6),
}
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_ENDING = re.compile(r"(?:ing|ed|ly|s)$")
Counts = tuple[np.ndarray, np.ndarray]


def skeleton(word: str, common: Collection[str]) -> str:
    """A common word or a mark itself; of any other word, only the case and ending. Grammar stays, and topic goes."""
    lower = word.lower()
    if lower in common or not word[0].isalnum():
        return lower
    ending = _ENDING.search(lower)
    return f"{'A' if word[0].isupper() else '0' if word[0].isdigit() else 'a'}{ending[0] if ending else ''}_"


def shape(text: str) -> str:
    """Habits of spacing, capitals and punctuation: `Hi ,Tom!!` is `Aa ,Aa!!`."""
    return re.sub(r"\d+", "0", re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", text)))


def count_ngrams(text: str, view: View, common: Collection[str]) -> Counts:
    """The sorted hashes of the text's n-grams, and how often each occurs."""
    symbols = _symbols(text.replace("\r\n", "\n").strip(), view, common)
    hashes, found = np.ones(len(symbols) + 1, np.uint64), []
    for length in range(1, max(_LENGTHS[view]) + 1):
        hashes = hashes[:-1] * _MULTIPLIER + symbols[length - 1 :]
        if length in _LENGTHS[view]:
            found.append(hashes)
    return np.unique(np.concatenate(found), return_counts=True)


def _symbols(text: str, view: View, common: Collection[str]) -> np.ndarray:
    match view:
        case View.WORDS | View.PAIRS:
            return _word_symbols(words(text.lower()))
        case View.SKELETON:
            return _word_symbols(skeleton(word, common) for word in words(text))
        case View.CHARACTERS:
            text = f" {text} "
        case View.FRAGMENTS:
            text = f" {text.lower()} "
        case View.SHAPE:
            text = shape(text)
    return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4").astype(np.uint64)


def _word_symbols(tokens: Iterable[str]) -> np.ndarray:
    return np.array([zlib.crc32(token.encode(errors="replace")) for token in tokens], np.uint64)


@dataclass(frozen=True)
class Vectoriser:
    """The views stand side by side in the columns, each scaled to the same length."""

    hashes: Mapping[View, np.ndarray]
    idf: Mapping[View, np.ndarray]
    common: frozenset[str]

    @classmethod
    def fit(cls, texts: Sequence[str], views: Iterable[View]) -> Self:
        from wordfreq import top_n_list

        common = frozenset(top_n_list("en", COMMON_WORDS))
        hashes, idf = {}, {}
        for view in views:
            seen = np.concatenate([count_ngrams(text, view, common)[0] for text in texts])
            found, documents = np.unique(seen, return_counts=True)
            kept = documents >= FEWEST_DOCUMENTS
            if kept.any():
                hashes[view] = found[kept]
                idf[view] = (np.log((1 + len(texts)) / (1 + documents[kept])) + 1).astype(np.float32)
        return cls(hashes, idf, common)

    def columns(self) -> dict[View, slice]:
        ends = np.cumsum([len(hashes) for hashes in self.hashes.values()])
        return {view: slice(end - len(self.hashes[view]), end) for view, end in zip(self.hashes, ends, strict=True)}

    def transform(self, texts: Sequence[str]) -> sparse.csr_matrix:
        return sparse.hstack([self._block(texts, view) for view in self.hashes], format="csr")

    def _block(self, texts: Sequence[str], view: View) -> sparse.csr_matrix:
        known, columns, values = self.hashes[view], [], []
        for text in texts:
            hashes, counts = count_ngrams(text, view, self.common)
            places = np.searchsorted(known, hashes).clip(max=len(known) - 1)
            found = known[places] == hashes
            weights = (1 + np.log(counts[found])) * self.idf[view][places[found]]
            columns.append(places[found])
            values.append(weights / (np.linalg.norm(weights) * np.sqrt(len(self.hashes))))
        bounds = np.cumsum([0, *map(len, columns)])
        return sparse.csr_matrix((np.concatenate(values), np.concatenate(columns), bounds), (len(texts), len(known)))
