"""How often each expression was labelled when it matched. Keys are hashes, so no training text is kept."""

import hashlib
from collections.abc import Mapping, Sequence

import numpy as np

from nativelike.model.glossary import Match

VIEWS = ("headword", "wording", "before", "after")
EVIDENCE_FEATURES = tuple(
    f"{view}_{figure}" for figure in ("none", "easy", "hard", "marked_odds", "hard_odds") for view in VIEWS
)
FEWEST_UNMARKED = 3
"""A view that was never marked is kept only if it was met so often. The rest would be most of the table."""


def evidence_keys(tokens: Sequence[str], match: Match, name: str = "") -> list[int]:
    """The expression, or its sense `name`; in this exact wording; after this word; before this word."""
    wording = " ".join(tokens[match.places[0] : match.end])
    before, after = tokens[max(match.places[0] - 1, 0) : match.places[0]], tokens[match.end : match.end + 1]
    views = ("", f"={wording}", f"<{''.join(before)}", f">{''.join(after)}")
    name = name or match.headword
    return [int.from_bytes(hashlib.blake2b(f"{name}|{view}".encode(), digest_size=7).digest()) for view in views]


def evidence_features(counts: np.ndarray) -> np.ndarray:
    """From `Evidence.look_up` of each match's keys, as (match, key, grade)."""
    none, easy, hard = counts[..., 0], counts[..., 1], counts[..., 2]
    odds = [np.log((easy + hard + 0.5) / (none + 0.5)), np.log((hard + 0.5) / (easy + 0.5))]
    return np.concatenate([np.log1p(none), np.log1p(easy), np.log1p(hard), *odds], 1)


class Evidence:
    def __init__(self, keys: np.ndarray, counts: np.ndarray) -> None:
        self._keys, self._counts = keys, counts

    @classmethod
    def count(cls, seen: np.ndarray, grades: np.ndarray) -> "Evidence":
        """From the keys of labelled matches, and each grade's share of the passes: a row of each for a match."""
        keys, which = np.unique(np.append(seen, 0), return_inverse=True)
        shares = np.repeat(grades, len(VIEWS), 0).T
        counts = np.stack([np.bincount(which[:-1], own, len(keys)) for own in shares], 1)
        kept = (counts[:, 1:].sum(1) > 0) | (counts[:, 0] >= FEWEST_UNMARKED) | np.isin(keys, [0, *seen[:, 0]])
        return cls(keys[kept], np.minimum(counts[kept], np.finfo(np.float16).max).astype(np.float16))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], name: str = "evidence") -> "Evidence":
        return cls(arrays[f"{name}.keys"], arrays[f"{name}.counts"])

    def arrays(self, name: str = "evidence") -> dict[str, np.ndarray]:
        return {f"{name}.keys": self._keys, f"{name}.counts": self._counts}

    def look_up(self, keys: np.ndarray) -> np.ndarray:
        """For each key, the matches that were unmarked, grade 1 and grade 2."""
        places = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        return (self._counts[places] * (self._keys[places] == keys)[..., None]).astype(np.float32)
