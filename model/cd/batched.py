"""CD of many spans at once, in eager, differentiable PyTorch.

- gamma is the plain pass minus beta, and a sentence's spans share its plain pass, so only beta is carried.
- beta is zero before a span begins, so each span starts there.
- Rows are sorted by the steps they have left, so a step is one matrix product on a prefix of the rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from nativelike.model.cd import layers
from nativelike.model.cd.classifier import Classifier


@dataclass(frozen=True)
class _Plain:
    """One direction's plain pass, with a row for each token, sentence after sentence."""

    inputs: Tensor
    """W x for the gates i, f and g."""
    gates: Tensor
    """W x + V h + b for the same gates."""
    output_gate: Tensor
    cell: Tensor
    pooled: Tensor


def decompose(network: Classifier, sentences: Sequence[Sequence[int]], spans: np.ndarray) -> tuple[Tensor, Tensor]:
    """beta and gamma of y for each row (sentence, start, end) of `spans`."""
    lengths = np.array([len(ids) for ids in sentences])
    owner, start, end = spans.T
    length, origin = lengths[owner], (np.cumsum(lengths) - lengths)[owner]
    device = network.embeddings.device
    betas, wholes = [], []
    for which, first in enumerate((start, length - end)):
        W, V, b = network.direction(which)
        ids = torch.from_numpy(np.concatenate([ids[::-1] if which else ids for ids in sentences])).to(device)
        plain = _plain_pass(network.embeddings[ids] @ W.T, V, b, lengths)
        betas.append(_summed_beta(plain, V, b, origin + first, end - start, length - first))
        wholes.append(plain.pooled)
    beta = torch.cat(betas, 1) / torch.from_numpy(length).to(device)[:, None]
    return layers.head(network, beta, torch.cat(wholes, 1)[torch.from_numpy(owner).to(device)] - beta)


def _schedule(first: np.ndarray, steps: np.ndarray) -> tuple[np.ndarray, list[int], np.ndarray]:
    """Rows by steps left, how many are live at each step, and the tokens they read, step after step."""
    order = np.argsort(-steps, kind="stable")
    live = np.arange(steps.max())[:, None] < steps[order]
    return order, live.sum(1).tolist(), (first[order] + np.arange(len(live))[:, None])[live]


def _plain_pass(inputs: Tensor, V: Tensor, b: Tensor, lengths: np.ndarray) -> _Plain:
    hidden = V.shape[1]
    _, live, tokens = _schedule(np.cumsum(lengths) - lengths, lengths)
    h = c = inputs.new_zeros(len(lengths), hidden)
    trace = []
    for x in (inputs + b)[torch.from_numpy(tokens).to(V.device)].split(live):
        z = x + h[: len(x)] @ V.T
        i, f, g, o = z.chunk(4, 1)
        o = o.sigmoid()
        c = f.sigmoid() * c[: len(x)] + i.sigmoid() * g.tanh()
        h = o * c.tanh()
        trace.append(torch.cat([z[:, : 3 * hidden], o, c, h], 1))
    by_token = torch.cat(trace)[torch.from_numpy(np.argsort(tokens)).to(V.device)]
    gates, output_gate, cell, states = by_token.split([3 * hidden, hidden, hidden, hidden], 1)
    counts = torch.from_numpy(lengths).to(V.device)
    pooled = torch.segment_reduce(states, "mean", lengths=counts)
    return _Plain(inputs[:, : 3 * hidden], gates, output_gate, cell, pooled)


def _summed_beta(plain: _Plain, V: Tensor, b: Tensor, first: np.ndarray, size: np.ndarray, steps: np.ndarray) -> Tensor:
    """The sum over tokens of beta_h, for spans of `size` tokens that begin at token `first` with `steps` to go."""
    hidden = V.shape[1]
    V, b = V[: 3 * hidden], b[: 3 * hidden]

    def phi(z: Tensor) -> Tensor:
        return torch.cat([z[..., : 2 * hidden].sigmoid(), z[..., 2 * hidden :].tanh()], -1)

    order, live, tokens = _schedule(first, steps)
    sizes, longest = torch.from_numpy(size[order]).to(V.device)[:, None], size.max()
    B = phi(b)
    B_i, B_f, B_g = B.chunk(3)
    # Gathered once for all steps: a gather in the loop would cost a full-size gradient each time round.
    at = torch.from_numpy(tokens).to(V.device)
    shared = (plain.gates, phi(plain.gates) - B, plain.output_gate / 2, plain.cell, plain.cell.tanh())
    by_step = zip(*(part.index_select(0, at).split(live) for part in shared), strict=True)
    inputs = plain.inputs.index_select(0, at[: sum(live[:longest])]).split(live[:longest])
    beta_h = beta_c = total = V.new_zeros(len(order), hidden)
    finished = []
    for step, (z, phi_z_less_B, half_o, c, tanh_c) in enumerate(by_step):
        rows = len(z)
        r = beta_h[:rows] @ V.T
        inside = sizes[:rows] > step
        if step < longest:
            r = r + inside * inputs[step]
        R_i, R_f, R_g = ((phi(r + b) + phi_z_less_B - phi(z - r)) / 2).chunk(3, 1)
        beta_c = (R_f + B_f) * beta_c[:rows] + R_i * (R_g + B_g) + B_i * R_g + inside * (B_i * B_g)
        beta_h = half_o * (beta_c.tanh() + tanh_c - (c - beta_c).tanh())
        finished.append(total[rows:])
        total = total[:rows] + beta_h
    return torch.cat([total, *finished[::-1]])[torch.from_numpy(np.argsort(order)).to(V.device)]
