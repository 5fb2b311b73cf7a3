"""A model's glossary and translations, as one community would have them. It needs no store."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path

from nativelike.model import Certainty, Flag
from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.community import Community
from nativelike.model.glossary.corrections import senses_of
from nativelike.model.glossary.lookup import Fit, Found, Lookup
from nativelike.model.glossary.lookup.search import Search
from nativelike.model.glossary.translations import Translations
from nativelike.model.manifest import SHIPPED
from nativelike.model.text.folding import fold
from nativelike.workers.answers.offence import may_offend
from nativelike.workers.answers.records import Gloss, Sense

MOST_SENSES = 10
NOBODY = Community()


@cache
def model_glossary(model: Path | None) -> Glossary:
    return Glossary.load(model) if model else Glossary.shipped()


class Shelf:
    """A glossary with its indexes, each built when it is first used."""

    def __init__(self, glossary: Glossary) -> None:
        self.glossary, self.lookup = glossary, Lookup(glossary)

    @cached_property
    def search(self) -> Search:
        return Search(self.glossary.entries)

    @cached_property
    def by_id(self) -> dict[str, Entry]:
        return {entry.key: entry for entry in self.glossary.entries}


@cache
def model_shelf(model: Path | None) -> tuple[Shelf, Translations]:
    return Shelf(model_glossary(model)), Translations(model or SHIPPED)


_own_shelf = lru_cache(maxsize=256)(Shelf)


class Reference:
    """A community's own entry hides the model's senses of its form, and what it has muted is never given."""

    def __init__(self, model: Path | None, community: Community = NOBODY, language: str | None = None) -> None:
        self.shipped, self._translations = model_shelf(model)
        self.community, self._language = community, language
        self._own = _own_shelf((community if community.entries else NOBODY).glossary)

    def find(self, query: str) -> list[Found]:
        """Best first. Raises TextTooLongError."""
        shipped = (f for f in self.shipped.lookup.find(query) if not self._is_hidden(f.entry))
        found = [*self._own.lookup.find(query), *(replace(f, entry=self.community.corrected(f.entry)) for f in shipped)]
        found.sort(key=lambda f: f.fit)
        kept = [f for f in found if not self.community.is_muted(f.entry.form, f.words)]
        # A muted expression must not give way to its parts, or to whatever is spelt like it.
        return [] if found and found[0].fit <= Fit.TYPO and not (kept and kept[0].fit is found[0].fit) else kept

    def define(self, query: str) -> list[Sense]:
        return [self.sense(found.entry) for found in self.find(query)[:MOST_SENSES]]

    def search(self, query: str, *, meanings: bool = True) -> list[Entry]:
        own, shipped = (shelf.search.find(query, meanings=meanings) for shelf in (self._own, self.shipped))
        if self.community.entries:
            shipped = [self.community.corrected(entry) for entry in shipped if not self._is_hidden(entry)]
        return own + shipped

    def unmuted(self, entries: Iterable[Entry]) -> Iterable[Entry]:
        return (entry for entry in entries if not self.community.is_muted(entry.form))

    def is_muted(self, words: str) -> bool:
        """However they are inflected."""
        known = (entry.form for shelf in (self._own, self.shipped) for entry in shelf.glossary.define(words))
        return bool(self.community.mutes) and self.community.is_muted(words, *known)

    def is_own(self, id_: str) -> bool:
        """Whether the community wrote or corrected this sense."""
        return any(entry.key == id_ for entry in self.community.entries)

    def entry(self, id_: str) -> Entry | None:
        shipped = self.shipped.by_id.get(id_)
        return self._own.by_id.get(id_) or (self.community.corrected(shipped) if shipped else None)

    def sense(self, entry: Entry) -> Sense:
        # A community's entries seldom have tags, so the lack of one says nothing.
        safe = False if may_offend(entry) else None if self.is_own(entry.key) else True
        translation = self._translations.of(entry, self._language)
        about = entry.example or None, entry.regions, entry.tags, translation, entry.key, safe
        return Sense(entry.form, entry.meaning, *about)

    def glosses(self, flags: Sequence[Flag]) -> list[Gloss]:
        """Hardest first, and one for a sense that is used twice."""
        found: dict[tuple[str, str | None], Gloss] = {}
        for flag in sorted(flags, key=lambda flag: -flag.score):
            senses = tuple(self._flagged(flag, meaning) for meaning in (flag.meaning, flag.other_meaning) if meaning)
            gloss = Gloss(flag.text, senses, flag.certainty is Certainty.UNSURE, start=flag.start, end=flag.end)
            found.setdefault((flag.expression, flag.meaning), gloss)
        return list(found.values())

    def _flagged(self, flag: Flag, meaning: str) -> Sense:
        shipped = map(self.community.corrected, senses_of(self.shipped.glossary, flag.form or ""))
        for entry in (self.entry(flag.sense or ""), *shipped):
            if entry and entry.meaning == meaning:
                return self.sense(entry)
        # The scorer has another glossary than this process, as during an upgrade.
        return Sense(flag.form or flag.text, meaning, tags=flag.tags, safe=False if flag.tags else None)

    def _is_hidden(self, entry: Entry) -> bool:
        return fold(entry.form) in self._own_forms

    @cached_property
    def _own_forms(self) -> set[str]:
        return {fold(entry.form) for entry in self._own.glossary.entries}
