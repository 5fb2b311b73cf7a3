"""What the context reader is asked, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Protocol

from nativelike.model.glossary import Entry
from nativelike.model.glossary.entry import PARTS_OF_SPEECH, USES
from nativelike.model.text.sentences import TOKEN
from nativelike.model.text.vocabulary import Vocabulary

REACH = 14
"""The encoder reads this many tokens on each side of a sentence's candidates."""
MOST_PIECES = 128
TRAITS = len(PARTS_OF_SPEECH) + len(USES) + 1


@dataclass(frozen=True, slots=True)
class Sense:
    ids: tuple[int, ...]
    traits: tuple[float, ...]


NO_SENSE = Sense((), (0.0,) * TRAITS)
"""The only sense of a candidate that no glossary lists."""


@dataclass(frozen=True, slots=True)
class Question:
    """A candidate: the word pieces that it consists of, and the senses that it may have."""

    pieces: tuple[int, ...]
    senses: tuple[Sense, ...]


@dataclass(frozen=True, slots=True)
class Excerpt:
    ids: tuple[int, ...]
    questions: tuple[Question, ...]


class Answer(NamedTuple):
    """The context reader's view of one candidate."""

    grades: list[float]
    literal: float
    fit: float
    """How well the meaning of the chosen sense suits the sentence."""
    sense: int


class Reader(Protocol):
    name: str

    def answers(self, batch: Sequence[Excerpt]) -> list[Answer]:
        """For each question of each excerpt in turn."""


@lru_cache(maxsize=10_000)
def sense_of(entry: Entry, vocabulary: Vocabulary) -> Sense:
    ids = vocabulary.encode(TOKEN.findall(entry.meaning.lower()), mask_names=False).ids
    traits = [*(entry.pos == pos for pos in PARTS_OF_SPEECH), *(entry.use == use for use in USES), entry.grade == 2]
    return Sense(ids, tuple(map(float, traits)))


def excerpts(
    tokens: Sequence[str], candidates: Sequence[tuple[Sequence[int], Sequence[Entry]]], vocabulary: Vocabulary
) -> list[Excerpt]:
    """Candidates are (token places, senses). Their questions come back in the same order."""
    places = [place for own, _ in candidates for place in own]
    reach = REACH
    while True:
        first, last = max(min(places) - reach, 0), max(places) + reach + 1
        pieces = vocabulary.encode(tokens[first:last], mask_names=False)
        if len(pieces.ids) + 2 <= MOST_PIECES:
            break
        if len(candidates) > 1:
            return [part for candidate in candidates for part in excerpts(tokens, [candidate], vocabulary)]
        if not reach:
            # Even the candidate alone is too long, so keep its start.
            return excerpts(tokens[: first + REACH], [([first], candidates[0][1])], vocabulary)
        reach //= 2
    questions = (
        Question(
            tuple(1 + i for place in own for i in range(*pieces.bounds[place - first : place - first + 2])),
            tuple(sense_of(entry, vocabulary) for entry in senses),
        )
        for own, senses in candidates
    )
    return [Excerpt((vocabulary.opening, *pieces.ids, vocabulary.closing), tuple(questions))]
