"""The hierarchical attention network of Bhargava et al. 2017: words make runs, and runs make a document."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from nativelike.model.l1.text import split_runs
from nativelike.model.l1.vectors import Lexicon

DROPOUT = 0.3
_FEWEST_IN_GROUP = 16


@dataclass(frozen=True)
class Encoded:
    """Documents with no padding: each array says how many items of the one before make one item of the next level."""

    rows: np.ndarray
    word_lengths: np.ndarray
    run_lengths: np.ndarray
    document_lengths: np.ndarray

    @classmethod
    def of(cls, text: str, lexicon: Lexicon) -> Self:
        runs = [[lexicon.rows(token.word) for token in run] for run in split_runs(text)] or [[lexicon.rows("")]]
        words = [word for run in runs for word in run]
        levels = [row for word in words for row in word], list(map(len, words)), list(map(len, runs)), [len(runs)]
        return cls(*(np.array(level, np.int64) for level in levels))

    @classmethod
    def join(cls, documents: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(document).values() for document in documents), strict=True)))

    def __len__(self) -> int:
        return len(self.word_lengths)


class AttentiveGru(nn.Module):
    """A BiGRU and attention: u = tanh(W h + b), weights = softmax(u . context), output = the weighted sum of h."""

    def __init__(self, width: int, units: int) -> None:
        super().__init__()
        # Two GRUs on padded groups train much faster on a CPU than one bidirectional GRU on a packed sequence.
        self.onward = nn.GRU(width, units)
        self.backward = nn.GRU(width, units)
        self.project = nn.Linear(2 * units, 2 * units)
        self.context = nn.Linear(2 * units, 1, bias=False)

    def forward(self, items: Tensor, lengths: np.ndarray) -> tuple[Tensor, Tensor]:
        """`items` holds sequences end to end. Gives a vector for each sequence, and a weight for each item."""
        starts = np.cumsum(lengths) - lengths
        groups = list(_similar_lengths(lengths))
        vectors, weights = [], torch.zeros(len(items), device=items.device)
        for group in groups:
            start, length = (torch.from_numpy(array[group]).to(items.device) for array in (starts, lengths))
            step = torch.arange(_rounded_up(int(lengths[group[0]])), device=items.device)[:, None]
            real = step < length
            places, mirrored = start + step.minimum(length - 1), (length - 1 - step).clamp(min=0)

            onward = self.onward(items[places])[0]
            backward = self.backward(items[start + mirrored])[0]
            h = torch.cat([onward, backward.gather(0, mirrored[..., None].expand_as(backward))], dim=2)
            u = torch.tanh(self.project(h))
            attention = self.context(u)[..., 0].float().masked_fill(~real, -torch.inf).softmax(0)
            vectors.append((attention[..., None] * h).sum(0))
            weights[places[real]] = attention.detach()[real]
        return torch.cat(vectors)[torch.from_numpy(np.argsort(np.concatenate(groups)))], weights


def _similar_lengths(lengths: np.ndarray) -> Iterator[np.ndarray]:
    """Groups of sequences, longest first, of which little is padding.

    Their sizes are powers of two, and their lengths get rounded, because a CPU compiles a bfloat16 kernel for each
    new shape of matrix.
    """
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        similar = int(np.count_nonzero(lengths[order] > 0.5 * lengths[order[0]]))
        size = max(_FEWEST_IN_GROUP, 2 ** (similar.bit_length() - 1))
        yield order[:size]
        order = order[size:]


def _rounded_up(length: int) -> int:
    """To three significant bits."""
    unit = 2 ** max(length.bit_length() - 3, 0)
    return -(-length // unit) * unit


class Network(nn.Module):
    def __init__(self, table: Tensor, units: int, labels: int, train_table: bool = False) -> None:
        super().__init__()
        self.table = nn.EmbeddingBag.from_pretrained(table, freeze=not train_table, mode="mean", sparse=True)
        self.words = AttentiveGru(table.shape[1], units)
        self.runs = AttentiveGru(2 * units, units // 2)
        self.output = nn.Linear(units // 2 * 2, labels)
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, batch: Encoded) -> tuple[Tensor, Tensor, Tensor]:
        """Each document's logits, each word's attention within its run, and each run's within its document."""
        offsets = np.cumsum(batch.word_lengths) - batch.word_lengths
        words = self.table(*(torch.from_numpy(array).to(self.table.weight.device) for array in (batch.rows, offsets)))
        runs, word_weights = self.words(self.dropout(words), batch.run_lengths)
        documents, run_weights = self.runs(self.dropout(runs), batch.document_lengths)
        return self.output(self.dropout(documents)).float(), word_weights, run_weights
