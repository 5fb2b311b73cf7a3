"""Train the CD scores themselves (after Rieger et al. 2019), so that the n-gram search finds expressions.

Four losses share one copy of the classifier: span scores against labels, the hint head, nativeness, and a topic head
whose gradient is reversed so that topic stops showing in the BiLSTM's output. True CD is costly to differentiate, so
most steps stand in for beta with the mean of the span's own outputs, and later steps use the real thing. The last
rounds run the full search first, and train on what it finds.
"""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from rich.progress import track
from torch import Tensor, nn
from torch.nn import functional

from nativelike.model.cd import batched, layers
from nativelike.model.cd.classifier import Classifier
from nativelike.model.cd.ngrams import ngrams
from nativelike.model.cd.search import OFFSET, PIECES_PER_UNIT, TrainedSearch
from nativelike.model.compute.device import Device, Weights
from nativelike.model.results import NATIVE
from nativelike.model.scanning.windows import Span, Window, dice, piece_spans
from nativelike.model.text.sentences import is_word
from nativelike.model.text.vocabulary import Vocabulary
from nativelike.model.training.corpus import TRAIN, Corpus
from nativelike.model.training.evaluation import MATCHING
from nativelike.model.training.loop import Run, batches_by_length, fit
from nativelike.model.training.nativeness import complementary_loss
from nativelike.model.training.silver import Marked
from nativelike.model.training.topics import TOPICS, Topics

BATCH = 64
MINING_ROUNDS = 2
MINED_SHARE = 0.1
ADVERSARY = 0.03
"""How hard the BiLSTM is pushed against the topic head."""


@dataclass(frozen=True)
class SpanSettings:
    approximate_epochs: float = 3
    exact_epochs: float = 0.375
    silver: int = 0
    """How many unlabelled sentences the glossary labels."""


class SpanNetwork(nn.Module):
    def __init__(self, start: Mapping[str, Tensor]) -> None:
        """From a classifier's tensors, or from those of trained CD scores, which include the hint head."""
        super().__init__()
        self.classifier = Classifier.from_tensors({name: tensor.clone() for name, tensor in start.items()})
        # Unlike the paper's, this table learns: much of what makes a word hard is the word itself.
        table = self.classifier.embeddings
        del self.classifier.embeddings
        self.classifier.embeddings = nn.Parameter(table)
        width = self.classifier.inner.in_features
        self.hint, self.topic = nn.Linear(width, 1), nn.Linear(width, TOPICS)
        nn.init.constant_(self.hint.bias, -3)
        if "hint.weight" in start:
            self.hint.load_state_dict({name: start[f"hint.{name}"] for name in ("weight", "bias")})
        self.requires_grad_(True)

    def states(self, ids: Tensor, run: Run) -> Tensor:
        with run.autocast():
            inputs = functional.dropout(functional.embedding(ids, self.classifier.embeddings), 0.15, self.training)
            return self.classifier.lstm(inputs)[0].float()

    def tensors(self) -> dict[str, Tensor]:
        return self.classifier.state_dict() | self.hint.state_dict(prefix="hint.")


