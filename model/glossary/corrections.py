"""Telling a community's own entries, which always match, from its corrections of shipped senses.

An entry with a shipped sense's id is a correction. It gives that sense another meaning, plain wording and tags, and
leaves it to the model where the sense is flagged.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from nativelike.model.glossary.entry import Entry
from nativelike.model.glossary.matcher import Glossary
from nativelike.model.text.folding import fold

OWN = "community"
"""The `origin` with which an own entry is exported, so that it stays one even if it reads like a shipped sense."""
_SENSE_ID = re.compile(r"s[0-9a-f]{8}")


def is_correction(entry: Entry) -> bool:
    return bool(_SENSE_ID.fullmatch(entry.id))


def corrected(sense: Entry, correction: Entry) -> Entry:
    return replace(sense, id=sense.key, meaning=correction.meaning, plain=correction.plain, tags=correction.tags)


def senses_of(shipped: Glossary, form: str) -> Sequence[Entry]:
    return _by_form(shipped).get(fold(form), ())


def anchored(row: Entry, shipped: Glossary) -> Entry:
    """A file's row as an own entry, with no id, or as a correction, which may well change nothing.

    A row with no id is a shipped sense if it has that sense's form and meaning, and no new variant.
    """
    senses = senses_of(shipped, row.form)
    if is_correction(row):
        if sense := next((sense for sense in senses if sense.key == row.id), None):
            return corrected(sense, row)
        # An id that no sense has is another model's. One of another form was copied to make a new row.
        if row.id not in _keys(shipped):
            same = next((sense for sense in senses if sense.meaning == row.meaning), None)
            return corrected(same, row) if same else row
    elif row.origin != OWN:
        for sense in senses:
            if sense.meaning == row.meaning and {*row.variants} <= {*sense.variants}:
                return corrected(sense, replace(row, plain=row.plain or sense.plain, tags=row.tags or sense.tags))
    return replace(row, id="", origin="")


@lru_cache(maxsize=2)
def _keys(shipped: Glossary) -> frozenset[str]:
    return frozenset(entry.key for entry in shipped.entries)


@lru_cache(maxsize=2)
def _by_form(shipped: Glossary) -> Mapping[str, Sequence[Entry]]:
    senses = defaultdict(list)
    for entry in shipped.entries:
        senses[fold(entry.form)].append(entry)
    return senses
