"""Ordinary English words and their inflections.

The tables are LemmInflect's. They are searched as sorted lines, as its own loader takes over half a second.
"""

import gzip
from bisect import bisect_left
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

GRAMMAR_WORDS = frozenset(
    """a an the this that these those my your his her its our their whose i me you he him she it we us they them who
    whom which what where when why how there here and but or nor so if because while although though unless until than
    as of to in on at by for from with without into onto upon about above below under over between among through during
    before after against since toward towards up down out off not no yes some any each every all both either neither
    much many more most such too very am is are was were be been being do does did has have had can cannot could will
    would shall should may might must mine yours hers ours theirs myself yourself himself herself itself ourselves
    themselves someone something anyone anything everyone everything nobody nothing somebody anybody everybody else
    one two three four five six seven eight nine ten ok okay oh hi hey yeah per via""".split()
)
"""The closed classes, most of which the tables leave out."""


@cache
def _lines(table: str) -> list[str]:
    package = find_spec("lemminflect")
    assert package is not None
    packed = Path(package.origin or "").with_name("resources") / f"{table}_lu.csv.gz"
    return sorted(gzip.decompress(packed.read_bytes()).decode().splitlines())


def _rows(table: str, word: str) -> dict[str, list[str]]:
    lines = _lines(table)
    rows = (line.split(",") for line in lines[bisect_left(lines, word + ",") : bisect_left(lines, word + "-")])
    return {row[1]: row[2:] for row in rows}


@lru_cache(maxsize=50_000)
def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """What a lower-case word is a form of, by part of speech: noun, verb, adj, adv, aux or modal."""
    return {kind: tuple(cells[0].split("/")) for kind, cells in _rows("lemma", word).items()}


def inflections(lemma: str, kind: str) -> list[tuple[str, ...]]:
    """The spellings of a noun's plural; a verb's past, participle, -ing and -s forms; or a comparative and superlative.

    The list is empty for an unknown word. A participle that equals the past has no spellings.
    """
    return [tuple(filter(None, cell.split("/"))) for cell in _rows("infl", lemma).get(kind, ())]


def is_ordinary(word: str) -> bool:
    """Is it an English word that is neither slang nor an abbreviation?"""
    return word in GRAMMAR_WORDS or (len(word) > 2 and bool(lemmas(word)))
