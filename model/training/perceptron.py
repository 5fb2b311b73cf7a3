"""Fit a `Perceptron`."""

import numpy as np
import torch
from torch import Tensor, nn

from nativelike.model.ranking.perceptron import Perceptron


def partial_label_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """Cross-entropy where more than one class may be right, for each row."""
    return logits.logsumexp(1) - logits.masked_fill(~allowed, -torch.inf).logsumexp(1)


def fit_perceptron(
    features: np.ndarray, allowed: np.ndarray, weights: np.ndarray, *, hidden: int, steps: int, decay: float, seed: int
) -> Perceptron:
    """Three networks are fitted side by side and averaged, which is again one hidden layer."""
    members = 3
    torch.manual_seed(seed)
    mean, scale = features.mean(0), np.maximum(features.std(0), 0.2)
    x, right = torch.from_numpy((features - mean) / scale).float(), torch.from_numpy(allowed)
    weight = torch.from_numpy(weights / weights.mean()).float()
    width = x.shape[1]
    direct, bias = nn.Parameter(torch.zeros(members, width, 3)), nn.Parameter(torch.zeros(members, 1, 3))
    inner = nn.Parameter(torch.randn(members, width, hidden) / width**0.5)
    inner_bias, outer = nn.Parameter(torch.zeros(members, 1, hidden)), nn.Parameter(torch.zeros(members, hidden, 3))
    optimizer = torch.optim.Adam([direct, bias, inner, inner_bias, outer], 0.01)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.01, steps)
    for _ in range(steps):
        batch = torch.randint(len(x), (members, 512))
        logits = x[batch] @ direct + (x[batch] @ inner + inner_bias).relu() @ outer + bias
        losses = partial_label_loss(logits.flatten(0, 1), right[batch.flatten()]) * weight[batch.flatten()]
        penalty = decay * (direct.square().sum() + inner.square().sum() + outer.square().sum()) / members
        optimizer.zero_grad()
        (losses.mean() + penalty).backward()
        optimizer.step()
        schedule.step()
    merged = (
        direct.mean(0),
        inner.transpose(0, 1).flatten(1),
        inner_bias.flatten(),
        outer.flatten(0, 1) / members,
        bias.mean(0)[0],
    )
    return Perceptron(mean, scale, *(part.detach().numpy() for part in merged))
