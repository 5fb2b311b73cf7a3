"""An expression in its sentence: what fills its slots, and what stands around it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from nativelike.model.glossary import Entry
from nativelike.model.glossary import words as lexicon
from nativelike.model.glossary.patterns import OBJECTS, OWNERS, Pattern, parse
from nativelike.model.glossary.plain import usage
from nativelike.model.text.dictionary import GRAMMAR_WORDS, lemmas
from nativelike.model.text.sentences import Tokens, is_word

SLOTS = OBJECTS | OWNERS | {"oneself"}
EDGE = "."
"""What stands beyond the sentence, and for any mark or emoji that ends a clause."""
_OBJECT_OF = {"my": "me", "your": "you", "his": "him", "her": "her", "our": "us", "their": "them", "its": "it"}


@dataclass(frozen=True)
class Site:
    tokens: Tokens
    start: int
    end: int
    places: Sequence[int]
    form: list[str]
    """The words of the entry's form, slots and articles too."""
    wording: Pattern
    fillings: list[tuple[str, list[str]]]
    """Each slot, and its words as they were written, which may be none."""
    hows: list[str]
    """How each fixed word relates to the wording's."""

    @classmethod
    def of(cls, entry: Entry, tokens: Tokens, start: int, end: int, places: Sequence[int]) -> Self | None:
        """None if the text differs from the form by more than inflection, spelling and plainly filled slots."""
        form = parse(entry.form)
        for wording in (form, *map(parse, entry.variants)):
            hows = _relations(wording, [tokens.tokens[place] for place in places])
            if hows and (wording is form or _is_parallel(form, wording)):
                fillings = _fillings(wording, tokens, start, end, places)
                words = entry.form.lower().replace("-", " ").split()
                return None if fillings is None else cls(tokens, start, end, places, words, wording, fillings, hows)
        return None

    def at(self, place: int) -> str:
        token = self.tokens.tokens[place] if 0 <= place < len(self.tokens.tokens) else EDGE
        return EDGE if token[0] in ".!?;:()" or lexicon.is_picture(token) or token in usage.LAUGHTER else token

    @property
    def before(self) -> str:
        return self.at(self.start - 1)

    @property
    def after(self) -> str:
        return self.at(self.end)

    @property
    def is_inflected(self) -> bool:
        return any(how not in (lexicon.SAME, lexicon.RESPELT) for how in self.hows)

    def governor(self) -> int:
        """The place of the last word before the expression that is not an adverb."""
        place = self.start - 1
        while usage.is_adverb(self.at(place)):
            place -= 1
        return place

    def determiner(self) -> str:
        """The determiner or number that opens the noun phrase which the expression is in, or ""."""
        for place in range(self.start - 1, self.start - 5, -1):
            token = self.at(place)
            if usage.is_determiner(token):
                return token
            if not (usage.may_modify(token) or token == "-"):
                break
        return ""

    def precedes_noun(self) -> bool:
        """The next word may be a noun or an adjective that goes on with the phrase."""
        after = self.after
        if not is_word(after) or after in GRAMMAR_WORDS or usage.is_adverb(after) or after in usage.ADJUNCTS:
            return False
        return not lexicon.is_contraction(after) and not {"noun", "adj"}.isdisjoint(lemmas(after) or {"noun"})

    def precedes_object(self) -> bool:
        """The next word can only begin a noun phrase."""
        if self.at(self.end + 1) in usage.TIMES or (self.after, self.at(self.end + 1)) in (("a", "lot"), ("a", "bit")):
            return False
        return self.after in usage.OBJECT_PRONOUNS or (usage.is_determiner(self.after) and self.after != "that")

    def is_mentioned(self) -> bool:
        """It is quoted alone, or is a part of a compound."""
        glued = {"-", "/", "+", "#", "=", "'", "_"}
        quoted = self.before == self.after == '"'
        return quoted or self.before in glued or self.after in glued or self.after in ("mean", "means", "meant")

    def is_named(self) -> bool:
        """It has a capital in mid-sentence, as a name or a title would."""
        cased = self.tokens.cased[self.places[0]]
        return is_word(self.before) and cased.istitle() and len(cased) > 1 and not cased.startswith("I'")

    def is_echoed(self, words: Sequence[str]) -> bool:
        """The replacement would repeat a neighbour, as in "friend and friend"."""
        places = (*range(self.start - 3, self.start), *range(self.end, self.end + 3))
        near = {self.at(place)[:6] for place in places}
        own = {word.lower()[:6] for word in words if word.lower() not in GRAMMAR_WORDS}
        return words[0] == self.before or words[-1] == self.after or bool(near & own)

    def is_shouted(self) -> bool:
        words = [token for token in self.tokens.cased if token.isalpha()]
        return len(words) > 2 and all(map(str.isupper, words))

    def filled(self, plain: list[str]) -> list[str] | None:
        """`plain` with its slots filled from the form's."""
        holes = [i for i, word in enumerate(plain) if word in SLOTS]
        if not holes:
            # "keep one's cool" is "stay calm", but what stands for someone or something cannot be left out.
            return plain if all(slot in ("one's", "oneself") or not words for slot, words in self.fillings) else None
        if len(holes) != len(self.fillings):
            return None
        result = list(plain)
        for i, (slot, words) in reversed(list(zip(holes, self.fillings, strict=True))):
            if not words:
                return None
            if slot in OWNERS and plain[i] in OBJECTS:
                words = [*words[:-1], _OBJECT_OF.get(words[-1].lower(), words[-1].removesuffix("'s"))]
            elif (slot in OBJECTS, slot in OWNERS) != (plain[i] in OBJECTS, plain[i] in OWNERS):
                return None
            result[i : i + 1] = words
        return result


