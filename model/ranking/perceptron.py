"""The small network behind the prior and the final ranker."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np


@dataclass(frozen=True)
class Perceptron:
    """A linear model plus one hidden layer. Unlike trees it is smooth, so rounding noise cannot make a score jump."""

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

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], name: str) -> "Perceptron":
        return cls(**{field.name: arrays[f"{name}.{field.name}"] for field in fields(cls)})

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}.{field.name}": np.ascontiguousarray(getattr(self, field.name)) for field in fields(self)}
