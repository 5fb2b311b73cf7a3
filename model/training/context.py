"""Fine-tune the context reader on labelled spans, and on literal and idiomatic uses."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from nativelike.model.cd.ngrams import ngrams
from nativelike.model.glossary import Entry, Glossary
from nativelike.model.ranking import HARD, NONE
from nativelike.model.ranking.context import ContextReader
from nativelike.model.ranking.excerpts import MOST_PIECES, Excerpt, excerpts, sense_of
from nativelike.model.ranking.features import zipf
from nativelike.model.text.vocabulary import Vocabulary
from nativelike.model.training.examples import HELD_OUT_FOLDS, Example
from nativelike.model.training.loop import Run, batches_by_length, fit
from nativelike.model.training.perceptron import partial_label_loss
from nativelike.model.training.pretrained import load_pretrained
from nativelike.model.training.prior import FittedPrior

BATCH = 32
UNKNOWN = -1


@dataclass(frozen=True, slots=True)
class _Target:
    allowed: Sequence[bool]
    literal: int = UNKNOWN
    sense: int = UNKNOWN


@dataclass(frozen=True, slots=True)
class _Lesson:
    excerpt: Excerpt
    targets: Sequence[_Target]


def train_reader(
    examples: Sequence[Example],
    prior: FittedPrior,
    glossary: Glossary,
    vocabulary: Vocabulary,
    pretrained: str,
    epochs: int,
    run: Run,
) -> ContextReader:
    rng = random.Random(run.seed)
    model = load_pretrained(pretrained).to(run.device)
    senses = _labelled_senses(examples, glossary, vocabulary, model)
    batches: list[list[_Lesson]] = []
    for _ in range(epochs):
        lessons = [
            lesson
            for example, log_p, available in zip(examples, prior.log_probabilities, prior.available, strict=True)
            if _is_drawn(example, np.exp(log_p), rng)
            for lesson in _lessons(example, np.exp(log_p), available, senses, glossary, vocabulary, rng)
        ]
        batches += batches_by_length(lessons, lambda lesson: len(lesson.excerpt.ids), BATCH, rng)

    torch.manual_seed(run.seed)
    reader = _from_pretrained(model).to(run.device)

    def loss_at(step: int) -> Tensor:
        with run.autocast():
            reading = reader([lesson.excerpt for lesson in batches[step]])
        targets = [target for lesson in batches[step] for target in lesson.targets]
        allowed, literal, sense = (
            torch.tensor([getattr(t, name) for t in targets], device=run.device)
            for name in ("allowed", "literal", "sense")
        )
        judged, meant = literal != UNKNOWN, sense != UNKNOWN
        columns = reading.columns[meant].gather(1, sense[meant, None])[:, 0]
        return (
            partial_label_loss(reading.grades, allowed).sum()
            + 0.5 * functional.softplus(reading.literal[judged] * (1 - 2 * literal[judged])).sum()
            + 0.5 * functional.cross_entropy(reading.senses[meant], sense[meant], reduction="sum")
            + 0.2 * functional.cross_entropy(reading.similarity[meant], columns, reduction="sum")
        ) / BATCH

    heads = [parameter for name, parameter in reader.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": list(reader.encoder.parameters()), "lr": 1.2e-4}, {"params": heads, "lr": 1e-3}]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.02, fused=True)
    fit("context", reader, optimizer, loss_at, len(batches), run, lambda done: min(done / 0.05 + 0.01, 1 - done))
    return reader


def _is_drawn(example: Example, p: np.ndarray, rng: random.Random) -> bool:
    """Each epoch takes the sentences that the reader would be asked about, and a fresh sample of idiom uses."""
    if example.row.fold in HELD_OUT_FOLDS and not example.row.enriched:
        return False
    if example.row.literal is not None:
        return rng.random() < (0.9 if example.row.literal else 0.3)
    return any(label.grade == 2 for label in example.row.labels) or bool((p[:, HARD] > 0.01).any())


def _lessons(
    example: Example,
    p: np.ndarray,
    available: np.ndarray,
    senses: dict[tuple[str, tuple[int, ...]], int],
    glossary: Glossary,
    vocabulary: Vocabulary,
    rng: random.Random,
) -> list[_Lesson]:
    asked: list[tuple[Sequence[int], Sequence[Entry]]] = []
    targets: list[_Target] = []
    literal = example.row.literal
    for i, (match, answer) in enumerate(zip(example.matches, example.answers, strict=True)):
        if not (answer or p[i, HARD] > 0.003):
            continue
        allowed = example.allowed(answer).tolist()
        if literal is False and p[i, NONE] > 0.6:
            # An idiom such as "in a way" is figurative, and still too plain to mark.
            allowed = [True] * 3
        known = int(literal) if literal is not None else 0 if answer and len(match.places) > 1 else UNKNOWN
        sense = senses.get((answer.meaning, match.senses), 0) if answer and literal is None else UNKNOWN
        asked.append((match.places, [glossary.entries[number] for number in match.senses]))
        targets.append(_Target(allowed, known, sense))
        if answer and not available[i]:
            # It stands in for an expression that only the CD search finds.
            asked.append((range(match.start, match.end), ()))
            targets.append(_Target(allowed))
    if literal is None and (span := _plain_rare_span(example, rng)):
        asked.append((range(*span), ()))
        targets.append(_Target(example.allowed(None).tolist()))
    if not asked:
        return []
    remaining = iter(targets)
    parts = excerpts(example.window.tokens, asked, vocabulary)
    return [_Lesson(excerpt, [next(remaining) for _ in excerpt.questions]) for excerpt in parts]


def _plain_rare_span(example: Example, rng: random.Random) -> tuple[int, int] | None:
    """An unlabelled span with a rare word in it, which is the kind that the CD search gets wrong."""
    tokens = example.window.tokens
    labelled = [span for label in example.row.labels if (span := example.token_span(label))]
    spans = [(a, b) for a, b in ngrams(tokens) if b - a <= 3 and all(b <= c or a >= d for c, d in labelled)]
    drawn = rng.sample(spans, min(len(spans), 5))
    return min(drawn, key=lambda s: min(map(zipf, tokens[slice(*s)])) + 0.3 * (s[1] - s[0]), default=None)


@torch.no_grad()
def _labelled_senses(
    examples: Sequence[Example], glossary: Glossary, vocabulary: Vocabulary, model: Any
) -> dict[tuple[str, tuple[int, ...]], int]:
    """For a label's meaning and a match's senses: which sense the pretrained model finds closest to the meaning."""
    pairs = {
        (answer.meaning, match.senses)
        for example in examples
        for match, answer in zip(example.matches, example.answers, strict=True)
        if answer and answer.meaning.strip() and len(match.senses) > 1
    }
    texts = sorted(
        {text for said, own in pairs for text in (said, *(glossary.entries[n].meaning for n in own))}, key=len
    )
    vectors: dict[str, Tensor] = {}
    for first in range(0, len(texts), 128):
        part = texts[first : first + 128]
        rows = [(vocabulary.opening, *sense_of(Entry("x", t[:300]), vocabulary).ids, vocabulary.closing) for t in part]
        ids = pad_sequence([torch.tensor(row) for row in rows], batch_first=True).to(model.device)
        summed = (model(ids, attention_mask=ids != 0).last_hidden_state * (ids != 0)[..., None]).sum(1)
        vectors |= zip(part, functional.normalize(summed, dim=1), strict=True)
    return {
        (said, own): int(torch.stack([vectors[glossary.entries[n].meaning] @ vectors[said] for n in own]).argmax())
        for said, own in pairs
    }


def _from_pretrained(model: Any) -> ContextReader:
    config, source = model.config, model.state_dict()
    sizes = (config.hidden_size, config.intermediate_size, config.num_attention_heads, config.num_hidden_layers)
    reader = ContextReader((config.vocab_size, MOST_PIECES, *sizes))
    positions = source["embeddings.position_embeddings.weight"][:MOST_PIECES]
    tensors = {
        "words": source["embeddings.word_embeddings.weight"].half(),
        "positions": positions + source["embeddings.token_type_embeddings.weight"][0],
    }
    names = {
        "query_key_value": ("attention.self.query", "attention.self.key", "attention.self.value"),
        "mix": ("attention.output.dense",),
        "attention_norm": ("attention.output.LayerNorm",),
        "up": ("intermediate.dense",),
        "down": ("output.dense",),
        "output_norm": ("output.LayerNorm",),
    }
    for kind in ("weight", "bias"):
        tensors[f"norm.{kind}"] = source[f"embeddings.LayerNorm.{kind}"]
        for layer in range(config.num_hidden_layers):
            for ours, theirs in names.items():
                parts = [source[f"encoder.layer.{layer}.{name}.{kind}"] for name in theirs]
                tensors[f"layers.{layer}.{ours}.{kind}"] = torch.cat(parts)
    reader.encoder.load_state_dict(tensors)
    # Start with uses and meanings in the one space that the pretrained model already gave them.
    for projection in (reader.use, reader.meaning):
        torch.nn.init.eye_(projection.weight)
        torch.nn.init.zeros_(projection.bias)
    return reader
