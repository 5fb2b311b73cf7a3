"""The L2-Reddit corpus as one document for each author, in sets that share no author."""

import random
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from nativelike.model.errors import NativelikeError
from nativelike.model.l1.documents import Document
from nativelike.model.training.corpus import CorpusFile, l2reddit_files, read_lines
from nativelike.model.training.treebank import untokenise

LANGUAGES = {
    "Austria": "German",
    "Bulgaria": "Bulgarian",
    "Croatia": "Croatian",
    "Estonia": "Estonian",
    "Finland": "Finnish",
    "France": "French",
    "Germany": "German",
    "Greece": "Greek",
    "Hungary": "Hungarian",
    "Italy": "Italian",
    "Lithuania": "Lithuanian",
    "Mexico": "Spanish",
    "Netherlands": "Dutch",
    "Norway": "Norwegian",
    "Poland": "Polish",
    "Portugal": "Portuguese",
    "Romania": "Romanian",
    "Russia": "Russian",
    "Serbia": "Serbian",
    "Slovenia": "Slovene",
    "Spain": "Spanish",
    "Sweden": "Swedish",
    "Turkey": "Turkish",
    "Ukraine": "Ukrainian",
}
TEST_SHARE = 0.25


def split_by_author(corpus: Path, languages: int, authors: int, sentences: int, seed: int) -> dict[str, list[Document]]:
    """The sets `train` and `test-europe`, from the part `europe`, and `test-other`, from the part `other`.

    They cover the `languages` with most authors in `europe`, and each set has equally many authors of each: at most
    `authors` in the first two together. A document is a random sample of its author's `sentences`.
    """
    rng = random.Random(seed)
    files = l2reddit_files(corpus)
    europe, other = (
        _read((file for file in files if file.part == part), sentences, rng) for part in ("europe", "other")
    )
    in_other = {document.id for documents in other.values() for document in documents}
    europe = {label: [d for d in documents if d.id not in in_other] for label, documents in europe.items()}
    chosen = sorted(europe.keys() & other.keys(), key=lambda label: (-len(europe[label]), label))[:languages]
    if len(chosen) < 2:
        raise NativelikeError(f"{corpus}: needs two languages that are in both europe/ and other/")

    each, each_other = min(authors, len(europe[chosen[-1]])), min(len(other[label]) for label in chosen)
    tested = max(1, round(TEST_SHARE * each))
    sets: dict[str, list[Document]] = {"train": [], "test-europe": [], "test-other": []}
    for label in chosen:
        sample = rng.sample(europe[label], each)
        sets["train"] += sample[tested:]
        sets["test-europe"] += sample[:tested]
        sets["test-other"] += rng.sample(other[label], each_other)
    return sets


def _read(files: Iterable[CorpusFile], sentences: int, rng: random.Random) -> dict[str, list[Document]]:
    """Documents by language. An author who is listed under two countries counts under the first."""
    documents = defaultdict(list)
    seen: set[str] = set()
    for file in files:
        country = file.path.name.split(".")[0]
        label = "English" if file.native else LANGUAGES.get(country, country)
        written = defaultdict(list)
        for line in read_lines(file.path):
            author, _, sentence = line.partition("\t")
            if sentence and author not in seen:
                written[author].append(sentence)
        seen |= written.keys()
        for author, lines in written.items():
            sample = rng.sample(lines, min(sentences, len(lines)))
            documents[label].append(Document(author, "\n".join(map(untokenise, sample)), label))
    return documents
