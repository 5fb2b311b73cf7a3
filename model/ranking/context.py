"""Reads a candidate in its sentence: is it figurative here, how hard is it, and in which of its senses?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from nativelike.model.ranking.encoder import Encoder
from nativelike.model.ranking.excerpts import NO_SENSE, TRAITS, Answer, Excerpt, Question

PIECES_PER_PASS = {"cpu": 400, "cuda": 32_000}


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


class ContextReader(nn.Module):
    """A meaning is the mean of its words' embeddings, so any glossary's senses can be compared, at no real cost."""

    name = "eager PyTorch"

    def __init__(self, shape: Sequence[int]) -> None:
        super().__init__()
        self.shape: Tensor
        self.register_buffer("shape", torch.tensor(shape))
        self.encoder = Encoder(*shape)
        width = shape[2]
        self.use = nn.Linear(width, width)
        self.meaning = nn.Linear(width + TRAITS, width)
        self.sense_prior = nn.Linear(TRAITS + 1, 1)
        self.judge = nn.Sequential(nn.Linear(4 * width + TRAITS + 1, 256), nn.GELU(), nn.Linear(256, 4))

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Tensor]) -> "ContextReader":
        reader = cls(tensors["shape"].tolist())
        reader.load_state_dict(tensors)
        return reader.eval().requires_grad_(False)

    @torch.inference_mode()
    def answers(self, batch: Sequence[Excerpt]) -> list[Answer]:
        """For each question of each excerpt in turn. Excerpts of about the same length are read together."""
        answers: list[list[Answer]] = [[] for _ in batch]
        waiting = sorted(range(len(batch)), key=lambda number: len(batch[number].ids))
        while waiting:
            size = max(PIECES_PER_PASS[self.shape.device.type] // len(batch[waiting[-1]].ids), 1)
            part, waiting = waiting[-size:], waiting[:-size]
            reading = self([batch[number] for number in part])
            sense = reading.senses.argmax(1, keepdim=True)
            fit = reading.similarity.gather(1, reading.columns.gather(1, sense))
            numbers = torch.cat([reading.grades, reading.literal[:, None], fit, sense], 1).tolist()
            rows = (Answer(row[:3], row[3], row[4], int(row[5])) for row in numbers)
            for number in part:
                answers[number] = [next(rows) for _ in batch[number].questions]
        return [answer for own in answers for answer in own]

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
        # Sense 0 is also the padding.
        numbers = {NO_SENSE: 0}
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


class HalfReader:
    """The tuned reader on a GPU: the encoder's products are in float16."""

    name = "PyTorch, float16"

    def __init__(self, reader: ContextReader) -> None:
        self._reader = reader

    def answers(self, batch: Sequence[Excerpt]) -> list[Answer]:
        with torch.autocast(self._reader.shape.device.type, torch.float16):
            return self._reader.answers(batch)
