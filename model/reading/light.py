"""The reader in NumPy. It needs no torch, and the tuned reader replaces only its arithmetic."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain, pairwise

import numpy as np

from nativelike.model.compute.logistic import softmax
from nativelike.model.reading import Gate
from nativelike.model.reading.stored import SCALE, Stored

Linear = Callable[[np.ndarray], np.ndarray]
ERF = (-4.93086822e-8, 2.59795946e-6, -4.54281201e-5, -6.45912016e-5, 3.63748048e-2, 7.97869499e-1)
"""A minimax fit on [-6, 6]: erf(x / sqrt 2) is tanh of x times this polynomial in x squared. GELU is off by 1e-6."""
BLOCK = 256
"""Rows of weights that are turned to float32 at one time."""


class LightReader:
    """The same sums as `Network`, from its stored arrays. A batch's pieces are one matrix, with no padding."""

    name = "NumPy"

    def __init__(self, stored: Stored) -> None:
        self.shape, self._stored = stored.shape, stored
        self._floats = cache(stored.floats)
        self._linear = cache(self.linear)

    def read(self, batch: Sequence[Sequence[int]], gate: Gate | None = None) -> list[np.ndarray]:
        found: dict[int, np.ndarray] = {}
        going, sizes = np.arange(len(batch)), np.array([len(ids) for ids in batch])
        positions = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        words = self._stored.floats("encoder.words", np.fromiter(chain.from_iterable(batch), np.int64))
        x = self._norm("encoder.norm", words, self._floats("encoder.positions")[positions])
        for number, (first, last) in enumerate(pairwise((0, *self.shape.exits))):
            bounds = np.append(0, np.cumsum(sizes[going]))
            x = self.layers(x, bounds, range(first, last))
            outputs = self._linear(f"exits.{number}")(x)
            if last == self.shape.layers:
                outputs = np.hstack([outputs, self._linear("use")(x)])
            found |= zip(going.tolist(), np.split(outputs, bounds[1:-1]), strict=True)
            if gate and last < self.shape.layers:
                passes = np.array([gate(number, row, found[row]) for row in going.tolist()])
                x, going = x[np.repeat(passes, sizes[going])], going[passes]
                if not len(going):
                    break
        return [found[row] for row in range(len(batch))]

    def layers(self, x: np.ndarray, bounds: np.ndarray, numbers: range) -> np.ndarray:
        for number in numbers:
            layer = f"encoder.layers.{number}."
            attended = self.attend(self._linear(layer + "query_key_value")(x), bounds)
            x = self._norm(layer + "attention_norm", x, self._linear(layer + "mix")(attended))
            change = self._linear(layer + "down")(self.gelu(self._linear(layer + "up")(x)))
            x = self._norm(layer + "output_norm", x, change)
        return x

    def _norm(self, name: str, x: np.ndarray, change: np.ndarray) -> np.ndarray:
        return self.norm(x, change, self._floats(f"{name}.weight"), self._floats(f"{name}.bias"))

    def linear(self, name: str) -> Linear:
        """No float32 copy of the weights is kept: it would take four times their memory, and longer to make."""
        weight, bias = self._stored.arrays[f"{name}.weight"], self._floats(f"{name}.bias")
        scale = self._stored.arrays.get(f"{name}.weight{SCALE}", np.float32(1))
        blocks = [weight[first : first + BLOCK] for first in range(0, len(weight), BLOCK)]
        return lambda x: np.hstack([x @ block.astype(np.float32, copy=False).T for block in blocks]) * scale + bias

    def gelu(self, x: np.ndarray) -> np.ndarray:
        """May overwrite `x`."""
        return gelu(x)

    def norm(self, x: np.ndarray, change: np.ndarray, weight: np.ndarray, bias: np.ndarray) -> np.ndarray:
        """Layer normalisation of `x + change`. May overwrite `change`."""
        x = x + change
        return (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + self.shape.epsilon) * weight + bias

    def attend(self, query_key_value: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        """Self-attention within each run of rows from one bound to the next."""
        attended = []
        for first, last in pairwise(bounds):
            query, key, value = (
                query_key_value[first:last].reshape(last - first, 3, self.shape.heads, -1).transpose(1, 2, 0, 3)
            )
            weights = softmax(query @ key.mT / query.shape[2] ** 0.5)
            attended.append((weights @ value).transpose(1, 0, 2).reshape(last - first, -1))
        return np.concatenate(attended)


def gelu(x: np.ndarray) -> np.ndarray:
    near = x.clip(-6, 6)
    return x / 2 * (1 + np.tanh(near * np.polyval(np.array(ERF, np.float32), near * near)))
