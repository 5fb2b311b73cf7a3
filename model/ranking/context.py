"""Reads a candidate in its sentence: is it figurative here, how hard is it, and in which of its senses?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import torch
from torch import Tensor, nn
from torch.nn import functional

from nativelike.model.glossary import Entry
from nativelike.model.glossary.entry import PARTS_OF_SPEECH, USES
from nativelike.model.ranking.encoder import Encoder
from nativelike.model.text.sentences import TOKEN
from nativelike.model.text.vocabulary import Vocabulary

REACH = 14
"""The encoder reads this many tokens on each side of a sentence's candidates."""
MOST_PIECES = 128
_TRAITS = len(PARTS_OF_SPEECH) + len(USES) + 1


@dataclass(frozen=True, slots=True)
class Sense:
    ids: tuple[int, ...]
    traits: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class Question:
    """A candidate: the word pieces that it consists of, and the senses that it may have."""

    pieces: tuple[int, ...]
    senses: tuple[Sense, ...]


@dataclass(frozen=True, slots=True)
class Excerpt:
    ids: tuple[int, ...]
    questions: tuple[Question, ...]


@dataclass(frozen=True)
class Reading:
    """A row for each question."""

    grades: Tensor
    literal: Tensor
    senses: Tensor
    """(question, sense): the logit of each of its senses, and -inf past the last."""
    similarity: Tensor
    """(question, sense of any question in the batch)."""
    columns: Tensor
    """(question, sense): where each of its senses is in `similarity`, and 0 past the last."""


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


class ContextReader(nn.Module):
    """A meaning is the mean of its words' embeddings, so any glossary's senses can be compared, at no real cost."""

    def __init__(self, shape: Sequence[int]) -> None:
        super().__init__()
        self.shape: Tensor
        self.register_buffer("shape", torch.tensor(shape))
        self.encoder = Encoder(*shape)
        width = shape[2]
        self.use = nn.Linear(width, width)
        self.meaning = nn.Linear(width + _TRAITS, width)
        self.sense_prior = nn.Linear(_TRAITS + 1, 1)
        self.judge = nn.Sequential(nn.Linear(4 * width + _TRAITS + 1, 256), nn.GELU(), nn.Linear(256, 4))

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Tensor]) -> "ContextReader":
        reader = cls(tensors["shape"].tolist())
        reader.load_state_dict(tensors)
        return reader.eval().requires_grad_(False)

    def forward(self, batch: Sequence[Excerpt]) -> Reading:
        ids = self._padded([excerpt.ids for excerpt in batch])
        questions = [(row * ids.shape[1], q) for row, excerpt in enumerate(batch) for q in excerpt.questions]
        pieces = self._padded([[origin + piece for piece in q.pieces] for origin, q in questions])
        wanted, places = pieces.unique(return_inverse=True)
        states = self.encoder(ids, wanted).float()[places]
        last = states[torch.arange(len(pieces)), (pieces != 0).sum(1) - 1]
        with torch.autocast(states.device.type, enabled=False):
            return self._answer(
                [q for _, q in questions], self._mean(states, pieces), torch.cat([states[:, 0], last], 1)
            )

    def _answer(self, questions: Sequence[Question], span: Tensor, ends: Tensor) -> Reading:
        # Sense 0 is the padding, and the only sense of a candidate that no glossary lists.
        numbers = {Sense((), (0.0,) * _TRAITS): 0}
        own = self._padded([[numbers.setdefault(s, len(numbers)) for s in q.senses] for q in questions])
        ids = self._padded([sense.ids for sense in numbers])
        traits = span.new_tensor([sense.traits for sense in numbers])
        words = functional.normalize(self._mean(self.encoder.words[ids].float(), ids), dim=1) * 10
        meanings = functional.normalize(self.meaning(torch.cat([words, traits], 1)), dim=1)
        use = functional.normalize(self.use(span), dim=1)
        similarity = 20 * use @ meanings.T

        is_first = torch.arange(own.shape[1], device=own.device).expand_as(own) == 0
        prior = self.sense_prior(torch.cat([traits[own], is_first[..., None]], 2))[..., 0]
        senses = (similarity.gather(1, own) + 3 * prior).masked_fill((own == 0) & ~is_first, -torch.inf)
        weights = senses.softmax(1).detach()[..., None]
        fit = use * (weights * meanings[own]).sum(1)
        seen = [span, ends, 100 * fit, 5 * fit.sum(1, keepdim=True), (weights * traits[own]).sum(1)]
        answers = self.judge(torch.cat(seen, 1))
        return Reading(answers[:, :3], answers[:, 3], senses, similarity, own)

    def _padded(self, rows: Sequence[Sequence[int]]) -> Tensor:
        width = max(1, *map(len, rows))
        return torch.tensor([[*row, *[0] * (width - len(row))] for row in rows], device=self.shape.device)

    @staticmethod
    def _mean(vectors: Tensor, ids: Tensor) -> Tensor:
        present = (ids != 0)[..., None]
        return (vectors * present).sum(1) / present.sum(1).clamp_min(1)
