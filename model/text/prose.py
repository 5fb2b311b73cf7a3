"""Text that remembers where each of its characters came from."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

BARRIER = "\ufffc"
"""Stands where something was hidden (code, a URL, a spoiler). No expression may reach across it."""
EMOJI = "\u25ab"
"""Stands for a picture, such as a custom emoji, which an expression may reach across."""
BREAK = "\n\n"
"""Ends a paragraph."""


@dataclass(frozen=True, slots=True)
class Prose:
    """`text[i]` was made from characters `starts[i]` to `ends[i]` of the original."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str) -> "Prose":
        return cls(text, range(len(text)), range(1, len(text) + 1))

    def replace(self, edits: Iterable[tuple[int, int, str]]) -> "Prose":
        """Apply (start, end, new text) edits, which must be in order, not empty and not overlapping."""
        parts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        at = 0
        for start, end, new in edits:
            parts += (self.text[at:start], new)
            starts += (*self.starts[at:start], *[self.starts[start]] * len(new))
            ends += (*self.ends[at:start], *[self.ends[end - 1]] * len(new))
            at = end
        if not parts:
            return self
        return Prose("".join(parts) + self.text[at:], [*starts, *self.starts[at:]], [*ends, *self.ends[at:]])

    def sub(self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]) -> "Prose":
        return self.replace((*m.span(), new if isinstance(new, str) else new(m)) for m in pattern.finditer(self.text))
