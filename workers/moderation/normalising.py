"""From what a moderator typed to what is stored."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter, ValidationError

from nativelike.model import NativelikeError
from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.community import Community
from nativelike.model.glossary.corrections import anchored, is_correction, senses_of
from nativelike.model.glossary.entry import LONGEST_FORM
from nativelike.model.text.folding import fold_wording
from nativelike.stream.platforms.table import place_id
from nativelike.stream.records import normal
from nativelike.stream.store.communities import CommunitySettings
from nativelike.workers.moderation.errors import FieldError

_TIDY = {"mode": str.lower} | dict.fromkeys(("channels", "excluded_threads", "moderators_channel"), place_id)


def checked_changes(community: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """Fields of CommunitySettings, in their own types. Any may come as text, in which a list has commas."""
    defaults, known, changes = CommunitySettings(community), CommunitySettings.__annotations__, {}
    for field, value in given.items():
        if field not in known:
            raise NativelikeError(f"a community has no setting {field!r}; it has {', '.join(known)}")
        if field == "excluded_threads" and re.search(r"reddit\.com/r/\w+/s/", str(value)):
            raise FieldError(field, "a share link does not name its thread; open it, and copy the address")
        default, tidy = getattr(defaults, field), _TIDY.get(field, str)
        if isinstance(default, tuple):
            changes[field] = [tidy(n.strip()) for n in (value.split(",") if isinstance(value, str) else value or ())]
            continue
        value = (tidy(value.strip()) or None) if isinstance(value, str) else value
        try:
            changes[field] = default if value is None else TypeAdapter(known[field]).validate_python(value)
        except ValidationError as error:
            raise FieldError(field, f"{field}: {error.errors()[0]['msg']}") from None
    return changes


class Vocabulary:
    """What is known of expressions in one community: its own entries, and else the model's."""

    def __init__(self, own: Sequence[Entry], shipped: Glossary) -> None:
        self._community, self._shipped = Community(tuple(own)), shipped

    def senses(self, form: str) -> list[Entry]:
        return self._community.senses(normal(form), self._shipped)

    def headword(self, wording: str) -> str:
        """The form under which an expression is flagged, however it was inflected; else the wording itself."""
        wording = normal(wording).strip('"“” ')
        if not any(map(str.isalnum, wording)) or len(wording) > LONGEST_FORM:
            raise NativelikeError(f"an expression needs a word, and has at most {LONGEST_FORM} characters")
        senses = self.senses(wording) or self._community.glossary.define(wording) or self._shipped.define(wording)
        return normal(senses[0].form) if senses else wording

    def tags(self, form: str) -> tuple[str, ...]:
        """Those of all its senses: a new wording must not make an insult fit to post."""
        senses = self.senses(form) or map(self._community.corrected, self._shipped.define(form))
        return tuple(sorted({tag for sense in senses for tag in sense.tags}))

    def imported(self, row: Entry, clear_tags: bool) -> Entry:
        """An own entry or a correction. With no tags it keeps those that it would replace, unless `clear_tags`."""
        entry = anchored(row, self._shipped)
        if row.tags or clear_tags:
            return replace(entry, tags=row.tags)
        sense = self.shipped_sense(entry.form, entry.id) if is_correction(entry) else None
        return replace(entry, tags=self._community.corrected(sense).tags if sense else self.tags(entry.form))

    def shipped_sense(self, form: str, id_: str) -> Entry | None:
        found = (sense for sense in senses_of(self._shipped, normal(form)) if sense.key == id_)
        return next((replace(sense, id=id_) for sense in found), None)

    def correction(self, sense: Entry, meaning: str | None, plain: str | None, tags: Collection[str] | None) -> Entry:
        """What is None stays as it is, but plain words do not outlast the meaning that they were for."""
        now = self._community.corrected(sense)
        meaning = now.meaning if meaning is None else " ".join(meaning.split())
        plain = (now.plain if meaning == now.meaning else "") if plain is None else " ".join(plain.split())
        return replace(now, meaning=meaning, plain=plain, tags=now.tags if tags is None else tuple(sorted({*tags})))

    def entry(
        self,
        form: str,
        meaning: str,
        plain: str | None = None,
        pos: str | None = None,
        tags: Collection[str] | None = None,
    ) -> Entry:
        """What is None is taken from the known entry of this form."""
        form, meaning = fold_wording(form), " ".join(meaning.split())
        senses = self.senses(form) or [Entry(form, meaning)]
        known = next((sense for sense in senses if sense.meaning == meaning), senses[0])
        # A replacement that suited another sense is not kept.
        plain = (known.plain if known.meaning == meaning else "") if plain is None else " ".join(plain.split())
        tags = self.tags(form) if tags is None else tuple(sorted({*tags}))
        return replace(
            known, form=form, meaning=meaning, plain=plain, pos=pos or known.pos, tags=tags, origin="", id=""
        )
