"""The light path: NumPy in float32, so that a short scan waits neither for torch nor for a compiler.

`plan` explains rows and the clock, and `batched` the names.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from nativelike.model.cd import TINY
from nativelike.model.cd.plan import STRIDES, Sentences, flatten, sentence_rows, span_rows
from nativelike.model.compute.logistic import sigmoid
from nativelike.model.results import NATIVE


class _Direction:
    """One LSTM's plain pass over a batch, with a row for each token."""

    def __init__(self, arrays: Mapping[str, np.ndarray], stride: int, x: np.ndarray, lengths: np.ndarray) -> None:
        suffix = "_l0" if stride > 0 else "_l0_reverse"
        self._V = arrays["lstm.weight_hh" + suffix]
        self._b = arrays["lstm.bias_ih" + suffix] + arrays["lstm.bias_hh" + suffix]
        self._inputs, self._stride, self._lengths = x @ arrays["lstm.weight_ih" + suffix].T, stride, lengths
        hidden, rows = self._V.shape[1], sentence_rows(lengths, stride)
        self._gates, (self._cells, self.states) = self._inputs + self._b, np.empty((2, len(x), hidden), np.float32)
        h, c = np.zeros((2, len(lengths), hidden), np.float32)
        for left, _, live in _clock(rows.steps):
            token = rows.stop[:live] - stride * left
            self._gates[token] += h[:live] @ self._V.T
            i, f, g, o = np.split(self._gates[token], 4, 1)
            self._cells[token] = c[:live] = sigmoid(f) * c[:live] + sigmoid(i) * np.tanh(g)
            self.states[token] = h[:live] = sigmoid(o) * np.tanh(c[:live])

    def summed_beta(self, spans: np.ndarray) -> np.ndarray:
        hidden, rows = self._V.shape[1], span_rows(self._lengths, spans, self._stride, len(spans))
        V, b = self._V[: 3 * hidden], self._b[: 3 * hidden]

        def phi(z: np.ndarray) -> np.ndarray:
            return np.hstack([sigmoid(z[..., : 2 * hidden]), np.tanh(z[..., 2 * hidden :])])

        B = phi(b)
        B_i, B_f, B_g = np.split(B, 3)
        # The last row stays zero, for the rows whose parent is -1.
        state = np.zeros((3, len(rows.steps) + 1, hidden), np.float32)
        for left, joined, live in _clock(rows.steps):
            state[:, joined:live] = state[:, rows.parent[joined:live]]
            beta_h, beta_c, total = state[:, :live]
            token, inside = rows.stop[:live] - self._stride * left, (left > rows.after[:live])[:, None]
            (z, o), c = np.split(self._gates[token], [3 * hidden], 1), self._cells[token]
            r = beta_h @ V.T + inside * self._inputs[token, : 3 * hidden]
            R_i, R_f, R_g = np.split((phi(r + b) - B + phi(z) - phi(z - r)) / 2, 3, 1)
            beta_c[:] = (R_f + B_f) * beta_c + R_i * (R_g + B_g) + B_i * R_g + inside * (B_i * B_g)
            beta_h[:] = sigmoid(o) * (np.tanh(beta_c) + np.tanh(c) - np.tanh(c - beta_c)) / 2
            total += beta_h
        return state[2, rows.of_span]


def _clock(steps: np.ndarray) -> Iterator[tuple[int, int, int]]:
    """The steps left, the rows that were live before this step, and the rows that are live in it."""
    lefts = range(steps[0], 0, -1)
    live = np.searchsorted(-steps, np.negative(lefts), "right").tolist()
    return zip(lefts, [0, *live], live, strict=False)


class Light:
    """As `Eager`, from a classifier's stored arrays."""

    name = "NumPy"

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._arrays = arrays

    def states(self, sentences: Sentences) -> np.ndarray:
        return np.hstack([direction.states for direction in self._plain(sentences)[0]])

    def outputs(self, sentences: Sentences) -> np.ndarray:
        (inner, inner_bias), (outer, outer_bias) = self._layer("inner"), self._layer("outer")
        return np.tanh(self._plain(sentences)[1] @ inner + inner_bias) @ outer + outer_bias

    def scores(self, sentences: Sentences, spans: np.ndarray) -> np.ndarray:
        needed, owner = np.unique(spans[:, 0], return_inverse=True)
        sentences, spans = [sentences[number] for number in needed], np.column_stack([owner, spans[:, 1:]])
        directions, pooled = self._plain(sentences)
        beta = np.hstack([direction.summed_beta(spans) for direction in directions])
        beta /= flatten(sentences)[1][owner, None]
        beta, gamma = self._split("inner", beta, pooled[owner] - beta)
        whole, lead = np.tanh(beta + gamma), np.tanh(beta) - np.tanh(gamma)
        return self._split("outer", (whole + lead) / 2, (whole - lead) / 2)[0][:, NATIVE]

    def _plain(self, sentences: Sentences) -> tuple[list[_Direction], np.ndarray]:
        """Both directions, and each sentence's mean state."""
        ids, lengths = flatten(sentences)
        x = self._arrays["embeddings"][ids].astype(np.float32)
        directions = [_Direction(self._arrays, stride, x, lengths) for stride in STRIDES]
        sums = np.add.reduceat(np.hstack([d.states for d in directions]), np.cumsum(lengths) - lengths)
        return directions, sums / lengths[:, None].astype(np.float32)

    def _layer(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self._arrays[f"{name}.weight"].T, self._arrays[f"{name}.bias"]

    def _split(self, name: str, beta: np.ndarray, gamma: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """As `layers.linear`."""
        weight, bias = self._layer(name)
        beta, gamma = beta @ weight, gamma @ weight
        share = bias / (abs(beta) + abs(gamma) + TINY)
        return beta + share * abs(beta), gamma + share * abs(gamma)
