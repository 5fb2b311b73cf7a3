"""A BERT-shaped encoder, written out so that scoring needs neither transformers nor its start-up time."""

import torch
from torch import Tensor, nn
from torch.nn import functional

DROPOUT = 0.1


class _Layer(nn.Module):
    def __init__(self, width: int, inner: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query_key_value = nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width, eps=1e-12)
        self.up = nn.Linear(width, inner)
        self.down = nn.Linear(inner, width)
        self.output_norm = nn.LayerNorm(width, eps=1e-12)

    def forward(self, x: Tensor, padding: Tensor) -> Tensor:
        query, key, value = self.query_key_value(x).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        # Spelt out, because on short sentences the fused kernel's backward pass is several times slower on a CPU.
        affinity = (query @ key.transpose(2, 3)).float() / query.shape[3] ** 0.5 + padding
        attended = affinity.softmax(3).to(value.dtype) @ value
        x = self.attention_norm(x + self.mix(attended.transpose(1, 2).flatten(2)))
        change = self.down(functional.gelu(self.up(x)))
        return self.output_norm(x + functional.dropout(change, DROPOUT, self.training))


class Encoder(nn.Module):
    def __init__(self, vocabulary: int, positions: int, width: int, inner: int, heads: int, layers: int) -> None:
        super().__init__()
        self.words: Tensor
        self.register_buffer("words", torch.empty(vocabulary, width))
        self.positions = nn.Parameter(torch.empty(positions, width))
        self.norm = nn.LayerNorm(width, eps=1e-12)
        self.layers = nn.ModuleList(_Layer(width, inner, heads) for _ in range(layers))

    def forward(self, ids: Tensor) -> Tensor:
        """`ids` is (sentence, token), padded with 0."""
        x = self.norm(self.words[ids].to(self.positions.dtype) + self.positions[: ids.shape[1]])
        x = functional.dropout(x, DROPOUT, self.training)
        padding = torch.where(ids == 0, -torch.inf, 0)[:, None, None]
        for layer in self.layers:
            x = layer(x, padding)
        return x
