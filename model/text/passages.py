"""What the reader reads at one time: a few sentences, in the writer's own letter case."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nativelike.model.text.sentences import Tokens

LONGEST = 40
"""Tokens. Sentences are joined up to this length, so that a short one has its neighbours for context."""


@dataclass(frozen=True, slots=True)
class Passage:
    """It holds no offsets, so equal passages of different texts are read once."""

    sentences: tuple[tuple[str, ...], ...]
    """The lower-case tokens of each sentence, or window of a long one."""
    cased: tuple[str, ...]
    """All the tokens, with their capitals."""
    written: tuple[str, ...]
    """The same, each with the space before it, if any."""

    def located(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Each sentence, after the place of its first token."""
        first = 0
        for sentence in self.sentences:
            yield first, sentence
            first += len(sentence)


def to_passages(text: str, sentences: Sequence[Tokens]) -> list[tuple[Passage, Tokens]]:
    """Each passage, with its tokens' places in `text`."""
    groups: list[list[Tokens]] = []
    size = end = 0
    for window in (window for sentence in sentences for window in sentence.windows()):
        if not groups or size + len(window.tokens) > LONGEST or "\n" in text[end : window.starts[0]]:
            groups.append([])
            size = 0
        groups[-1].append(window)
        size, end = size + len(window.tokens), window.ends[-1]
    return [_join(text, group) for group in groups]


def _join(text: str, windows: Sequence[Tokens]) -> tuple[Passage, Tokens]:
    whole = Tokens(
        tuple([token for window in windows for token in window.tokens]),
        tuple([start for window in windows for start in window.starts]),
        tuple([end for window in windows for end in window.ends]),
        tuple([token for window in windows for token in window.cased]),
    )
    written = [
        token if start == previous else " " + token
        for token, start, previous in zip(whole.cased, whole.starts, (-1, *whole.ends), strict=False)
    ]
    return Passage(tuple([window.tokens for window in windows]), whole.cased, tuple(written)), whole
