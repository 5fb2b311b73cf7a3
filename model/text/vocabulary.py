"""Tokens to WordPiece ids. Training and live scoring both come through here, so names are masked alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from nativelike.model.text.prose import BARRIER

MOST_PIECES = 8
"""A token with more pieces is noise such as a hash, and is read as unknown."""


@dataclass(frozen=True, slots=True)
class Pieces:
    """Token `t` is `ids[bounds[t]:bounds[t + 1]]`."""

    ids: tuple[int, ...]
    bounds: tuple[int, ...]


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer(models.WordPiece.from_file(str(folder / "vocab.txt"), unk_token="[UNK]"))
        self._tokenizer.normalizer = normalizers.BertNormalizer(lowercase=True)
        self._tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        self._names = frozenset((folder / "names.txt").read_text(encoding="utf-8").split())
        special = [self._tokenizer.token_to_id(token) or 0 for token in ("[UNK]", "[MASK]", "[CLS]", "[SEP]")]
        self.unknown, self.mask, self.opening, self.closing = special
        self.size = self._tokenizer.get_vocab_size()
        self._remember_pieces()

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_pieces"}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._remember_pieces()

    def _remember_pieces(self) -> None:
        self._pieces = lru_cache(maxsize=20_000)(self._split)

    def is_name(self, token: str) -> bool:
        return token.removesuffix("'s") in self._names

    def encode(self, tokens: Sequence[str], *, mask_names: bool = True) -> Pieces:
        ids: list[int] = []
        bounds = [0]
        for token in tokens:
            ids += self._pieces(token, mask_names)
            bounds.append(len(ids))
        return Pieces(tuple(ids), tuple(bounds))

    def _split(self, token: str, mask_names: bool) -> tuple[int, ...]:
        if token == BARRIER:
            return ()
        if mask_names and self.is_name(token):
            return (self.mask, *self._split("'s", False)) if token.endswith("'s") else (self.mask,)
        ids = self._tokenizer.encode(token).ids
        return tuple(ids) if 0 < len(ids) <= MOST_PIECES else (self.unknown,)
