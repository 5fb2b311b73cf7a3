"""Native and L2 text to filtered, balanced token ids, split by author."""

import gzip
import hashlib
import lzma
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from rich.progress import track

from nativelike.model.errors import NativelikeError
from nativelike.model.text.sentences import Tokens, is_word, split_sentences
from nativelike.model.text.vocabulary import Vocabulary
from nativelike.model.training.treebank import untokenise

NATIVE_COUNTRIES = frozenset({"Australia", "Canada", "Ireland", "NewZealand", "UK", "US"})
TRAIN, VALIDATION, TEST = range(3)
MOST_REPEATS = 5
_OPENERS: dict[str, Any] = {".xz": lzma.open, ".gz": gzip.open}


@dataclass(frozen=True)
class CorpusFile:
    """Lines of `author<TAB>text`, or of text alone. Classes are balanced within each `part`."""

    path: Path
    native: bool
    part: str = ""
    treebank: bool = False


@dataclass(frozen=True)
class Corpus:
    """Sentence `s` is `ids[starts[s]:starts[s] + lengths[s]]`."""

    ids: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray
    native: np.ndarray
    split: np.ndarray

    def batches(self, split: int, size: int, rng: np.random.Generator) -> list[np.ndarray]:
        """Shuffled batches of sentence numbers. A batch holds one length, which needs no padding."""
        chosen = rng.permutation(np.flatnonzero(self.split == split))
        lengths = self.lengths[chosen]
        groups = (chosen[lengths == length] for length in np.unique(lengths))
        batches = [batch for group in groups for batch in np.array_split(group, -(-len(group) // size))]
        return [batches[i] for i in rng.permutation(len(batches))]

    def matrix(self, batch: np.ndarray) -> np.ndarray:
        return self.ids[self.starts[batch, None] + np.arange(self.lengths[batch[0]])].astype(np.int64)


def l2reddit_files(folder: Path) -> list[CorpusFile]:
    """The files of an L2-Reddit folder: `<part>/<Country>.tsv`, compressed or not."""
    paths = sorted(folder.rglob("*.tsv*"))
    if not paths:
        raise NativelikeError(f"{folder}: no <Country>.tsv files in it")
    return [CorpusFile(p, p.name.split(".")[0] in NATIVE_COUNTRIES, p.parent.name, treebank=True) for p in paths]


def fingerprint(parts: Iterable[str]) -> int:
    return int.from_bytes(hashlib.blake2b(" ".join(parts).encode(), digest_size=7).digest())


def fingerprints(texts: Iterable[str]) -> set[int]:
    return {fingerprint(filter(is_word, sentence.tokens)) for text in texts for sentence in split_sentences(text)}


def passes_filters(tokens: Sequence[str], vocabulary: Vocabulary) -> bool:
    """The paper's limits on length, punctuation and names."""
    punctuation = sum(not is_word(token) for token in tokens)
    names = sum(map(vocabulary.is_name, tokens))
    return 6 <= len(tokens) <= 80 and punctuation <= 0.15 * len(tokens) and names <= 0.25 * len(tokens)


def build_corpus(files: Sequence[CorpusFile], model: Path, exclude: Collection[int], seed: int, jobs: int) -> Corpus:
    """Sentences whose fingerprint is in `exclude` are left out, so that later stages can be fitted on unseen ones."""
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        read = list(track(pool.map(partial(_read, model=model), files), "Reading text", total=len(files)))
    ids = np.concatenate([ids for ids, _ in read])
    lengths, digests, authors = np.concatenate([rows for _, rows in read]).T
    counts = [len(rows) for _, rows in read]
    native = np.repeat([file.native for file in files], counts)
    part = np.repeat(np.unique([file.part for file in files], return_inverse=True)[1], counts)

    _, which, repeats = np.unique(digests, return_inverse=True, return_counts=True)
    usable = (repeats[which] <= MOST_REPEATS) & ~np.isin(digests, list(exclude))
    split = np.select([authors % 100 < 3, authors % 100 < 10], [VALIDATION, TEST], TRAIN)

    rng = np.random.default_rng(seed)
    chosen = []
    for group in np.unique(part * 3 + split):
        members = usable & (part * 3 + split == group)
        classes = [rng.permutation(np.flatnonzero(members & (native == label))) for label in (False, True)]
        chosen += [rows[: min(map(len, classes))] for rows in classes]
    keep = np.concatenate(chosen) if chosen else np.empty(0, int)
    if len(np.unique(split[keep])) < 3:
        raise NativelikeError(
            f"too little text: {(usable & native).sum()} native and {(usable & ~native).sum()} L2 sentences pass the "
            "filters, and training, validation and test each need both kinds (give about 100 authors of each or more)"
        )
    return Corpus(ids, (np.cumsum(lengths) - lengths)[keep], lengths[keep], native[keep], split[keep])


def _read(file: CorpusFile, model: Path) -> tuple[np.ndarray, np.ndarray]:
    """A file's token ids, and a row of (length, fingerprint, author) for each sentence."""
    vocabulary = Vocabulary(model)
    ids: list[int] = []
    rows = []
    for author, sentence in _sentences(file):
        if passes_filters(sentence.tokens, vocabulary):
            pieces = vocabulary.encode(sentence.tokens).ids
            ids += pieces
            rows.append((len(pieces), fingerprint(filter(is_word, sentence.tokens)), fingerprint([author])))
    return np.array(ids, np.uint16), np.array(rows, np.int64).reshape(-1, 3)


def native_sentences(files: Sequence[CorpusFile], count: int) -> Iterator[Tokens]:
    """About `count` sentences, spread evenly over the native files."""
    native = [file for file in files if file.native]
    stride = max(1, sum(1 for file in native for _ in read_lines(file.path)) // max(count, 1))
    return (window for file in native for _, sentence in _sentences(file, stride) for window in sentence.windows())


def _sentences(file: CorpusFile, stride: int = 1) -> Iterator[tuple[str, Tokens]]:
    for line in islice(read_lines(file.path), 0, None, stride):
        # A line with no author is its own author.
        author, _, text = line.partition("\t")
        text = text or author
        for sentence in split_sentences(untokenise(text) if file.treebank else text):
            yield author, sentence


def read_lines(path: Path) -> Iterator[str]:
    try:
        with _OPENERS.get(path.suffix, open)(path, "rt", encoding="utf-8-sig") as file:
            yield from (line.strip() for line in file)
    except (OSError, EOFError, UnicodeError, lzma.LZMAError) as error:
        raise NativelikeError(f"{path}: cannot be read as UTF-8 text: {error}") from error
