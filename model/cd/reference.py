"""CD of one span at a time, written to be checked against Murdoch, Liu and Yu (2018). Slow."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from nativelike.model.cd import layers
from nativelike.model.cd.classifier import Classifier


def decompose(network: Classifier, ids: Sequence[int], start: int, end: int) -> tuple[Tensor, Tensor]:
    """beta and gamma of y, for the span `ids[start:end]`."""
    return layers.head(network, *pooled(network, ids, start, end))


def pooled(network: Classifier, ids: Sequence[int], start: int, end: int) -> tuple[Tensor, Tensor]:
    """beta and gamma of the BiLSTM's output, averaged over tokens."""
    inputs = [(network.embeddings[token], start <= t < end) for t, token in enumerate(ids)]
    forward = _lstm(*network.direction(0), inputs)
    backward = _lstm(*network.direction(1), inputs[::-1])
    return torch.cat([forward[0], backward[0]]), torch.cat([forward[1], backward[1]])


def _gate(phi: Callable[[Tensor], Tensor], r: Tensor, u: Tensor, b: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """phi(r + u + b) as the sum of what is due to the span, to the rest and to the bias."""
    R = (phi(r + b) - phi(b) + phi(r + u + b) - phi(u + b)) / 2
    U = (phi(u + b) - phi(b) + phi(r + u + b) - phi(r + b)) / 2
    return R, U, phi(b)


def _lstm(W: Tensor, V: Tensor, bias: Tensor, inputs: Sequence[tuple[Tensor, bool]]) -> tuple[Tensor, Tensor]:
    beta_h = gamma_h = beta_c = gamma_c = V.new_zeros(V.shape[1])
    b_i, b_f, b_g, b_o = bias.chunk(4)
    betas, gammas = [], []
    for x, in_span in inputs:
        inside, outside = float(in_span), float(not in_span)
        r_i, r_f, r_g, r_o = (V @ beta_h + inside * (W @ x)).chunk(4)
        u_i, u_f, u_g, u_o = (V @ gamma_h + outside * (W @ x)).chunk(4)
        R_i, U_i, B_i = _gate(torch.sigmoid, r_i, u_i, b_i)
        R_f, U_f, B_f = _gate(torch.sigmoid, r_f, u_f, b_f)
        R_g, U_g, B_g = _gate(torch.tanh, r_g, u_g, b_g)
        o = torch.sigmoid(r_o + u_o + b_o)

        beta_c, gamma_c = (
            (R_f + B_f) * beta_c + R_i * (R_g + B_g) + B_i * R_g + inside * B_i * B_g,
            (R_f + U_f + B_f) * gamma_c
            + U_f * beta_c
            + U_i * (R_g + U_g + B_g)
            + (R_i + B_i) * U_g
            + outside * B_i * B_g,
        )
        beta_h, gamma_h = (o * part for part in layers.tanh(beta_c, gamma_c))
        betas.append(beta_h)
        gammas.append(gamma_h)
    return torch.stack(betas).mean(0), torch.stack(gammas).mean(0)