def train_spans(
    sentences: Sequence[Marked],
    start: Mapping[str, Tensor],
    vocabulary: Vocabulary,
    nativeness: tuple[Corpus, Topics] | None,
    settings: SpanSettings,
    run: Run,
) -> SpanNetwork:
    """Without a corpus there is no nativeness loss and no topic head."""
    torch.manual_seed(run.seed)
    network = SpanNetwork(start).to(run.device)
    plain = nativeness[0].batches(TRAIN, BATCH // 2, np.random.default_rng(run.seed)) if nativeness else []

    def phase(name: str, sentences: Sequence[Marked], epochs: float, rate: float, *, exact: bool) -> None:
        by_length: dict[int, list[tuple[Window, Marked]]] = defaultdict(list)
        for marked in sentences:
            pieces = vocabulary.encode(marked.tokens)
            by_length[len(pieces.ids)].append((Window(marked.tokens, pieces), marked))
        rng = random.Random(f"{run.seed}{name}")
        batches: list[list[tuple[Window, Marked]]] = []
        for _ in range(int(np.ceil(epochs))):
            epoch = [b for same in by_length.values() for b in batches_by_length(same, lambda _: 0, BATCH, rng)]
            batches += rng.sample(epoch, len(epoch))
        steps = max(1, int(len(batches) * epochs / np.ceil(epochs)))

        def loss_at(step: int) -> Tensor:
            loss = _span_loss(network, batches[step], random.Random(f"{run.seed}{name}{step}"), run, exact=exact)
            if nativeness:
                loss = loss + _nativeness_loss(
                    network, *nativeness, plain[(-step if exact else step) % len(plain)], run
                )
            return loss

        table = network.classifier.embeddings
        rest = [parameter for parameter in network.parameters() if parameter is not table]
        groups: list[dict[str, Any]] = [{"params": [table], "lr": 4 * rate}, {"params": rest}]
        optimizer = torch.optim.Adam(groups, rate, fused=True)
        fit(name, network, optimizer, loss_at, steps, run)

    phase("spans-approximate", sentences, settings.approximate_epochs, 0.003, exact=False)
    phase("spans-exact", sentences, settings.exact_epochs, 0.0015, exact=True)
    for number in range(MINING_ROUNDS):
        sample = random.Random(run.seed + number).sample(sentences, int(len(sentences) * MINED_SHARE) + 1)
        phase(f"spans-mined-{number}", _mine(network, sample, vocabulary, run), 1, 0.0005, exact=True)
    return network


def _mine(network: SpanNetwork, sentences: Sequence[Marked], vocabulary: Vocabulary, run: Run) -> list[Marked]:
    arrays = {name: tensor.detach().cpu().numpy() for name, tensor in network.tensors().items()}
    search = TrainedSearch(Weights(arrays, Device(str(run.device))))
    mined = []
    for first in track(range(0, len(sentences), 256), "Searching for hard negatives"):
        batch = sentences[first : first + 256]
        found = search.search([Window(marked.tokens, vocabulary.encode(marked.tokens)) for marked in batch])
        mined += [
            replace(marked, mined=[(f.start, f.end) for f in sorted(own, key=lambda f: -f.score)[:2]])
            for marked, own in zip(batch, found, strict=True)
        ]
    return mined


def _span_loss(
    network: SpanNetwork, batch: Sequence[tuple[Window, Marked]], rng: random.Random, run: Run, *, exact: bool
) -> Tensor:
    windows = [window for window, _ in batch]
    ids = [window.pieces.ids for window in windows]
    states = network.states(torch.tensor(ids, device=run.device), run)
    hints = network.hint(states)[..., 0]
    wanted = torch.zeros(hints.shape)
    for row, (window, marked) in enumerate(batch):
        for (start, end), strength in marked.spans:
            wanted[row, window.pieces.bounds[start] : window.pieces.bounds[end]] = strength

    spans = [_sample_spans(*pair, own, rng) for pair, own in zip(batch, hints.tolist(), strict=True)]
    targets = [
        _target(window, marked, span) for (window, marked), own in zip(batch, spans, strict=True) for span in own
    ]
    rows, length = piece_spans(windows, spans), states.shape[1]
    if exact:
        beta = batched.decompose(network.classifier, ids, rows)[0]
    else:
        owner, start, end = torch.from_numpy(rows).to(run.device).T
        running = functional.pad(states.cumsum(1), (0, 0, 1, 0)) / length
        inside = running[owner, end] - running[owner, start]
        beta = layers.head(network.classifier, inside, running[owner, -1] - inside)[0]
    logits = beta[:, NATIVE] * length / PIECES_PER_UNIT - OFFSET
    return (
        functional.binary_cross_entropy_with_logits(logits, logits.new_tensor(targets), reduction="sum")
        + 0.5 * functional.binary_cross_entropy_with_logits(hints, wanted.to(run.device), reduction="sum")
    ) / BATCH


def _sample_spans(window: Window, marked: Marked, hints: Sequence[float], rng: random.Random) -> list[Span]:
    """Each label and its neighbours; as hard negatives, spans round the unlabelled word that is most tempting."""
    every = ngrams(window.tokens)
    chosen = [rng.choice(every), *marked.mined]
    for label, _ in marked.spans:
        if touching := [span for span in every if span[0] < label[1] and label[0] < span[1]]:
            chosen += [max(touching, key=lambda span: dice(span, label)), *rng.choices(touching, k=2)]
    labelled = {place for label, _ in marked.spans for place in range(*label)}
    others = [i for i, token in enumerate(window.tokens) if is_word(token) and i not in labelled]
    if others and not marked.mined:
        tempting = max(others, key=lambda i: hints[window.pieces.bounds[i + 1] - 1] + rng.random())
        chosen += [(tempting, tempting + 1), rng.choice([span for span in every if span[0] <= tempting < span[1]])]
    return list(dict.fromkeys(chosen))


def _target(window: Window, marked: Marked, span: Span) -> float:
    """A label's strength, falling off with the overlap in characters."""

    def characters(tokens: Span) -> Span:
        start, end = (sum(len(token) + 1 for token in window.tokens[:place]) for place in tokens)
        return start, end

    overlaps = ((dice(characters(span), characters(label)), strength) for label, strength in marked.spans)
    return max((strength * overlap**2 for overlap, strength in overlaps if overlap >= MATCHING), default=0.0)


def _nativeness_loss(network: SpanNetwork, corpus: Corpus, topics: Topics, batch: np.ndarray, run: Run) -> Tensor:
    ids = torch.from_numpy(corpus.matrix(batch))
    pooled = network.states(ids.to(run.device), run).mean(1)
    reversed_gradient = (1 + ADVERSARY) * pooled.detach() - ADVERSARY * pooled
    native = torch.from_numpy(corpus.native[batch]).to(run.device)
    topic_loss = functional.cross_entropy(network.topic(reversed_gradient), topics.of(ids).to(run.device))
    return complementary_loss(network.classifier.head(pooled), native) + topic_loss
