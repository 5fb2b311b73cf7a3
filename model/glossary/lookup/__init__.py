"""What a reader meant by the words that they typed. Unlike a scan, it has no context to go by, and needs no weights."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from nativelike.model.errors import TextTooLongError
from nativelike.model.glossary import Entry, Glossary, Match
from nativelike.model.glossary import words as lexicon
from nativelike.model.glossary.lookup.question import subject, trimmed
from nativelike.model.glossary.lookup.wordings import Wordings
from nativelike.model.glossary.patterns import OBJECTS, OWNERS, Shape, fixed_words
from nativelike.model.text.dictionary import is_ordinary
from nativelike.model.text.folding import fold
from nativelike.model.text.sentences import TOKEN, is_word

LONGEST_QUERY = 1000
LONGEST_EXPRESSION = 12
"""Words. Anything longer is only searched for the expressions in it."""
SURE_TYPO = 6
"""In fewer letters than this, one change too often gives another word."""
LATER_SENSE = 0.55
_FILLERS = (
    lexicon.DETERMINERS - {"no"}
    | lexicon.PRONOUNS
    | lexicon.SUBJECTS
    | lexicon.AUXILIARIES
    | OBJECTS
    | OWNERS
    | set("sb sth so very really".split())
)
"""What people type around an expression."""


class Fit(IntEnum):
    """How an entry relates to what was typed, best first."""

    EXACT = 0
    """It is that expression, however inflected."""
    TYPO = 1
    PART = 2
    """What was typed is a part of it."""
    WITHIN = 3
    """It is a part of what was typed."""
    NEAR = 4
    """Only its spelling is alike."""


@dataclass(frozen=True, slots=True)
class Found:
    entry: Entry
    fit: Fit
    words: str
    """Those of the query that it answers, in lower case."""


Lead = tuple[Fit, float, int, str]
"""A fit, how close it is among its kind, an entry's number, and the query's words."""


class Lookup:
    """Safe to share between threads."""

    def __init__(self, glossary: Glossary) -> None:
        self._glossary, self._entries = glossary, glossary.entries

    @cached_property
    def wordings(self) -> Wordings:
        return Wordings(self._entries)

    def warm_up(self) -> None:
        """Build now what the slowest questions would have to wait for."""
        for word, numbers in self.wordings.words.numbers.items():
            if len(numbers) > 100:
                self._glossary.find([word])
        self.find("moved the golposts")

    def asked_about(self, query: str) -> str:
        """The query without the question around it. "what's the catch" is an expression, and so stays whole."""
        whole = trimmed(fold(query))
        return whole if whole in self.wordings.whole.numbers else subject(fold(query))

    def find(self, query: str) -> list[Found]:
        """Best first. Raises TextTooLongError."""
        if len(query) > LONGEST_QUERY:
            raise TextTooLongError(f"the query has {len(query):,} characters; the limit is {LONGEST_QUERY:,}")
        text, whole = self.asked_about(query), trimmed(fold(query))
        leads = list(self._leads(text))
        if text != whole:
            # What looks like a question may be an expression that is inflected or mistyped.
            leads += [
                (Fit.EXACT, 10 * close, number, words)
                for fit, close, number, words in self._leads(whole)
                if fit <= Fit.TYPO and len(self._entries[number].form) > len(text) + 3
            ]
        return self._ranked(leads)

    def _leads(self, text: str) -> list[Lead]:
        tokens = TOKEN.findall(text)
        leads = list(self._matched(text, tokens))
        if not 0 < sum(map(is_word, tokens)) <= LONGEST_EXPRESSION:
            return leads
        listed = self.wordings.whole.numbers.get(text, ())
        if not listed and not any(fit is Fit.EXACT and close == 1 for fit, close, *_ in leads):
            typos = list(self._typos(text, tokens))
            if any(fit is Fit.TYPO and close >= 1 for fit, close, *_ in typos):
                # Then what seemed to fill a slot, or to be inserted, is more likely the mistyped word.
                leads = [(max(fit, Fit.TYPO), close / 10, number, words) for fit, close, number, words in leads]
            leads += typos
        leads += [(Fit.EXACT, 4 if trimmed(self._entries[n].form.lower()) == text else 2, n, text) for n in listed]
        if any(fit <= Fit.TYPO for fit, *_ in leads):
            leads = [lead for lead in leads if lead[0] is not Fit.WITHIN or " " in lead[3]]
        return [*leads, *self._parts(text, tokens)]

    def _matched(self, text: str, tokens: Sequence[str]) -> Iterator[Lead]:
        places = [found.span() for found in TOKEN.finditer(text)]
        needed = {i for i, t in enumerate(tokens) if is_word(t) and t not in _FILLERS and not lexicon.is_be(t)}
        matches = self._glossary.find(tokens)
        covering = [m for m in matches if all(m.start <= i < m.end for i in needed)]
        most = max((len(m.places) for m in covering if m.shape <= Shape.PASSIVE), default=0)
        for match in matches:
            own, close = set(match.places), 1 if match.exact else 0.5
            if match.shape > Shape.PASSIVE:
                yield from ((Fit.PART, 2, number, text) for number in match.senses if match in covering)
            elif match in covering and len(own) == most and 2 * most >= len(needed):
                yield from ((Fit.EXACT, close if needed <= own else 0.4, number, text) for number in match.senses)
            elif not any(own < set(other.places) and other.exact for other in matches):
                words, plain = text[places[match.start][0] : places[match.end - 1][1]], _is_plain(tokens, match)
                for number in match.senses:
                    if (often := self._entries[number].rated.often) > 0.5 or not plain:
                        yield Fit.WITHIN, close * len(own) * often, number, words

    def _parts(self, text: str, tokens: Sequence[str]) -> Iterator[Lead]:
        words, index = [t for t in tokens if is_word(t) and t not in _FILLERS], self.wordings.words.numbers
        if lexicon.FUNCTION_WORDS.issuperset(words) or len(text) < 3:
            return
        each = [{number for base in lexicon.readings(word) for number in index.get(base, ())} for word in words]
        for number in set.intersection(*each) | set(index.get("".join(words), ())):
            others = [word for word in fixed_words(self._entries[number].form) if word not in _FILLERS]
            yield Fit.PART, min(len(words) / max(len(others), 1), 1) ** 2, number, text

    def _typos(self, text: str, tokens: Sequence[str]) -> Iterator[Lead]:
        wordings, solid = self.wordings, "".join(fixed_words(text))
        letters = sum(map(str.isalnum, text))
        sure = 0 if is_ordinary(text) else (letters >= SURE_TYPO) + (letters >= 2 * SURE_TYPO)
        most = (letters > 3) + (letters > 6) + (letters > 14)
        for spellings, typed, close in ((wordings.whole, text, 1), (wordings.solid, solid, 0.1)):
            real = is_ordinary(typed)
            for near, typos in spellings.near(typed, min(most, len(typed) // 4)):
                for number in spellings.numbers[near]:
                    own = 2 if self._entries[number].form.lower() == near else 1
                    fit = Fit.TYPO if typos <= sure and not real else Fit.NEAR
                    yield fit, own * close / 50 ** (typos - 1) if typos else 0.5, number, text
        # One word at a time, which also mends an expression that is inflected or has its slots filled.
        strange = [t for t in tokens if len(t) > 3 and t.isalpha() and not self._is_known(t)]
        for word in strange[:2] if sure else ():
            for mended, _ in wordings.words.near(word, 1)[:4]:
                changed = [mended if token == word else token for token in tokens]
                for fit, _, number, _ in (*self._matched(" ".join(changed), changed), *self._parts(text, changed)):
                    if fit is not Fit.WITHIN:
                        yield Fit.TYPO if fit is Fit.EXACT else Fit.NEAR, 0.05, number, text

    def _is_known(self, word: str) -> bool:
        return is_ordinary(word) or word in self.wordings.words.numbers

    def _ranked(self, leads: Iterable[Lead]) -> list[Found]:
        best: dict[int, Lead] = {}
        for lead in sorted(leads, key=lambda lead: (lead[0], -lead[1])):
            fit, close, number, _ = lead
            # Nobody who typed or mistyped an innocent word should be shown a slur.
            if (fit is Fit.EXACT and close >= 1) or fit is Fit.WITHIN or "slur" not in self._entries[number].tags:
                best.setdefault(number, lead)
        # The glossary has a form's most met sense first, so a later one passes it only with a far better rating.
        order: dict[int, tuple[Fit, float]] = {}
        before: Counter[tuple[Fit, str]] = Counter()
        for number, (fit, close, _, _) in sorted(best.items()):
            entry = self._entries[number]
            order[number] = fit, -close * likelihood(entry) * LATER_SENSE ** before[fit, entry.form]
            before[fit, entry.form] += 1
        return [Found(self._entries[n], best[n][0], best[n][3]) for n in sorted(order, key=order.__getitem__)]


def likelihood(entry: Entry) -> float:
    """How likely a reader is to ask for this sense, other things being equal."""
    return entry.rated.worth * entry.rated.often**0.5


def _is_plain(tokens: Sequence[str], match: Match) -> bool:
    """Among other words, these most likely have their everyday sense."""
    words = [tokens[place] for place in match.places]
    return lexicon.FUNCTION_WORDS.issuperset(words) or (len(words) == 1 and is_ordinary(words[0]) and len(tokens) > 4)
