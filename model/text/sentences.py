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
_STACCATO = re.compile(r"(?<![\w'])(?:[a-z']{1,12}\. ){2,8}[a-z']{1,12}(?:[.!]|\Z)")
"""Full stops for emphasis, which end no sentence: "Let. That. Sink. In."."""


def is_word(token: str) -> bool:
    return token[0].isalnum()


@dataclass(frozen=True, slots=True)
class Tokens:
    """Lower-case words and punctuation marks, each with its place in the text as received."""

    tokens: tuple[str, ...]
    starts: tuple[int, ...]
    ends: tuple[int, ...]
    cased: tuple[str, ...]
    """The same tokens with the capitals that they were written with."""

    @classmethod
    def of(cls, prose: Prose, cased: str, start: int, end: int) -> "Tokens":
        found = list(TOKEN.finditer(prose.text, start, end))
        return cls(
            tuple([m[0] for m in found]),
            tuple([prose.starts[m.start()] for m in found]),
            tuple([prose.ends[m.end() - 1] for m in found]),
            tuple([cased[m.start() : m.end()] for m in found]),
        )

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """Where tokens `start` to `end` are in the text."""
        return self.starts[start], self.ends[end - 1]

    def windows(self) -> Iterator["Tokens"]:
        """The sentence itself, or overlapping parts of a long one, so that the cost of a search stays linear."""
        for first in range(0, max(len(self.tokens) - OVERLAP, 1), WINDOW - OVERLAP):
            part = slice(first, first + WINDOW)
            if any(map(is_word, self.tokens[part])):
                yield Tokens(self.tokens[part], self.starts[part], self.ends[part], self.cased[part])


def split_sentences(text: str, markup: Markup = Markup.REDDIT) -> list[Tokens]:
    """The English sentences that the writer wrote, in order."""
    prose = to_prose(text, markup)
    cased = _with_capitals(prose, text)
    sentences = (Tokens.of(prose, cased, start, end) for start, end in _boundaries(prose.text))
    return [s for s in sentences if (words := [t for t in s.tokens if is_word(t)]) and is_english(words)]


def _with_capitals(prose: Prose, received: str) -> str:
    if len(received) == len(prose.text) and received.lower() == prose.text:
        return received
    written = map(received.__getitem__, prose.starts)
    return "".join([old if old.lower() == new else new for old, new in zip(written, prose.text, strict=True)])


def _boundaries(text: str) -> Iterator[tuple[int, int]]:
    for paragraph in _PARAGRAPH.finditer(text):
        joined = _STACCATO.sub(lambda m: m[0].replace(". ", ", "), paragraph[0])
        for found in get_sentence_boundaries("en", joined):
            yield paragraph.start() + found["start_index"], paragraph.start() + found["end_index"]
