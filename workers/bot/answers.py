"""Answers to people who ask."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from nativelike.model import Flag, NativelikeError
from nativelike.model.community import Community
from nativelike.model.glossary import Glossary
from nativelike.model.manifest import SHIPPED
from nativelike.model.results import Markup
from nativelike.stream.communities import normal
from nativelike.stream.posts import Line
from nativelike.stream.scans import ScanRequest
from nativelike.stream.store import Store
from nativelike.stream.suggestions import MAX_FORM_CHARACTERS, Suggestion
from nativelike.workers.bot import wording

MOST_SENSES = 4


@cache
def model_glossary(model: Path | None) -> Glossary:
    return Glossary.load(model or SHIPPED)


class Answers:
    """`public` answers leave out slurs, and never repeat what someone typed."""

    def __init__(self, store: Store, model: Path | None) -> None:
        self._store, self._model = store, model

    def define(self, community: str, asked: str, *, public: bool = False) -> tuple[str, list[Line]]:
        """The senses of an expression, or else a sentence that says why there are none."""
        asked = normal(asked).strip("\"'“”?!.,*` ")
        if not any(map(str.isalnum, asked)) or len(asked) > MAX_FORM_CHARACTERS:
            return f"Give me a word or a phrase of at most {MAX_FORM_CHARACTERS} characters.", []
        communities = self._store.communities
        own = Community(tuple(communities.entries(community)), communities.mutes(community))
        senses = own.glossary.define(asked) or model_glossary(self._model).define(asked)
        if not senses and not own.is_muted(asked):
            queued = self._store.suggestions.add(community, Suggestion(asked))
            return wording.NOT_KNOWN if queued else wording.NO_ENTRY, []
        senses = [e for e in senses if not own.is_muted(e.form, asked) and not (public and "slur" in e.tags)]
        lines = [Line(entry.form, _labelled(entry.meaning, entry.tags)) for entry in senses[:MOST_SENSES]]
        return "" if lines else wording.NO_ENTRY, lines

    def headword(self, community: str, wording: str) -> str:
        """The form under which an expression is flagged, however it was inflected; else the wording itself."""
        wording = normal(wording).strip('"“” ')
        if not any(map(str.isalnum, wording)) or len(wording) > MAX_FORM_CHARACTERS:
            raise NativelikeError(f"an expression has a word, and at most {MAX_FORM_CHARACTERS} characters")
        own = Glossary(self._store.communities.entries(community))
        senses = own.define(wording) or model_glossary(self._model).define(wording)
        return senses[0].form if senses else wording

    def flags(self, community: str, text: str, markup: Markup, timeout: float) -> list[Flag]:
        """Raises what Scans.scan does."""
        least = self._store.communities.settings(community).threshold or 0
        found = self._store.scans.scan(ScanRequest(text, markup, community), timeout).flags
        return [flag for flag in found if flag.score >= least]


def explained(flags: Sequence[Flag], *, public: bool = False) -> list[Line]:
    lines = {}
    for flag in flags:
        if flag.meaning and not (public and "slur" in flag.tags):
            lines[flag.expression] = Line(flag.expression, _labelled(flag.meaning, flag.tags))
        elif not public:
            lines[flag.expression] = Line(flag.text, "probably an informal expression; I do not have its meaning")
    return list(lines.values())


def _labelled(meaning: str, tags: Sequence[str]) -> str:
    """A reader who is about to use a new word needs to know that it may offend."""
    return f"{meaning} ({'very offensive' if 'slur' in tags else 'may offend'})" if tags else meaning
