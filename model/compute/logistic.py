"""Between probabilities and log-odds."""

import math

import numpy as np


def sigmoid(x: np.ndarray | float) -> np.ndarray:
    return (1 + np.tanh(np.divide(x, 2))) / 2


def logit(probability: float) -> float:
    bounded = min(max(probability, 0.001), 0.999)
    return math.log(bounded / (1 - bounded))


def softmax(x: np.ndarray) -> np.ndarray:
    weights = np.exp(x - x.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def normalized(x: np.ndarray) -> np.ndarray:
    return x / np.sqrt((x * x).sum(-1, keepdims=True)).clip(1e-12)
