"""Fine-tune the reader. Its last exit learns from the labels, and teaches the earlier ones in the same pass."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nativelike.model.ranking import EASY, HARD, NONE
from nativelike.model.reading import BEGINS, SENSITIVE
from nativelike.model.reading.network import Network, padded
from nativelike.model.reading.shape import BERT
from nativelike.model.training.lessons import Lesson, draw
from nativelike.model.training.loop import Run, fit
from nativelike.model.training.meanings import Meanings
from nativelike.model.training.pretrained import pretrained_encoder

PIECES_PER_BATCH = 1100
RATE_TIMES_WIDTH_SQUARED = 45.0
"""Wider encoders need a lower rate: this gives 8e-5 for a base model."""
EARLY_WEIGHT = 0.3
SENSE_WEIGHT = 0.25
SUSPECT = 0.15
"""An unmarked passage goes past an early exit if a token is this likely to be marked, and otherwise seldom."""
SELDOM = 0.2
RIVALS = 4
"""Other meanings of the same form that a use must be told from."""


def new_network(name: str, most_layers: int | None, meaning: int, seed: int) -> Network:
    shape, encoder = pretrained_encoder(name, most_layers)
    early = {round(0.3 * shape.layers), round(0.6 * shape.layers)} - {0} if shape.architecture == BERT else set()
    torch.manual_seed(seed)
    network = Network(replace(shape, exits=tuple(sorted({*early, shape.layers})), meaning=meaning), encoder)
    for name, head in network.exits.named_parameters():
        head.data = torch.tensor([2.0, 0, 0, 0, -3]) if name.endswith("bias") else head.data / 4
    return network


@dataclass(frozen=True)
class Round:
    """Some epochs over one set of lessons."""

    name: str
    lessons: Sequence[Lesson]
    epochs: float
    last: bool
    """Only then does the learning rate fall to nothing."""


def train_round(network: Network, round_: Round, meanings: Meanings, basis: Tensor, run: Run) -> None:
    rng = random.Random(run.seed + len(round_.lessons))
    epochs = [_batches(draw(round_.lessons, rng), rng) for _ in range(int(np.ceil(round_.epochs)))]
    batches = [batch for epoch in epochs for batch in epoch][: max(1, int(round_.epochs * len(epochs[0])))]
    senses = _Senses(round_.lessons, meanings, basis, run.device)
    rate = min(RATE_TIMES_WIDTH_SQUARED / network.shape.width**2, 3e-4)
    heads = [*network.exits.parameters(), *network.use.parameters()]
    body = [parameter for parameter in network.encoder.parameters() if parameter.requires_grad]
    groups: list[dict[str, Any]] = [{"params": body}, {"params": heads, "lr": 5 * rate}]
    optimizer = torch.optim.AdamW(groups, rate, betas=(0.9, 0.98), eps=1e-6, fused=True)

    def schedule(progress: float) -> float:
        return min(progress / 0.05 + 0.01, 0.7 * (1 - progress) if round_.last else 1 - 0.3 * progress)

    def loss_at(step: int) -> Tensor:
        return _loss(network, batches[step], senses, random.Random(f"{run.seed}:{step}"), run)

    fit(round_.name, network, optimizer, loss_at, len(batches), run, schedule)


def _batches(lessons: Sequence[Lesson], rng: random.Random) -> list[list[Lesson]]:
    """Shuffled batches of like length and about equal cost."""
    batches: list[list[Lesson]] = [[]]
    for lesson in sorted(lessons, key=lambda lesson: len(lesson.pieces.ids) + rng.random()):
        if len(batches[-1]) * len(lesson.pieces.ids) >= PIECES_PER_BATCH:
            batches.append([])
        batches[-1].append(lesson)
    return rng.sample(batches, len(batches))


class _Targets:
    """A batch's labels, padded to its most tokens."""

    def __init__(self, batch: Sequence[Lesson], pieces: int, device: torch.device) -> None:
        size = len(batch), max(len(lesson.tokens) for lesson in batch)
        pool, grades = np.zeros((*size, pieces), np.float32), np.zeros((*size, 3), np.float32)
        weights, begins = np.ones(size, np.float32), np.full(size, -1, np.float32)
        for row, lesson in enumerate(batch):
            bounds = lesson.pieces.bounds
            for token in range(len(lesson.tokens)):
                pool[row, token, bounds[token] : bounds[token + 1]] = 1 / (bounds[token + 1] - bounds[token])
            grades[row, : len(lesson.tokens)] = lesson.grades
            for (start, end), label in lesson.spans:
                # A long idiom must not count for many times a single word.
                weights[row, start:end] = (2 + label.grade) / (end - start) ** 0.5
                begins[row, start:end] = np.arange(end - start) == 0
        self.pool, self.grades, self.weights, self.begins = (
            torch.from_numpy(array).to(device) for array in (pool, grades, weights, begins)
        )
        self.ungraded = torch.tensor([lesson.ungraded for lesson in batch], device=device)
        self.sensitive = self.pool.new_tensor([-1 if x.sensitive is None else x.sensitive for x in batch])


