"""Written tokens to the reader's word pieces."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from tokenizers import Tokenizer

from nativelike.model.reading import MOST_PIECES
from nativelike.model.text.prose import BARRIER
from nativelike.model.text.vocabulary import Pieces

LONGEST_TOKEN = 8
"""Pieces. What a token has beyond these is noise, such as a hash or a held key."""
SPARE_PIECES = 48
SHOUTED = 3
"""So many words in capitals, and more than in any other case, are shouting and not acronyms."""


class Splitter:
    """Any tokeniser of the `tokenizers` library. It can be pickled."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._tokenizer = Tokenizer.from_file(str(path))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._opening, *_, self._closing = self._tokenizer.encode("a").ids
        self._hidden = tuple(self._tokenizer.encode(" _", add_special_tokens=False).ids[-1:])
        self._pieces = lru_cache(maxsize=50_000)(self._split)

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        return Splitter, (self._path,)

    def encode(self, written: Sequence[str]) -> Pieces:
        """Every token gets a piece at least."""
        capitals = sum([token.isupper() and len(token) > 2 for token in written])
        if capitals >= SHOUTED and capitals > sum([token != token.upper() for token in written]):
            written = [token.lower() for token in written]
        split = [self._pieces(token) for token in written]
        # Prose has a piece for about four characters. A wall of emoji has three for each, and would be slow to read.
        longest, most = LONGEST_TOKEN, min(SPARE_PIECES + sum(map(len, written)) // 2, MOST_PIECES)
        while longest > 1 and sum(map(len, split)) + 2 > most:
            longest -= 1
            split = [own[:longest] for own in split]
        ids, bounds = [self._opening], [1]
        for own in split:
            ids += own
            bounds.append(len(ids))
        return Pieces((*ids, self._closing), tuple(bounds))

    def _split(self, token: str) -> tuple[int, ...]:
        ids = () if BARRIER in token else self._tokenizer.encode(token[:60], add_special_tokens=False).ids
        return tuple(ids[:LONGEST_TOKEN]) or self._hidden
