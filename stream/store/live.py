"""Each community as the detector and the feed see it, rebuilt only when it changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakValueDictionary

from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.community import Community, Verdict
from nativelike.model.glossary.corrections import is_correction
from nativelike.stream.records import normal
from nativelike.stream.store.communities import Communities, masked

_KEPT = 5000


@dataclass(frozen=True, eq=False)
class Shared:
    """One revision of a glossary, for all the communities that use it."""

    entries: tuple[Entry, ...] = ()

    @cached_property
    def glossary(self) -> Glossary:
        return Community(self.entries).glossary

    @cached_property
    def own(self) -> Mapping[str, Entry]:
        return {normal(entry.form): entry for entry in self.entries if not is_correction(entry)}

    @cached_property
    def corrections(self) -> Mapping[str | None, Entry]:
        """By the id of the shipped sense that they correct."""
        return {entry.id: entry for entry in self.entries if is_correction(entry)}


@dataclass(frozen=True)
class Taught(Community):
    shared: Shared = field(default_factory=Shared)
    judged: Mapping[str, bool] = field(default_factory=dict)
    """Whether each flag that has a verdict was right, by its id."""

    @cached_property
    def glossary(self) -> Glossary:
        return self.shared.glossary

    def shift(self, expression: str) -> float:
        return super().shift(expression) + super().shift(masked(expression)) if self.verdicts else 0.0


@dataclass(frozen=True, slots=True)
class _View:
    checked: str | None
    glossary: str
    revisions: tuple[str | None, str | None]
    taught: Taught


class LiveCommunities:
    """Safe to share between threads."""

    def __init__(self, communities: Communities) -> None:
        self._communities = communities
        self._views: dict[str, _View] = {}
        self._glossaries: WeakValueDictionary[tuple[str, str | None], Shared] = WeakValueDictionary()

    def get_many(self, names: Sequence[str | None]) -> list[Taught | None]:
        """As of now, for one round trip if nothing has changed. None for a community with nothing of its own."""
        if (revision := self._communities.revision()) is None:
            return [None] * len(names)
        if len(self._views) > _KEPT:
            self._views.clear()
        found = {name: self._get(name, revision) for name in set(names) if name}
        return [t if (t := found.get(name or "")) and (t.entries or t.mutes or t.verdicts) else None for name in names]

    def _get(self, name: str, checked: str) -> Taught:
        store, view = self._communities, self._views.get(name)
        if view and view.checked == checked:
            return view.taught
        # Revisions are read before what they stand for, so a change in between is noticed next time.
        if view and store.revisions(name, view.glossary) == view.revisions:
            self._views[name] = _View(checked, view.glossary, view.revisions, view.taught)
            return view.taught
        own, _ = store.revisions(name, name)
        glossary = store.settings(name).glossary
        _, revision = store.revisions(name, glossary)
        if (shared := self._glossaries.get((glossary, revision))) is None:
            shared = self._glossaries[glossary, revision] = Shared(tuple(store.glossary(glossary)))
        stored = store.verdicts(name)
        verdicts = tuple(Verdict(v.expression, v.right, v.score, v.features) for v in stored)
        taught = Taught(shared.entries, store.mutes(name), verdicts, shared, {v.id: v.right for v in stored})
        self._views[name] = _View(checked, glossary, (own, revision), taught)
        return taught
