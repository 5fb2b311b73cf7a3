"""Fit a `Perceptron`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from nativelike.model.ranking.perceptron import Perceptron

MEMBERS = 3
BATCH = 512


@dataclass(frozen=True)
class Size:
    hidden: int
    steps: int
    decay: float


def fit_perceptron(
    names: Sequence[str], features: np.ndarray, shares: np.ndarray, weights: np.ndarray, size: Size, seed: int
) -> Perceptron:
    """`shares` has each class's share of a row. Several networks are averaged, which is again one hidden layer."""
    torch.manual_seed(seed)
    mean, scale = features.mean(0, np.float64), np.maximum(features.std(0, np.float64), 0.3)
    x = torch.from_numpy((features - mean.astype(np.float32)) / scale.astype(np.float32))
    wanted = torch.from_numpy(shares * (weights / weights.mean())[:, None]).float()
    width, classes = x.shape[1], shares.shape[1]
    direct, bias, inner_bias, outer = (
        nn.Parameter(torch.zeros(MEMBERS, *shape))
        for shape in ((width, classes), (1, classes), (1, size.hidden), (size.hidden, classes))
    )
    inner = nn.Parameter(torch.randn(MEMBERS, width, size.hidden) / width**0.5)
    optimizer = torch.optim.Adam([direct, bias, inner, inner_bias, outer], 0.01, fused=True)
    steps = min(size.steps, 200 + len(x) // 4)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.01, steps)
    for _ in range(steps):
        batch = torch.randint(len(x), (MEMBERS, BATCH))
        rows = x[batch]
        logits = rows @ direct + (rows @ inner + inner_bias).relu() @ outer + bias
        penalty = size.decay * (direct.square().sum() + inner.square().sum() + outer.square().sum()) / MEMBERS
        optimizer.zero_grad()
        (penalty - (logits.log_softmax(2) * wanted[batch]).sum(2).mean()).backward()
        optimizer.step()
        schedule.step()
    merged = (
        direct.mean(0),
        inner.transpose(0, 1).flatten(1),
        inner_bias.flatten(),
        outer.flatten(0, 1) / MEMBERS,
        bias.mean(0)[0],
    )
    return Perceptron(list(names), mean, scale, *(part.detach().numpy() for part in merged))
