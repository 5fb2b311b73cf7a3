"""How often each expression was labelled when it matched. Keys are hashes, so no training text is kept."""

import hashlib
from collections.abc import Mapping, Sequence

import numpy as np

from nativelike.model.glossary import Match


def evidence_keys(tokens: Sequence[str], match: Match) -> list[int]:
    """The expression; in this exact wording; after this word; before this word."""
    wording = " ".join(tokens[match.places[0] : match.end])
    before, after = tokens[max(match.places[0] - 1, 0) : match.places[0]], tokens[match.end : match.end + 1]
    views = ("", f"={wording}", f"<{''.join(before)}", f">{''.join(after)}")
    return [
        int.from_bytes(hashlib.blake2b(f"{match.headword}|{view}".encode(), digest_size=7).digest()) for view in views
    ]


class Evidence:
    def __init__(self, keys: np.ndarray, counts: np.ndarray) -> None:
        self._keys, self._counts = keys, counts

    @classmethod
    def count(cls, seen: np.ndarray, grades: np.ndarray) -> "Evidence":
        """From the keys (a row each) and the grades of labelled matches."""
        keys, which = np.unique(np.append(seen, 0), return_inverse=True)
        counts = np.zeros((len(keys), 3), np.int32)
        np.add.at(counts, (which[:-1].reshape(seen.shape), grades[:, None]), 1)
        return cls(keys, np.minimum(counts, np.iinfo(np.uint16).max).astype(np.uint16))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Evidence":
        return cls(arrays["evidence.keys"], arrays["evidence.counts"])

    def arrays(self) -> dict[str, np.ndarray]:
        return {"evidence.keys": self._keys, "evidence.counts": self._counts}

    def look_up(self, keys: np.ndarray) -> np.ndarray:
        """For each key, the matches that were unmarked, grade 1 and grade 2."""
        places = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        return (self._counts[places] * (self._keys[places] == keys)[..., None]).astype(np.float32)
