"""Find a glossary's expressions in a sentence, in time that does not depend on the size of the glossary."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from nativelike.model.errors import ModelError, NativelikeError
from nativelike.model.glossary import words as lexicon
from nativelike.model.glossary.entry import Entry
from nativelike.model.glossary.files import read_entries
from nativelike.model.glossary.patterns import (
    IGNORED,
    OWNERS,
    WIDEST_GAP,
    Pattern,
    Shape,
    fixed_words,
    inserted_words,
    pattern,
    shapes,
)
from nativelike.model.manifest import GLOSSARY, SHIPPED
from nativelike.model.text.folding import fold
from nativelike.model.text.sentences import TOKEN, is_word

MOST_INSERTED = 2
_INFLECTIONS = {"v": "v", "n": "n", "adj": "a", "adv": "", "x": "nv"}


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


Wording = tuple[int, str, Shape, int]
"""An entry's number, its form or a variant, and what `shapes` says of the words that lead here."""
Tree = dict[str | None, Any]
"""Each word leads to the tree of what may follow it, and `_END` to the wordings that end there."""
_END = None


class Glossary:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = tuple(entries)
        self._tree: Tree = {}
        for number, entry in enumerate(self.entries):
            for wording in (entry.form, *entry.variants):
                for words, shape, missing in shapes(fixed_words(wording), verb=entry.pos == "v"):
                    branch = self._tree
                    for word in words:
                        branch = branch.setdefault(word, {})
                    branch.setdefault(_END, []).append((number, wording, shape, missing))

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

    def find(self, tokens: Sequence[str]) -> list[Match]:
        """Every match in lower-case tokens, overlapping ones too, ordered by place."""
        found: dict[tuple[str, int], Match] = {}
        for wordings, places in self._walk(tokens):
            for number, wording, shape, missing in wordings:
                if match := self._fit(tokens, places, number, wording, shape, missing):
                    key = match.headword, places[-1]
                    found[key] = _merge(found[key], match) if key in found else match
        # An idiom that is there whole need not be reported again by its parts, nor twice from one first word.
        kept: list[Match] = []
        for match in sorted(found.values(), key=_closeness):
            if not any(k.headword == match.headword and k.start < match.end and match.start < k.end for k in kept):
                kept.append(match)
        return sorted(kept, key=lambda m: (m.start, m.end, m.headword))

    def _walk(self, tokens: Sequence[str]) -> Iterator[tuple[list[Wording], tuple[int, ...]]]:
        """The wordings whose words occur in order and close together, and the places of those words."""
        readings, root = [lexicon.readings(token) for token in tokens], self._tree
        paths: list[tuple[Tree, tuple[int, ...]]]
        paths = [(root[word], (place,)) for place, words in enumerate(readings) for word in words if word in root]
        for place, token in enumerate(tokens[:-1]):
            # "fear mongering" and "fear-mongering" for "fearmongering".
            after = place + 1 + (tokens[place + 1] == "-")
            for word in readings[after] if after < len(tokens) and len(token) > 1 else ():
                if _END in (joined := root.get(token + word, ())) and (
                    after > place + 1 or not lexicon.FUNCTION_WORDS.issuperset((token, tokens[after]))
                ):
                    paths.append(({_END: joined[_END]}, (place, after)))
        while paths:
            branch, places = paths.pop()
            if _END in branch:
                yield branch[_END], places
                if len(branch) == 1:
                    continue
            # Bounding the whole stretch keeps a sentence that repeats an idiom's words from exploding.
            limit = min(places[-1] + WIDEST_GAP + 2, places[0] + 2 * len(places) + WIDEST_GAP + 1, len(tokens))
            seen = []
            for place in range(places[-1] + 1, limit):
                for word in readings[place]:
                    if word in branch and word not in seen:
                        seen.append(word)
                        paths.append((branch[word], (*places, place)))

    def _fit(
        self, tokens: Sequence[str], places: tuple[int, ...], number: int, wording: str, shape: Shape, missing: int
    ) -> Match | None:
        entry, wanted = self.entries[number], pattern(wording, shape, missing)
        verb = entry.pos == "v"
        inserted = unfilled = 0
        other_article = False
        if len(places) > len(wanted.words):
            if shape is Shape.JOINED:
                return None
            shape = Shape.JOINED
            ways = [lexicon.readings(tokens[places[-1]])[wanted.words[0][len(tokens[places[0]]) :]]]
        else:
            ways = [lexicon.readings(tokens[place])[word] for place, word in zip(places, wanted.words, strict=True)]
            for i in range(1, len(places)):
                filling = tokens[places[i - 1] + 1 : places[i]]
                extra = inserted_words(wanted, i, filling, verb=verb)
                if extra is None or (inserted := inserted + extra) > MOST_INSERTED:
                    return None
                unfilled += _lacks(wanted.gaps[i], filling)
                other_article |= _swaps_article(wanted.gaps[i], filling)
        misinflected = _misinflected(wanted, ways, entry.pos, shape)
        if misinflected and len(ways) == 1:
            return None

        start, end = places[0], places[-1] + 1
        if lead := wanted.gaps[0]:
            before = tokens[max(start - 1, 0) : start]
            lacking = _lacks(lead, before)
            unfilled += lacking
            start -= (
                bool(before) and not lacking and (before[0] in lexicon.ARTICLES or lexicon.is_possessive(before[0]))
            )
        hyphenated = "-" in tokens[start:end]
        return Match(
            start,
            end,
            _headword(entry.form),
            (number,),
            places,
            shape,
            variant=wording != entry.form,
            inserted=inserted,
            unfilled=unfilled,
            other_article=other_article,
            inflected=any(way != "=" for way in ways),
            misinflected=misinflected,
            hyphen_added=hyphenated and "-" not in wording,
            hyphen_dropped="-" in wording and not hyphenated,
        )


@lru_cache(maxsize=10_000)
def _headword(form: str) -> str:
    return " ".join(fixed_words(form))


def _lacks(gap: Sequence[str], filling: Sequence[str]) -> bool:
    if not OWNERS.isdisjoint(gap):
        return not any(map(lexicon.is_possessive, filling)) and IGNORED.isdisjoint(filling)
    return not lexicon.ARTICLES.isdisjoint(gap) and lexicon.ARTICLES.isdisjoint(filling)


def _swaps_article(gap: Sequence[str], filling: Sequence[str]) -> bool:
    both_have_one = not lexicon.ARTICLES.isdisjoint(gap) and not lexicon.ARTICLES.isdisjoint(filling)
    return both_have_one and ("the" in gap) != ("the" in filling)


def _misinflected(wanted: Pattern, ways: Sequence[str], pos: str, shape: Shape) -> bool:
    """A verb phrase inflects its verb, and a noun phrase its nouns."""
    if pos == "v" and len(ways) > 1:
        verb = len(ways) - 1 if shape is Shape.PASSIVE else -1 if shape is Shape.HEADLESS else wanted.words[0] == "not"
        return any(way != "=" and not (i <= verb and "v" in way) for i, way in enumerate(ways))
    return any(way != "=" and not set(way) & set(_INFLECTIONS[pos]) for way in ways)


def _closeness(match: Match) -> tuple[object, ...]:
    return match.strain, -len(match.places), match.places[-1] - match.places[0], match.start, match.variant


def _merge(one: Match, other: Match) -> Match:
    """Two wordings of one headword end at the same token: keep the closer, or the senses of both if they tie."""
    first, second = sorted((one, other), key=_closeness)
    if (first.strain[:-1], first.places) != (second.strain[:-1], second.places):
        return first
    return replace(first, senses=tuple(sorted({*first.senses, *second.senses})))
