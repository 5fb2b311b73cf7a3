"""A glossary's forms and variants, indexed by their spelling and by their words."""

from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from nativelike.model.glossary.entry import Entry
from nativelike.model.glossary.lookup.question import trimmed
from nativelike.model.glossary.patterns import fixed_words


class Spellings:
    """Texts, each of which stands for some entries' numbers."""

    def __init__(self) -> None:
        self.numbers: dict[str, list[int]] = {}
        self._by_length: dict[int, list[str]] = defaultdict(list)

    def add(self, text: str, number: int) -> None:
        if text not in self.numbers:
            self._by_length[len(text)].append(text)
        self.numbers.setdefault(text, []).append(number)

    def near(self, text: str, typos: int) -> list[tuple[str, int]]:
        """With the number of letters that were added, dropped, changed or swapped with the next."""
        lengths = range(len(text) - typos, len(text) + typos + 1)
        choices = [choice for length in lengths for choice in self._by_length.get(length, ())]
        found = process.extract(text, choices, scorer=OSA.distance, score_cutoff=typos, limit=20)
        return [(choice, int(distance)) for choice, distance, _ in found]


class Wordings:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.whole, self.solid, self.words = Spellings(), Spellings(), Spellings()
        """As they are written; their fixed words run together; and each fixed word."""
        for number, entry in enumerate(entries):
            for wording in (entry.form, *entry.variants):
                words = fixed_words(wording)
                self.whole.add(trimmed(wording.lower()), number)
                self.solid.add("".join(words), number)
                for word in words:
                    self.words.add(word, number)