class _Senses:
    """The loss that draws the vector of a use towards that of its labelled meaning."""

    def __init__(self, lessons: Sequence[Lesson], meanings: Meanings, basis: Tensor, device: torch.device) -> None:
        labels = [label for lesson in lessons for _, label in lesson.spans if label.meaning]
        self._number = {text: number for number, text in enumerate(sorted({label.meaning for label in labels}))}
        self._vectors = meanings.short(list(self._number) or [""], basis).to(device)
        self._of_form: dict[str, list[int]] = defaultdict(list)
        for label in labels:
            self._of_form[label.form].append(self._number[label.meaning])

    def loss(self, network: Network, states: Tensor, batch: Sequence[Lesson], rng: random.Random) -> Tensor:
        spans = [(row, *pair) for row, lesson in enumerate(batch) for pair in lesson.spans if pair[1].meaning]
        if not spans:
            return states.new_zeros(())
        mean = torch.zeros(len(spans), *states.shape[:2])
        for number, (row, (start, end), _) in enumerate(spans):
            first, last = batch[row].pieces.bounds[start], batch[row].pieces.bounds[end]
            mean[number, row, first:last] = 1 / (last - first)
        uses = functional.normalize(network.use(mean.flatten(1).to(states.device) @ states.flatten(0, 1)), dim=1)
        own = self._vectors[[self._number[label.meaning] for *_, label in spans]]
        rivals = self._vectors[torch.tensor([rng.choices(self._of_form[x.form], k=RIVALS) for *_, x in spans])]
        # Soft targets, because a rival is often the same sense in other words.
        close = torch.cat([own[:, None], rivals], 1)
        bank = torch.cat([own, rivals.flatten(0, 1)])
        return (
            sum(
                functional.cross_entropy(12 * found, (8 * wanted).softmax(1), reduction="sum")
                for found, wanted in (
                    (uses @ bank.T, own @ bank.T),
                    ((close @ v[..., None])[..., 0] for v in (uses, own)),
                )
            )
            + 2 * (1 - (uses * own).sum(1)).sum()
        )


def _loss(network: Network, batch: Sequence[Lesson], senses: _Senses, rng: random.Random, run: Run) -> Tensor:
    x, present = padded([lesson.pieces.ids for lesson in batch], run.device)
    targets = _Targets(batch, x.shape[1], run.device)
    needed = torch.tensor(
        [one.marked or one.ungraded or (one.sensitive or 0) > 0.5 for one in batch], device=run.device
    )
    needed[0] = True
    rows = torch.arange(len(batch), device=run.device)
    exits: list[tuple[Tensor, Tensor, Tensor]] = []
    for number in range(len(network.exits)):
        if exits:
            _, tokens, sensitive = exits[-1]
            known = targets.grades[rows].sum(2) > 0
            suspicion = torch.maximum(
                ((1 - tokens[..., :3].softmax(2)[..., NONE]) * known).amax(1), sensitive.sigmoid()
            )
            going = needed[rows] | (suspicion > SUSPECT) | (torch.rand(len(rows), device=run.device) < SELDOM)
            rows, x = rows[going], x[going]
        with run.autocast():
            x, outputs = network.stage(number, x, present[rows])
        sensitive = (outputs[..., SENSITIVE] * present[rows]).sum(1) / present[rows].sum(1)
        exits.append((rows, targets.pool[rows] @ outputs, sensitive))

    loss = _exit_loss(targets, targets.grades, *exits[-1])
    taught = targets.grades.clone()
    known = targets.grades[rows].sum(2, keepdim=True)
    taught[rows] = (taught[rows] + known * exits[-1][1].detach()[..., :3].softmax(2)) / 2
    for early in exits[:-1]:
        loss = loss + EARLY_WEIGHT * _exit_loss(targets, taught, *early)
    loss = loss + SENSE_WEIGHT * senses.loss(network, x.float(), [batch[row] for row in rows.tolist()], rng)
    return loss / PIECES_PER_BATCH


def _exit_loss(targets: _Targets, grades: Tensor, rows: Tensor, tokens: Tensor, sensitive: Tensor) -> Tensor:
    log_p = tokens[..., :3].log_softmax(2)
    either = log_p[..., [EASY, HARD]].logsumexp(2)
    log_p = torch.where(targets.ungraded[rows, None, None], torch.stack([log_p[..., NONE], either, either], 2), log_p)
    return (
        -((grades[rows] * log_p).sum(2) * targets.weights[rows]).sum()
        + 0.3 * _where_known(tokens[..., BEGINS], targets.begins[rows])
        + 3 * _where_known(sensitive, targets.sensitive[rows])
    )


def _where_known(logits: Tensor, wanted: Tensor) -> Tensor:
    """An unknown target is negative."""
    return functional.binary_cross_entropy_with_logits(logits[wanted >= 0], wanted[wanted >= 0], reduction="sum")
