"""The tuned path on a CPU: the arrays that `cpu_kernels` work on. Importing this imports Numba."""

import threading

import numpy as np
import torch
from torch import Tensor

from nativelike.model.cd import cpu_kernels as kernels
from nativelike.model.cd.classifier import Classifier
from nativelike.model.cd.plan import STRIDES, sentence_rows, span_rows
from nativelike.model.compute import int16
from nativelike.model.compute.aligned import empty, round_up, zeros
from nativelike.model.compute.simd import FAST_INT16, LANES

TABLE_ROWS = 4096
"""A row for the whole vocabulary would take 200 MB. Text is repetitive enough for this many."""
GROUP_ROWS = 96
"""Rows that step together: enough to reuse each panel of weights, few enough to stay in the second-level cache."""
_NO_STATES, _NO_TRACE = np.empty((0, 0), np.float32), np.empty((0, 0, 0), np.float32)


class _Direction:
    """One LSTM's weights, laid out for the kernels."""

    def __init__(self, W: Tensor, V: Tensor, b: Tensor) -> None:
        self.hidden = V.shape[1]
        self.width = round_up(self.hidden, LANES)
        self.columns = round_up(4 * self.width, kernels.PANEL)
        self.W, self.V = self._panels(W), self._panels(V)
        gates = zeros(3, self.width, self.width)
        gates[:, : self.hidden, : self.hidden] = V.view(4, self.hidden, -1)[:3].numpy()
        self.rounded = int16.Linear(gates.reshape(-1, self.width), zeros(3 * self.width))
        """V of the three gates that spans need."""
        b = b.view(4, -1)
        self.bias = zeros(7, self.width)
        """b of the four gates, then phi(b) of the first three."""
        self.bias[:, : self.hidden] = torch.cat([b, b[:2].sigmoid(), b[2:3].tanh()]).numpy()

    def _panels(self, weight: Tensor) -> np.ndarray:
        """The transpose, as (panel, input, column), so that a product reads it straight through."""
        inputs = weight.shape[1]
        padded = np.zeros((self.columns, inputs), np.float32)
        padded[: 4 * self.width].reshape(4, self.width, inputs)[:, : self.hidden] = weight.view(4, -1, inputs).numpy()
        panels = empty(self.columns // kernels.PANEL, inputs, kernels.PANEL)
        panels[:] = padded.reshape(-1, kernels.PANEL, inputs).transpose(0, 2, 1)
        return panels

    def work(self, rows: int, columns: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Zeroed room for the recurrent product, h, the cell and the sum of h."""
        rows = max(round_up(rows, kernels.TILE), round_up(rows, int16.TILE))
        h, cell, total = zeros(3, rows, self.width)
        return zeros(rows, columns), h, cell, total


class _Projections:
    """W x for the tokens met lately. A full table is replaced, not overwritten, as another thread may be reading it."""

    def __init__(self, embeddings: np.ndarray, directions: list[_Direction]) -> None:
        self._embeddings, self._directions = embeddings, directions
        self._lock = threading.Lock()
        self._start_again(TABLE_ROWS)

    def _start_again(self, rows: int) -> None:
        self._tables = [empty(rows + kernels.TILE, direction.columns) for direction in self._directions]
        self._slots = np.full(len(self._embeddings), -1)
        self._used, self._room = 0, rows

    def look_up(self, ids: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
        """A table for each direction, and each token's row in them."""
        with self._lock:
            new = np.unique(ids[self._slots[ids] < 0])
            if self._used + len(new) > self._room:
                new = np.unique(ids)
                self._start_again(max(TABLE_ROWS, len(new)))
            if len(new):
                x = self._embeddings[np.resize(new, round_up(len(new), kernels.TILE))]
                for direction, table in zip(self._directions, self._tables, strict=True):
                    kernels.multiply(x, len(new), direction.W, table[self._used :])
                self._slots[new] = np.arange(self._used, self._used + len(new))
                self._used += len(new)
            return self._tables, self._slots[ids]


class CpuKernels:
    """Safe to call from several threads, which run side by side."""

    name = f"Numba, {LANES} float32 lanes" + ", spans in int16" * FAST_INT16
    tolerance = 5e-3
    tokens_per_part = 1024
    spans_per_part = 4096

    def __init__(self, network: Classifier) -> None:
        self._directions = [_Direction(*(w.detach() for w in network.direction(which))) for which in range(2)]
        self._projections = _Projections(np.ascontiguousarray(network.embeddings.numpy()), self._directions)
        self._hidden, self._width = self._directions[0].hidden, self._directions[0].width

    def states(self, ids: np.ndarray, lengths: np.ndarray) -> Tensor:
        states = empty(2, len(ids), self._width)
        for which, weights in enumerate(self._weights(ids)):
            self._plain(which, weights, lengths, states=states[which])
        return torch.from_numpy(np.concatenate(states[:, :, : self._hidden], 1))

    def sums(self, ids: np.ndarray, lengths: np.ndarray) -> Tensor:
        sums = [self._plain(which, weights, lengths) for which, weights in enumerate(self._weights(ids))]
        return torch.from_numpy(np.concatenate(sums, 1))

    def span_sums(self, ids: np.ndarray, lengths: np.ndarray, spans: np.ndarray) -> tuple[Tensor, Tensor]:
        trace = empty(len(ids), kernels.TRACED, self._width)
        betas, wholes = [], []
        for which, weights in enumerate(self._weights(ids)):
            wholes.append(self._plain(which, weights, lengths, trace=trace))
            rows, direction = span_rows(lengths, spans, STRIDES[which], GROUP_ROWS), self._directions[which]
            totals = np.empty((len(rows.steps), self._hidden), np.float32)
            for group in map(slice, rows.groups, rows.groups[1:]):
                own = rows.stop[group], rows.steps[group], rows.after[group], rows.parent[group] - group.start
                work = direction.work(len(own[0]), direction.rounded.columns)
                kernels.span_pass(weights, STRIDES[which], own, work, trace, direction.rounded.operands(len(own[0])))
                totals[group] = work[3][: len(own[0]), : self._hidden]
            betas.append(totals[rows.of_span])
        return torch.from_numpy(np.concatenate(betas, 1)), torch.from_numpy(np.concatenate(wholes, 1))

    def _weights(self, ids: np.ndarray) -> list[tuple[np.ndarray, ...]]:
        tables, slots = self._projections.look_up(ids)
        return [(d.V, d.bias, table, slots) for d, table in zip(self._directions, tables, strict=True)]

    def _plain(
        self,
        which: int,
        weights: tuple[np.ndarray, ...],
        lengths: np.ndarray,
        states: np.ndarray = _NO_STATES,
        trace: np.ndarray = _NO_TRACE,
    ) -> np.ndarray:
        """Each sentence's sum of h."""
        rows, direction = sentence_rows(lengths, STRIDES[which]), self._directions[which]
        work = direction.work(len(lengths), direction.columns)
        kernels.plain_pass(weights, STRIDES[which], (rows.stop, rows.steps), work, states, trace)
        sums = np.empty((len(lengths), self._hidden), np.float32)
        sums[rows.sentence] = work[3][: len(lengths), : self._hidden]
        return sums
