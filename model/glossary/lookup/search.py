"""Browsing a glossary: completing what is being typed, and searching forms and meanings."""

from collections.abc import Sequence

from nativelike.model.glossary.entry import Entry
from nativelike.model.glossary.lookup import likelihood
from nativelike.model.glossary.lookup.question import trimmed
from nativelike.model.text.folding import fold

_SPACES = str.maketrans(dict.fromkeys('-,.;:()"', " "))


def _spaced(text: str) -> str:
    return " " + fold(text).translate(_SPACES)


class Search:
    """Each word of a query must begin a word of the entry."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        # The likeliest forms first, and each one's senses in the glossary's order.
        first: dict[str, float] = {}
        self._entries = sorted(entries, key=lambda entry: -first.setdefault(entry.form, likelihood(entry)))
        self._rows = [(_spaced(" ".join((e.form, *e.variants))), _spaced(e.meaning), e) for e in self._entries]

    def find(self, query: str, *, meanings: bool = True) -> list[Entry]:
        """Forms that begin with the query, then other wordings that have its words, then meanings that do."""
        words = [f" {word}" for word in _spaced(trimmed(query)).split()]
        if not words:
            return list(self._entries)
        rows, start = self._rows, "".join(words)
        for word in sorted(words, key=len, reverse=True):
            rows = [row for row in rows if word in row[0] or (meanings and word in row[1])]
        begun = [row for row in rows if row[0].startswith(start)]
        begun.sort(key=lambda row: len(row[2].form) != len(start) - 1)
        rest = [row for row in rows if not row[0].startswith(start)]
        if meanings:
            rest.sort(key=lambda row: not all(word in row[0] for word in words))
        return [row[2] for row in begun + rest]
