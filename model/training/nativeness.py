"""Train the classifier from complementary labels: a native's sentence is not-L2, an L2 writer's is not-native."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from nativelike.model.cd.classifier import Classifier
from nativelike.model.results import L2, NATIVE, NEUTRAL
from nativelike.model.training.corpus import TEST, TRAIN, VALIDATION, Corpus
from nativelike.model.training.loop import Run, fit, warm_then_decay
from nativelike.model.training.pretrained import load_pretrained

D = 0.001
Q = torch.tensor([[0, 0.5, 1 - D], [D, 0, D], [1 - D, 0.5, 0]])
"""Rows are not-native, not-neutral and not-L2."""


@dataclass(frozen=True)
class NativenessSettings:
    rank: int | None = 128
    """The LSTM's input weights are factored through this many dimensions; None leaves them whole."""
    hidden: int = 200
    batch_size: int = 256
    epochs: float = 1
    learning_rate: float = 0.002
    decay: bool = True
    closed_neutral: float = 0.3
    """The share of steps before neutral opens. From a cold start every sentence can collapse into it."""
    neutral_share: float = 0.82


PAPER = NativenessSettings(rank=None, batch_size=1024, epochs=3, learning_rate=0.001, decay=False)


class Factored(nn.Module):
    """A classifier over frozen embeddings and a learnt projection of them, which `fold` merges into one table."""

    def __init__(self, embeddings: Tensor, rank: int | None, hidden: int) -> None:
        super().__init__()
        self.frozen: Tensor
        self.earlier: Tensor
        self.register_buffer("frozen", embeddings, persistent=False)
        self.register_buffer("earlier", torch.zeros(len(embeddings), rank or embeddings.shape[1]), persistent=False)
        self.projection = nn.Linear(embeddings.shape[1], rank, bias=False) if rank else nn.Identity()
        self.classifier = Classifier(torch.empty(0, rank or embeddings.shape[1]), hidden)

    @classmethod
    def after(cls, classifier: Classifier, embeddings: Tensor) -> "Factored":
        """One that starts as `classifier`: its projection learns what to add to that one's table."""
        table = classifier.embeddings
        network = cls(embeddings, table.shape[1], classifier.lstm.hidden_size)
        network.earlier.copy_(table)
        network.classifier.load_state_dict(classifier.state_dict() | {"embeddings": table[:0]})
        nn.init.zeros_(*network.projection.parameters())
        return network

    def forward(self, ids: Tensor) -> Tensor:
        distinct, places = ids.unique(return_inverse=True)
        inputs = nn.functional.embedding(places, self.earlier[distinct] + self.projection(self.frozen[distinct]))
        return self.classifier.head(self.classifier.lstm(inputs)[0].mean(1))

    @torch.no_grad()
    def fold(self) -> Classifier:
        # Rounded as it will be stored, so that calibration sees what users will.
        table = (self.earlier + self.projection(self.frozen)).half().float()
        return Classifier.from_tensors(self.classifier.state_dict() | {"embeddings": table}).to(table.device)


def pretrained_embeddings(name: str) -> Tensor:
    """BERT's input embeddings, centred, and scaled up from their standard deviation of 0.04."""
    table = load_pretrained(name).get_input_embeddings().weight.detach()
    return (table - table.mean(0)) * 20


def complementary_loss(y: Tensor, native: Tensor) -> Tensor:
    g = y.float().softmax(1) @ Q.to(y.device).T
    return -torch.where(native, g[:, L2], g[:, NATIVE]).clamp_min(1e-8).log().mean()


def train_classifier(
    corpus: Corpus, embeddings: Tensor, settings: NativenessSettings, run: Run, start: Classifier | None = None
) -> Classifier:
    """Afresh, or further from `start`."""
    torch.manual_seed(run.seed)
    rng = np.random.default_rng(run.seed)
    network = Factored.after(start, embeddings) if start else Factored(embeddings, settings.rank, settings.hidden)
    network.to(run.device)
    epochs = [corpus.batches(TRAIN, settings.batch_size, rng) for _ in range(int(np.ceil(settings.epochs)))]
    batches = [batch for epoch in epochs for batch in epoch][: max(1, int(settings.epochs * len(epochs[0])))]
    closed = torch.tensor([0, -torch.inf, 0], device=run.device)

    def loss_at(step: int) -> Tensor:
        batch = batches[step]
        with run.autocast():
            y = network(torch.from_numpy(corpus.matrix(batch)).to(run.device))
        if not start and step < settings.closed_neutral * len(batches):
            y = y + closed
        loss = complementary_loss(y, torch.from_numpy(corpus.native[batch]).to(run.device))
        return loss * len(batch) / settings.batch_size

    optimizer = torch.optim.Adam(network.parameters(), settings.learning_rate, fused=True)
    schedule = warm_then_decay if settings.decay else lambda _: 1.0
    fit("classifier", network, optimizer, loss_at, len(batches), run, schedule)
    classifier = network.fold()
    calibrate_neutral(classifier, corpus, settings.neutral_share)
    return classifier


def calibrate_neutral(classifier: Classifier, corpus: Corpus, share: float) -> None:
    """The loss depends almost only on native minus L2, so set the neutral bias on validation data."""
    y, _ = _outputs(classifier, corpus, VALIDATION)
    lead = torch.maximum(y[:, NATIVE], y[:, L2]) - y[:, NEUTRAL]
    classifier.outer.bias.data[NEUTRAL] += float(lead.quantile(share))


def measure_classifier(classifier: Classifier, corpus: Corpus) -> dict[str, float | None]:
    """The paper's figures, on the test authors.

    Precision, recall and F1 count only the sentences that are not neutral. Calling a handful of them native scores well
    by luck, so the three are None unless it is clearly better than chance on those sentences.
    """
    y, native = _outputs(classifier, corpus, TEST)
    label = y.argmax(1)
    right = int((native & (label == NATIVE)).sum())
    precision = right / max(int((label == NATIVE).sum()), 1)
    recall = right / max(int((native & (label != NEUTRAL)).sum()), 1)
    figures: dict[str, Tensor | float] = {
        "native": (label == NATIVE).float().mean(),
        "neutral": (label == NEUTRAL).float().mean(),
        "l2": (label == L2).float().mean(),
        "precision": precision,
        "recall": recall,
        "f1": 2 * precision * recall / (precision + recall or 1),
        "binary_accuracy": ((y[:, NATIVE] > y[:, L2]) == native).float().mean(),
    }
    rounded: dict[str, float | None] = {name: round(float(value), 3) for name, value in figures.items()}
    if not beats_chance(label[label != NEUTRAL] == NATIVE, native[label != NEUTRAL]):
        rounded |= dict.fromkeys(("precision", "recall", "f1"))
    return {"test_sentences": len(y)} | rounded


def beats_chance(called: Tensor, native: Tensor) -> bool:
    """Their correlation is over three standard errors above zero."""
    return len(called) > 1 and bool(torch.stack([called, native]).float().corrcoef()[0, 1] * len(called) ** 0.5 > 3)


@torch.no_grad()
def _outputs(classifier: Classifier, corpus: Corpus, split: int) -> tuple[Tensor, Tensor]:
    batches = corpus.batches(split, 512, np.random.default_rng(0))
    inputs = (classifier.embeddings[torch.from_numpy(corpus.matrix(batch))] for batch in batches)
    y = torch.cat([classifier.head(classifier.lstm(x)[0].mean(1)).cpu() for x in inputs])
    return y, torch.from_numpy(corpus.native[np.concatenate(batches)])
