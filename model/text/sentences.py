"""Prose to sentences of tokens."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sentencex import get_sentence_boundaries

from nativelike.model.results import Markup
from nativelike.model.text.language import is_english
from nativelike.model.text.markup import to_prose
from nativelike.model.text.prose import Prose

TOKEN = re.compile(r"[^\W_][\w\u0300-\u036f]*(?:'[^\W_]+)*|\.{2,}|\S")
"""A word, with any apostrophes inside it, an ellipsis, or one other character."""

WINDOW = 80
OVERLAP = 12
_PARAGRAPH = re.compile(r"(?:[^\n]|\n(?!\n))+")


def is_word(token: str) -> bool:
    return token[0].isalnum()


@dataclass(frozen=True, slots=True)
class Tokens:
    """Lower-case words and punctuation marks, each with its place in the text as received."""

    tokens: tuple[str, ...]
    starts: tuple[int, ...]
    ends: tuple[int, ...]

    @classmethod
    def of(cls, prose: Prose, start: int, end: int) -> "Tokens":
        found = list(TOKEN.finditer(prose.text, start, end))
        return cls(
            tuple([m[0] for m in found]),
            tuple([prose.starts[m.start()] for m in found]),
            tuple([prose.ends[m.end() - 1] for m in found]),
        )

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """Where tokens `start` to `end` are in the text."""
        return self.starts[start], self.ends[end - 1]

    def windows(self) -> Iterator["Tokens"]:
        """The sentence itself, or overlapping parts of a long one, so that the cost of a search stays linear."""
        for first in range(0, max(len(self.tokens) - OVERLAP, 1), WINDOW - OVERLAP):
            part = slice(first, first + WINDOW)
            if any(map(is_word, self.tokens[part])):
                yield Tokens(self.tokens[part], self.starts[part], self.ends[part])


def split_sentences(text: str, markup: Markup = Markup.REDDIT) -> list[Tokens]:
    """The English sentences that the writer wrote, in order."""
    prose = to_prose(text, markup)
    sentences = (Tokens.of(prose, start, end) for start, end in _boundaries(prose.text))
    return [s for s in sentences if (words := [t for t in s.tokens if is_word(t)]) and is_english(words)]


def _boundaries(text: str) -> Iterator[tuple[int, int]]:
    for paragraph in _PARAGRAPH.finditer(text):
        for found in get_sentence_boundaries("en", paragraph[0]):
            yield paragraph.start() + found["start_index"], paragraph.start() + found["end_index"]
