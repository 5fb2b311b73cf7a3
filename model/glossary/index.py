"""Which wordings have their words in a sentence, in order and close together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from nativelike.model.glossary import words as lexicon
from nativelike.model.glossary.entry import Entry
from nativelike.model.glossary.patterns import (
    WIDEST_GAP,
    Pattern,
    contracted,
    first_words,
    is_compound,
    patterns,
)
from nativelike.model.text.sentences import is_word

Wording = tuple[list[int], str, Pattern]
"""The entries that share a form and a part of speech, the form or a variant, and one of that wording's patterns."""
Tree = dict[str | None, Any]
"""Each word leads to the tree of what may follow it, and `_END` to the wordings that end there."""
_END = None
REPETITIVE = 3
"""In a sentence with this many tokens for each different one, a common word begins a search only once."""
_COMMON = lexicon.FUNCTION_WORDS | {"go", "take", "put", "make", "give", "come", "keep"}


class Hit(NamedTuple):
    """Tokens `start` to `end` stand for one fixed word."""

    start: int
    end: int
    how: str
    joined: bool = False


class Index:
    """A tree of word sequences. Each first word's branch is built when a text first has that word."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._trees: dict[str, Tree] = {}
        numbers = defaultdict(list)
        for number, entry in enumerate(entries):
            for wording in (entry.form, *entry.variants):
                for word in first_words(wording):
                    numbers[word].append(number)
        self._numbers = dict(numbers)

    def _tree(self, first: str) -> Tree:
        tree: Tree = {}
        senses = defaultdict(list)
        for number in dict.fromkeys(self._numbers[first]):
            entry = self._entries[number]
            for wording in (entry.form, *entry.variants):
                senses[entry.form, entry.pos, wording].append(number)
        for (_, pos, wording), numbers in senses.items():
            for pattern in patterns(wording, first, verb=pos == "v"):
                branch = tree
                for word in pattern.words[1:]:
                    branch = branch.setdefault(word, {})
                branch.setdefault(_END, []).append((numbers, wording, pattern))
        self._trees[first] = tree
        return tree

    def search(self, tokens: Sequence[str]) -> Iterator[tuple[list[Wording], tuple[Hit, ...]]]:
        readings = [lexicon.phrase_readings(token) for token in tokens]
        runs = _runs(tokens)
        starts = [
            (word, Hit(place, place + 1, how))
            for place, own in enumerate(readings)
            for word, how in own.items()
            if word in self._numbers and how != lexicon.UNMARKED
        ]
        starts += [(word, hit) for own in runs.values() for word, hit in own if word in self._numbers]
        if len(tokens) > REPETITIVE * len(set(tokens)):
            earliest = dict(reversed(starts))
            starts = [(word, hit) for word, hit in starts if word not in _COMMON or earliest[word] is hit]
        for first, hit in starts:
            paths: list[tuple[Tree, tuple[Hit, ...]]] = [
                (self._trees[first] if first in self._trees else self._tree(first), (hit,))
            ]
            while paths:
                branch, hits = paths.pop()
                if _END in branch:
                    yield branch[_END], hits
                    if len(branch) == 1:
                        continue
                # Bounding the whole stretch keeps a sentence that repeats an idiom's words from exploding.
                after = hits[-1].end
                limit = min(after + WIDEST_GAP + 1, hit.start + 2 * len(hits) + WIDEST_GAP + 1, len(tokens))
                seen = []
                for place in range(after, limit):
                    for word, how in readings[place].items():
                        if word in branch and word not in seen:
                            if how != lexicon.UNMARKED:
                                seen.append(word)
                            paths.append((branch[word], (*hits, Hit(place, place + 1, how))))
                    if place in runs:
                        paths += [(branch[word], (*hits, run)) for word, run in runs[place] if word in branch]


def _runs(tokens: Sequence[str]) -> dict[int, list[tuple[str, Hit]]]:
    """By first place, the words that several tokens spell: "goal posts", "fear-mongering", "it is", "N T A"."""
    found: dict[int, list[tuple[str, Hit]]] = {}
    spelt_to = 0
    for place, token in enumerate(tokens[:-1]):
        hyphen = tokens[place + 1] == "-" and place + 2 < len(tokens)
        end = place + 2 + hyphen
        other = tokens[end - 1]
        if len(token) == 1 and token.isalpha() and place >= spelt_to and (spelt := _spelt(tokens, place)):
            word, spelt_to = spelt
            found[place] = _hits("", word, place, spelt_to)
        elif not (is_word(token) and is_word(other)):
            continue
        elif hyphen or is_compound(token, other):
            found[place] = _hits(token, other, place, end)
        elif fused := contracted(token, other):
            found[place] = [(fused, Hit(place, end, lexicon.RESPELT))]
    return found


def _hits(head: str, tail: str, start: int, end: int) -> list[tuple[str, Hit]]:
    own = lexicon.readings(tail).items()
    return [(head + word, Hit(start, end, how, joined=True)) for word, how in own if word[0] == tail[0]]


def _spelt(tokens: Sequence[str], start: int) -> tuple[str, int] | None:
    """A word that is spelt out letter by letter from `start`, and where it ends."""
    mark = tokens[start + 1] if tokens[start + 1] in (".", "-") else ""
    step = 1 + len(mark)
    letters, end = tokens[start], start + 1
    while (at := end + step - 1) < len(tokens) and len(tokens[at]) == 1 and tokens[at].isalpha():
        if mark and tokens[end] != mark:
            break
        letters, end = letters + tokens[at], at + 1
    return (letters, end) if len(letters) >= (2 if mark == "." else 3) else None
