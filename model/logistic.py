"""Between probabilities and log-odds."""

import math

import numpy as np


def sigmoid(x: np.ndarray | float) -> np.ndarray:
    return (1 + np.tanh(np.divide(x, 2))) / 2


def logit(probability: float) -> float:
    bounded = min(max(probability, 0.001), 0.999)
    return math.log(bounded / (1 - bounded))
