"""One sense of one expression."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

from nativelike.model.errors import NativelikeError
from nativelike.model.text.folding import fold, fold_wording

PARTS_OF_SPEECH = ("v", "n", "adj", "adv", "x")
USES = ("always", "mixed", "rarely")
TAGS = ("insult", "slur", "sexual", "vulgar")
COLUMNS = tuple("form meaning pos grade use plain regions tags variants origin id rating example".split())
LONGEST_FORM = 120
LONGEST_MEANING = 300
MOST_VARIANTS = 30
_GRADE = re.compile(r"([12])(?:[.,]0*)?")
_RATING = re.compile(r"w[0-9] h[0-9] o[0-9]")
"""Not bare digits, which a spreadsheet would take for a number or a date."""
_USUAL_RATING = {"always": 8, "mixed": 5, "rarely": 1}


class Rating(NamedTuple):
    """Three chances, each from 0 to 1."""

    worth: float
    """That a labeller marks this sense at all."""
    hard: float
    """That a labeller who marks it gives it grade 2."""
    often: float
    """That these words, met in ordinary text, have this sense."""


@dataclass(frozen=True, slots=True)
class Entry:
    form: str
    """Uninflected, with someone, something, one's, someone's or oneself for slots."""
    meaning: str
    pos: str = "x"
    grade: int = 2
    """2 if many second-language readers would not know it; 1 if most know it or can guess it."""
    use: str = "always"
    """How often these words, met in ordinary text, have this sense."""
    plain: str = ""
    """Easier words that can take its place, with the same slots."""
    regions: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    variants: tuple[str, ...] = ()
    origin: str = ""
    """ "labels" if it is known only from the ranker's training sentences, which cross-validation must allow for."""
    id: str = ""
    """Stays the same when the entry is edited. Read it through `key`."""
    rating: str = ""
    """Such as "w9 h8 o5": each chance of a `Rating`, in tenths."""
    example: str = ""

    def __post_init__(self) -> None:
        for wording in (self.form, *self.variants):
            if len(wording) > LONGEST_FORM or not any(map(str.isalnum, wording)):
                raise NativelikeError(f"a form needs a word, and at most {LONGEST_FORM} characters: {wording[:40]!r}")
        if not self.meaning.strip() or max(len(self.meaning), len(self.plain)) > LONGEST_MEANING:
            raise NativelikeError(f"{self.form!r} needs a meaning of 1 to {LONGEST_MEANING} characters")
        if len(self.variants) > MOST_VARIANTS:
            raise NativelikeError(f"{self.form!r} has more than {MOST_VARIANTS} variants")
        self._check("pos", self.pos, PARTS_OF_SPEECH)
        self._check("grade", self.grade, (1, 2))
        self._check("use", self.use, USES)
        for tag in self.tags:
            self._check("tag", tag, TAGS)
        if self.rating and not _RATING.fullmatch(self.rating):
            raise NativelikeError(f"{self.form!r} has rating {self.rating[:40]!r}; write it as in 'w9 h8 o5'")
        if max(len(self.example), len(self.id)) > LONGEST_MEANING:
            raise NativelikeError(f"{self.form!r} has an example or an id of over {LONGEST_MEANING} characters")

    @property
    def key(self) -> str:
        """The sense's id. An entry that states none has one made from its form and meaning."""
        return self.id or "s" + hashlib.blake2b(f"{self.form}|{self.meaning}".encode(), digest_size=4).hexdigest()

    @property
    def rated(self) -> Rating:
        """An entry with no rating gets what its grade and use suggest."""
        return _rating(self.rating or f"w7 h{4 * self.grade - 1} o{_USUAL_RATING[self.use]}")

    def _check(self, name: str, value: object, allowed: tuple[object, ...]) -> None:
        if value not in allowed:
            raise NativelikeError(f"{self.form!r} has {name} {value!r}; use one of {', '.join(map(str, allowed))}")

    def to_row(self) -> dict[str, str]:
        values = ((name, getattr(self, name)) for name in COLUMNS)
        return {name: "; ".join(value) if isinstance(value, tuple) else str(value) for name, value in values}

    @classmethod
    def from_row(cls, row: Mapping[str, str]) -> Self:
        """Only form and meaning are required. Lists are separated by semicolons."""
        get = row.get
        grade = _GRADE.fullmatch(get("grade", "").strip() or "2")
        if not grade:
            raise NativelikeError(f"{get('form', '')!r} has grade {row['grade']!r}; use 1 or 2")
        return cls(
            fold_wording(get("form", "")),
            " ".join(get("meaning", "").split()),
            get("pos", "").strip().lower() or "x",
            int(grade[1]),
            get("use", "").strip().lower() or "always",
            get("plain", "").strip(),
            _items(get("regions", "").replace(",", ";")),
            _items(get("tags", "").replace(",", ";")),
            tuple([wording for part in get("variants", "").split(";") if part and (wording := fold_wording(part))]),
            get("origin", "").strip(),
            get("id", "").strip(),
            get("rating", "").strip().lower(),
            get("example", "").strip(),
        )


@cache
def _rating(text: str) -> Rating:
    return Rating(*((int(part[1]) + 0.5) / 10 for part in text.split()))


def _items(cell: str) -> tuple[str, ...]:
    return tuple([item for part in fold(cell).split(";") if (item := part.strip())]) if cell else ()
