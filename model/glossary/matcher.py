"""Find a glossary's expressions in a sentence, in time that does not depend on the size of the glossary."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from nativelike.model.errors import ModelError, NativelikeError
from nativelike.model.glossary import fitting
from nativelike.model.glossary import words as lexicon
from nativelike.model.glossary.entry import Entry
from nativelike.model.glossary.files import read_entries
from nativelike.model.glossary.index import Hit, Index
from nativelike.model.glossary.patterns import Pattern, Shape, fixed_words, inserted_words
from nativelike.model.manifest import GLOSSARY, SHIPPED
from nativelike.model.text.folding import fold
from nativelike.model.text.sentences import TOKEN, is_word

MOST_INSERTED = 2


@dataclass(frozen=True, slots=True)
class Match:
    """Tokens `start` to `end` may be an expression. Whether they are used in that sense is the ranker's question."""

    start: int
    end: int
    headword: str
    """The form's fixed words, which "rip-off" and "rip someone off" share."""
    senses: tuple[int, ...]
    """The numbers of the entries that fit, in the glossary's order."""
    places: tuple[int, ...]
    """The tokens that are fixed words."""
    shape: Shape
    variant: bool
    inserted: int
    unfilled: int
    """Articles and possessives that the wording has and the text lacks."""
    other_article: bool
    """It has "a" for "the", or the reverse."""
    inflected: bool
    misinflected: bool
    """A word is inflected that normally is not."""
    hyphen_added: bool
    hyphen_dropped: bool

    @property
    def exact(self) -> bool:
        """It differs from a wording only by inflection, spelling and filled slots."""
        return not any(self.strain)

    @property
    def strain(self) -> tuple[int, ...]:
        """Lower is closer to the wording."""
        return self.shape > Shape.JOINED, self.misinflected, self.inserted, self.other_article, self.unfilled


class Glossary:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = tuple(entries)
        self._index = Index(self.entries)

    @classmethod
    def load(cls, folder: Path) -> "Glossary":
        """A model folder's glossary."""
        try:
            entries, errors = read_entries(folder / GLOSSARY)
        except NativelikeError as error:
            raise ModelError(str(error)) from error
        if errors:
            raise ModelError(errors[0])
        return cls(entries)

    @staticmethod
    @cache
    def shipped() -> "Glossary":
        return Glossary.load(SHIPPED)

    def define(self, expression: str) -> list[Entry]:
        """The senses of the longest expression in a short text, however it is inflected."""
        text = fold(expression)
        tokens = TOKEN.findall(text[:200])
        needed = {i for i, token in enumerate(tokens) if is_word(token) and token not in lexicon.FUNCTION_WORDS}
        needed -= {i for i, token in enumerate(tokens) if token.startswith("some")}
        matches = [m for m in self.find(tokens) if all(m.start <= i < m.end for i in needed)]
        closest = min(((m.strain[0], -len(m.places)) for m in matches), default=None)
        matches = sorted((m for m in matches if (m.strain[0], -len(m.places)) == closest), key=lambda m: m.inflected)
        return [self.entries[n] for n in dict.fromkeys(n for m in matches for n in m.senses)]

    def find(self, tokens: Sequence[str], cased: Sequence[str] | None = None) -> list[Match]:
        """Every match in lower-case tokens, overlapping ones too, ordered by place.

        Given `cased`, the tokens as they were written, a wording's words in capitals match only capitals.
        """
        if cased:
            # "WHO's" is a possessive, although "who's" is a contraction.
            tokens = [
                t[:-2] if c[-2:] == "'s" and c[:-2].isupper() and lexicon.is_contraction(t) else t
                for t, c in zip(tokens, cased, strict=True)
            ]
        found: dict[tuple[str, int], Match] = {}
        for wordings, hits in self._index.search(tokens):
            for senses, wording, wanted in wordings:
                match = self._fit(tokens, hits, senses, wording, wanted)
                if match and (
                    not cased or wording.islower() or fitting.has_its_capitals(wording, cased, match.start, match.end)
                ):
                    key = match.headword, match.places[-1]
                    found[key] = _merge(found[key], match) if key in found else match
        # An idiom that is there whole need not be reported again by its parts, nor twice from one first word.
        kept: dict[str, list[Match]] = {}
        for match in sorted(found.values(), key=_closeness):
            rivals = kept.setdefault(match.headword, [])
            if not any(k.start < match.end and match.start < k.end for k in rivals):
                rivals.append(match)
        return sorted((m for own in kept.values() for m in own), key=lambda m: (m.start, m.end, m.headword))

    def _fit(
        self, tokens: Sequence[str], hits: Sequence[Hit], senses: Sequence[int], wording: str, wanted: Pattern
    ) -> Match | None:
        entry = self.entries[senses[0]]
        verb = entry.pos == "v"
        inserted = unfilled = 0
        other_article = False
        for i in range(1, len(hits)):
            filling = tokens[hits[i - 1].end : hits[i].start]
            extra = inserted_words(wanted, i, filling, verb=verb) if filling else 0
            if extra is None or (inserted := inserted + extra) > MOST_INSERTED:
                return None
            if gap := wanted.gaps[i]:
                unfilled += fitting.lacks(gap, filling)
                other_article |= fitting.swaps_article(gap, filling)
        if fitting.is_absurd(tokens, hits, entry, wording, wanted):
            return None
        first = hits[0]
        inflected = any(hit.how not in fitting.UNINFLECTED for hit in hits)
        misinflected = inflected and fitting.is_misinflected(wanted, hits, entry.pos)
        if misinflected and len(hits) == 1:
            senses = [n for n in senses if fitting.is_coinage(tokens[first.start], first.how, self.entries[n])]
            if wanted.shape or first.joined or not senses:
                return None
        elif (inserted or unfilled or wanted.shape > Shape.JOINED) and any(h.how == lexicon.UNMARKED for h in hits):
            return None
        if lead := wanted.gaps[0]:
            unfilled += fitting.lacks(lead, tokens[max(first.start - 1, 0) : first.start])
        start, end = fitting.extent(tokens, hits, wanted, verb=verb)
        hyphenated = "-" in tokens[start:end]
        return Match(
            start,
            end,
            _headword(entry.form),
            tuple(senses),
            tuple([place for hit in hits for place in range(hit.start, hit.end) if tokens[place] not in ("-", ".")]),
            wanted.shape or (Shape.JOINED if any(hit.joined for hit in hits) else Shape.WHOLE),
            variant=wording != entry.form,
            inserted=inserted,
            unfilled=unfilled,
            other_article=other_article,
            inflected=inflected,
            misinflected=misinflected,
            hyphen_added=hyphenated and "-" not in wording,
            hyphen_dropped="-" in wording and not hyphenated,
        )


@lru_cache(maxsize=50_000)
def _headword(form: str) -> str:
    return " ".join(fixed_words(form))


def _closeness(match: Match) -> tuple[object, ...]:
    return match.strain, -len(match.places), match.places[-1] - match.places[0], match.start, match.variant


def _merge(one: Match, other: Match) -> Match:
    """Two wordings of one headword end at the same token: keep the closer, or the senses of both if they tie."""
    first, second = sorted((one, other), key=_closeness)
    if (first.strain[:-1], first.places) != (second.strain[:-1], second.places):
        return first
    return replace(first, senses=tuple(sorted({*first.senses, *second.senses})))
