"""Training the attention network, and reading texts with it."""

import copy
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
import torch
from rich.console import Console
from rich.progress import track
from torch import nn
from torch.nn.functional import cross_entropy

from nativelike.model.compute.device import choose_device
from nativelike.model.errors import NativelikeError
from nativelike.model.l1.documents import TrainingSet
from nativelike.model.l1.network import Encoded, Network
from nativelike.model.l1.recipe import Embeddings, Recipe
from nativelike.model.l1.text import WeighedRun, split_runs
from nativelike.model.l1.vectors import Lexicon, starting_vectors
from nativelike.model.training.loop import Run, batches_by_length

MOST_WORDS_AT_ONCE = 20_000
"""Bounds the memory of one pass, however long the documents are."""


@dataclass(frozen=True)
class Han:
    lexicon: Lexicon
    network: Network

    @classmethod
    def from_arrays(cls, words: Sequence[str] | None, arrays: Mapping[str, np.ndarray], device: str) -> Self:
        state = {name: torch.from_numpy(array) for name, array in arrays.items()}
        units = state["words.onward.weight_hh_l0"].shape[1]
        network = Network(state["table.weight"], units, len(state["output.bias"]))
        network.load_state_dict(state)
        return cls(Lexicon(words), network.to(choose_device(device)).eval())

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {name: tensor.cpu().numpy() for name, tensor in self.network.state_dict().items()}

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        return _logits(self.network, [Encoded.of(text, self.lexicon) for text in texts]).numpy()

    @torch.no_grad()
    def attention(self, text: str) -> list[WeighedRun]:
        _, word_weights, run_weights = self.network(Encoded.of(text, self.lexicon))
        each = iter(word_weights.tolist())
        runs = zip(split_runs(text), run_weights.tolist(), strict=False)
        return [WeighedRun(tuple(run), tuple(islice(each, len(run))), weight) for run, weight in runs]

    def pooled(self, texts: Sequence[str]) -> np.ndarray:
        """Each text's mean word vector, with repeats damped, as a direction from the mean of all vectors."""
        table = self.network.table.weight.detach().cpu().numpy()
        means = []
        for text in texts:
            rows, counts = np.unique(Encoded.of(text, self.lexicon).rows, return_counts=True)
            means.append(np.average(table[rows], axis=0, weights=1 + np.log(counts)))
        centred = np.array(means) - table.mean(0)
        return centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(min=1e-9)


def train_han(data: TrainingSet, held: np.ndarray, recipe: Recipe) -> Han:
    """Learns from the documents outside the mask `held`, and keeps the epoch that does best on those in it."""
    run = Run(Path(), choose_device(recipe.device), recipe.seed)
    training = np.flatnonzero(~held).tolist()
    lexicon, table = starting_vectors([data.texts[row] for row in training], recipe)
    documents = [Encoded.of(text, lexicon) for text in data.texts]
    validation, targets = [documents[row] for row in np.flatnonzero(held)], torch.from_numpy(data.targets)

    torch.manual_seed(recipe.seed)
    rng = random.Random(recipe.seed)
    units = recipe.units // 2 if recipe.embeddings is Embeddings.RANDOM else recipe.units
    train_table = recipe.embeddings is not Embeddings.FIXED
    network = Network(torch.from_numpy(table), units, len(data.labels), train_table).to(run.device)
    dense = [parameter for parameter in network.parameters() if parameter is not network.table.weight]
    optimizers: list[torch.optim.Optimizer] = [torch.optim.Adam(dense, recipe.learning_rate, fused=True)]
    if train_table:
        optimizers.append(torch.optim.SparseAdam([network.table.weight], 2 * recipe.learning_rate))

    console = Console(stderr=True, highlight=False)
    best, best_epoch, best_state = (-1.0, 0.0), 0, {}
    for epoch in range(1, recipe.epochs + 1):
        network.train()
        batches = batches_by_length(training, lambda row: len(documents[row]) // 50, recipe.batch_size, rng)
        for batch in track(batches, f"Epoch {epoch}", console=console, transient=True, disable=not console.is_terminal):
            network.zero_grad()
            for part in _parts(documents, batch):
                with run.autocast():
                    logits = network(Encoded.join([documents[row] for row in part]))[0]
                (cross_entropy(logits, targets[part].to(run.device), reduction="sum") / len(batch)).backward()
            nn.utils.clip_grad_norm_(dense, 1.0)
            for optimizer in optimizers:
                optimizer.step()

        logits = _logits(network.eval(), validation)
        loss = cross_entropy(logits, targets[held]).item()
        accuracy = (logits.argmax(1) == targets[held]).float().mean().item()
        console.print(f"Epoch {epoch}: validation loss {loss:.3f}, accuracy {accuracy:.1%}")
        if not np.isfinite(loss):
            raise NativelikeError("training diverged; give a lower --learning-rate")
        if (accuracy, -loss) > best:
            best, best_epoch, best_state = (accuracy, -loss), epoch, copy.deepcopy(network.state_dict())
        elif epoch - best_epoch >= recipe.patience:
            break
    console.print(f"Keeping epoch {best_epoch}")
    network.load_state_dict(best_state)
    return Han(lexicon, network)


@torch.no_grad()
def _logits(network: Network, documents: Sequence[Encoded]) -> torch.Tensor:
    parts = _parts(documents, range(len(documents)))
    return torch.cat([network(Encoded.join([documents[row] for row in part]))[0].cpu() for part in parts])


def _parts(documents: Sequence[Encoded], rows: Sequence[int]) -> Iterator[list[int]]:
    part: list[int] = []
    words = 0
    for row in rows:
        if part and words + len(documents[row]) > MOST_WORDS_AT_ONCE:
            yield part
            part, words = [], 0
        part.append(row)
        words += len(documents[row])
    yield part
