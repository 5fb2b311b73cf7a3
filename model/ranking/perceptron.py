"""The small network behind the prior, the sense chooser and the final ranker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

import numpy as np

from nativelike.model.errors import ModelError

Features = Mapping[str, float]


@dataclass(frozen=True)
class Perceptron:
    """A linear model plus one hidden layer. Unlike trees it is smooth, so rounding noise cannot make a score jump."""

    names: Sequence[str]
    """Of its inputs."""
    mean: np.ndarray
    scale: np.ndarray
    direct: np.ndarray
    inner: np.ndarray
    inner_bias: np.ndarray
    outer: np.ndarray
    bias: np.ndarray

    def log_probabilities(self, features: np.ndarray) -> np.ndarray:
        x = (np.asarray(features, np.float64) - self.mean) / self.scale
        y = x @ self.direct + np.maximum(x @ self.inner + self.inner_bias, 0) @ self.outer + self.bias
        return y - np.logaddexp.reduce(y, axis=1, keepdims=True)

    def columns(self, offered: Sequence[str]) -> list[int]:
        """Where each of its inputs is among those."""
        if unknown := [name for name in self.names if name not in offered]:
            raise ModelError(f"the model needs a newer nativelike: its feature {unknown[0]!r} is unknown")
        return [offered.index(name) for name in self.names]

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], name: str, names: Sequence[str]) -> "Perceptron":
        return cls(names, **{field.name: arrays[f"{name}.{field.name}"] for field in fields(cls)[1:]})

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}.{field.name}": np.ascontiguousarray(getattr(self, field.name)) for field in fields(self)[1:]}


def table(rows: Sequence[Features], names: Sequence[str]) -> np.ndarray:
    """A feature that does not apply to a row, such as a prior for what no glossary lists, is zero."""
    return np.array([[row.get(name, 0.0) for name in names] for row in rows], np.float32).reshape(-1, len(names))
