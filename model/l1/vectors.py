"""The network's word vectors: BERT's input embeddings, a word2vec or GloVe file, or random ones."""

import gzip
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from nativelike.model.errors import NativelikeError
from nativelike.model.l1.recipe import Embeddings, Recipe
from nativelike.model.l1.text import words
from nativelike.model.manifest import SHIPPED
from nativelike.model.text.vocabulary import Vocabulary
from nativelike.model.training.pretrained import BERT, load_pretrained

DIMENSIONS = 300
BERT_PIECES = 30_522
MOST_UNSEEN_WORDS = 50_000
"""Of a file's words that training never meets, this many of the first (and so commonest) are kept for later texts."""
_SPREAD = 0.5
_LONGEST_LINE = 1_000_000


class Lexicon:
    """A word's vector is the mean of some rows: those of its BERT word pieces, or, given `words`, a row of its own."""

    def __init__(self, words: Sequence[str] | None) -> None:
        self.words = words
        self._pieces = Vocabulary(SHIPPED) if words is None else None
        self._rows = {word: row for row, word in enumerate(words or (), 1)}

    def rows(self, word: str) -> tuple[int, ...]:
        if self._pieces is None:
            return (self._rows.get(word, 0),)
        return self._pieces.encode([word], mask_names=False).ids or (self._pieces.unknown,)


def starting_vectors(texts: Iterable[str], recipe: Recipe) -> tuple[Lexicon, np.ndarray]:
    """Whatever the source, the table's values have the same spread, so that one learning rate serves."""
    if recipe.embeddings is not Embeddings.RANDOM and recipe.vectors is None:
        return Lexicon(None), _standardised(_bert_table(recipe.bert or BERT))

    counts = Counter(word.lower() for text in texts for word in words(text))
    found = read_vectors(recipe.vectors, counts) if recipe.vectors else {}
    if recipe.vectors and not found.keys() & counts.keys():
        raise NativelikeError(f"{recipe.vectors}: has a vector for no word of the training text")
    # Words met once share row 0, which so learns to stand for an unknown word.
    listed = [*found, *(word for word, count in counts.items() if count > 1 and word not in found)]
    width = len(next(iter(found.values()))) if found else DIMENSIONS
    table = np.random.default_rng(recipe.seed).normal(0, _SPREAD / 5, (len(listed) + 1, width)).astype(np.float32)
    if found:
        table[1 : len(found) + 1] = _standardised(np.array(list(found.values())))
    return Lexicon(listed), table


def _bert_table(name: str) -> np.ndarray:
    """Cut to the paper's width along the principal components."""
    table = load_pretrained(name).get_input_embeddings().weight.detach().float().numpy()
    if len(table) != BERT_PIECES:
        raise NativelikeError(f"{name} has {len(table):,} word pieces, so it lacks BERT's uncased vocabulary")
    table = table - table.mean(0)
    return table @ np.linalg.eigh(table.T @ table)[1][:, -DIMENSIONS:]


def _standardised(table: np.ndarray) -> np.ndarray:
    return (table * _SPREAD / (table.std() or 1)).astype(np.float32)


def read_vectors(path: Path, wanted: Collection[str]) -> dict[str, np.ndarray]:
    """Vectors by lower-case word, from GloVe or word2vec text, or word2vec binary (`.bin`); gzipped or not."""
    name, found = path.name.lower(), {}
    try:
        with gzip.open(path) if name.endswith(".gz") else path.open("rb") as file:
            binary = name.removesuffix(".gz").endswith(".bin")
            for number, (raw, values) in enumerate(_binary_entries(file) if binary else _text_entries(file), 1):
                word = raw.decode(errors="replace")
                lower = word.lower()
                if (number <= MOST_UNSEEN_WORDS or lower in wanted) and (word == lower or lower not in found):
                    found[lower] = _vector(values, binary, f"entry {number} ({word[:40]!r})")
    except (OSError, EOFError, zlib.error) as error:
        raise NativelikeError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from error
    except ValueError as error:
        raise NativelikeError(f"{path}: not word2vec or GloVe vectors: {error}") from error
    return found


def _vector(values: bytes, binary: bool, place: str) -> np.ndarray:
    try:
        vector = np.frombuffer(values, "<f4") if binary else np.array(values.split(), np.float32)
    except ValueError:
        raise ValueError(f"{place} has a value that is not a number") from None
    if not np.isfinite(vector).all():
        raise ValueError(f"{place} has a value that is not finite")
    return vector


def _header_width(line: bytes) -> int | None:
    """word2vec's first line is the number of words and their width."""
    cells = line.split()
    return int(cells[1]) if len(cells) == 2 and all(cell.isdigit() for cell in cells) else None


def _text_entries(file: IO[bytes] | gzip.GzipFile) -> Iterator[tuple[bytes, bytes]]:
    lines = filter(bytes.strip, iter(lambda: file.readline(_LONGEST_LINE), b""))
    first = next(lines, b"").removeprefix(b"\xef\xbb\xbf")
    header = _header_width(first)
    width = header or len(first.split()) - 1
    if width < 2:
        raise ValueError("the first line is neither a header nor a word and its numbers")
    for number, line in enumerate(lines if header else chain([first], lines), 1):
        # From the right, because a few of GloVe's words hold spaces.
        word, *values = line.rsplit(None, width)
        if len(values) != width:
            raise ValueError(f"entry {number} has {len(values)} values, not {width} (name a binary file .bin)")
        yield word.strip(), b" ".join(values)


def _binary_entries(file: IO[bytes] | gzip.GzipFile) -> Iterator[tuple[bytes, bytes]]:
    width = _header_width(file.readline(100))
    if not width or width > _LONGEST_LINE:
        raise ValueError("the first line is not the number of words and their width")
    word = bytearray()
    while byte := file.read(1):
        if byte != b" ":
            word += byte
            continue
        if len(values := file.read(4 * width)) < 4 * width:
            break
        yield bytes(word.strip()), values
        word.clear()
    if word.strip():
        raise ValueError("the file ends in the middle of an entry")