def _relations(wording: Pattern, written: Sequence[str]) -> list[str] | None:
    words = wording.words
    if len(words) != len(written):
        words, written = ("".join(words),), ["".join(written)]
        if any(not SLOTS.isdisjoint(gap) for gap in wording.gaps):
            return None
    hows = [lexicon.phrase_readings(token).get(word, "") for token, word in zip(written, words, strict=True)]
    return hows if all(hows) else None


def _is_parallel(form: Pattern, variant: Pattern) -> bool:
    """The variant is respelt or swaps a word, and is not a fragment or another construction."""
    if "".join(form.words) == "".join(variant.words):
        return form.gaps[0] == variant.gaps[0]
    changed = [(one, other) for one, other in zip(form.words, variant.words, strict=False) if one != other]
    inflected = any(one in lexicon.readings(other) or other in lexicon.readings(one) for one, other in changed)
    personal = any(not lexicon.PRONOUNS.isdisjoint(pair) for pair in changed)
    return form.gaps == variant.gaps and len(changed) == 1 and not inflected and not personal


def _fillings(
    wording: Pattern, tokens: Tokens, start: int, end: int, places: Sequence[int]
) -> list[tuple[str, list[str]]] | None:
    if len(places) != len(wording.words):
        return []
    found = []
    for number, (gap, left, right) in enumerate(zip(wording.gaps, (start - 1, *places), (*places, end), strict=True)):
        words = list(tokens.cased[left + 1 : right])
        lower = [word for word in tokens.tokens[left + 1 : right] if word not in gap or word in SLOTS]
        slots = [word for word in gap if word in SLOTS]
        if len(slots) > 1 or (slots and words and not _fills(slots[0], lower, words)):
            return None
        if slots:
            found.append((slots[0], words))
        elif not set(lower) <= lexicon.ARTICLES | {"-", "'"}:
            return None
        if number < len(places) and wording.words[number] == "oneself":
            found.append(("oneself", [tokens.cased[right]]))
    return found


def _fills(slot: str, lower: Sequence[str], cased: Sequence[str]) -> bool:
    """The words are plainly a whole noun phrase, or an owner."""
    if len(lower) != len(cased) or not all(map(is_word, lower)):
        return False
    if slot in OWNERS:
        return lexicon.is_possessive(lower[-1]) and (len(lower) == 1 or lower[-1].endswith("'s"))
    if len(lower) == 1 and lower[0] in usage.OBJECT_PRONOUNS | {"that"}:
        return True
    rest = lower[usage.is_determiner(lower[0]) :]
    if not rest or any(word in GRAMMAR_WORDS or usage.is_adverb(word) or word in usage.CURSES for word in rest):
        return False
    return cased[-1][0].isupper() or "noun" in lemmas(rest[-1]) or not lemmas(rest[-1])
