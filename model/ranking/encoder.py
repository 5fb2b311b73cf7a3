"""A BERT-shaped encoder, written out so that scoring needs neither transformers nor its start-up time.

A batch's tokens are kept as one matrix with no padding, which is added only for the attention step.
"""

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

    def forward(self, x: Tensor, rows: Tensor, padding: Tensor, wanted: Tensor) -> Tensor:
        """`rows` gives the row of `x` for each (sentence, token). A row comes back for each `wanted` flat place."""
        padded = functional.embedding(rows, self.query_key_value(x))
        query, key, value = padded.unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        # Spelt out, because on short sentences the fused kernel's backward pass is several times slower on a CPU.
        affinity = (query @ key.transpose(2, 3)).float() / query.shape[3] ** 0.5 + padding
        attended = (affinity.softmax(3).to(value.dtype) @ value).transpose(1, 2).flatten(2).flatten(0, 1)
        x = x.index_select(0, rows.flatten()[wanted])
        x = self.attention_norm(x + self.mix(attended.index_select(0, wanted)))
        change = self.down(functional.gelu(self.up(x)))
        return self.output_norm(x + functional.dropout(change, DROPOUT, self.training))


class Encoder(nn.Module):
    def __init__(self, vocabulary: int, positions: int, width: int, inner: int, heads: int, layers: int) -> None:
        super().__init__()
        self.words: Tensor
        # The table is frozen and is half of the model, so it stays in the half precision that it is stored in.
        self.register_buffer("words", torch.empty(vocabulary, width, dtype=torch.float16))
        self.positions = nn.Parameter(torch.empty(positions, width))
        self.norm = nn.LayerNorm(width, eps=1e-12)
        self.layers = nn.ModuleList(_Layer(width, inner, heads) for _ in range(layers))

    def forward(self, ids: Tensor, wanted: Tensor) -> Tensor:
        """`ids` is (sentence, token), padded with 0. Gives the output at the places `wanted` of `ids.flatten()`."""
        present = ids != 0
        places = present.flatten().nonzero()[:, 0]
        rows = (present.flatten().cumsum(0) - 1).view_as(ids)
        padding = torch.where(present, 0, -torch.inf)[:, None, None]
        x = self.norm(self.words[ids.flatten()[places]].float() + self.positions[places % ids.shape[1]])
        x = functional.dropout(x, DROPOUT, self.training)
        for number, layer in enumerate(self.layers, 1):
            x = layer(x, rows, padding, wanted if number == len(self.layers) else places)
        return x
