"""CD of the classifier's feed-forward layers. Every activation is split into beta (due to the span) and gamma."""

import torch
from torch import Tensor, nn

from nativelike.model.cd import TINY
from nativelike.model.cd.classifier import Classifier


def linear(layer: nn.Linear, beta: Tensor, gamma: Tensor) -> tuple[Tensor, Tensor]:
    return with_bias(layer, beta @ layer.weight.T, gamma @ layer.weight.T)


def with_bias(layer: nn.Linear, beta: Tensor, gamma: Tensor) -> tuple[Tensor, Tensor]:
    """The bias is shared in proportion to the size of each part (Singh, Murdoch and Yu 2019)."""
    of_beta, of_gamma = beta.abs(), gamma.abs()
    bias = layer.bias / (of_beta + of_gamma + TINY)
    return beta + bias * of_beta, gamma + bias * of_gamma


def tanh(beta: Tensor, gamma: Tensor) -> tuple[Tensor, Tensor]:
    whole, of_beta, of_gamma = torch.tanh(beta + gamma), torch.tanh(beta), torch.tanh(gamma)
    return (of_beta + whole - of_gamma) / 2, (of_gamma + whole - of_beta) / 2


def head(network: Classifier, beta: Tensor, gamma: Tensor) -> tuple[Tensor, Tensor]:
    """From the parts of the pooled BiLSTM output to the parts of y."""
    return linear(network.outer, *tanh(*linear(network.inner, beta, gamma)))
