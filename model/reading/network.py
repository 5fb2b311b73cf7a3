"""The reader in PyTorch: a BERT-shaped encoder, with heads at several depths so that easy passages can leave early."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from nativelike.model.reading import OUTPUTS
from nativelike.model.reading.shape import Shape


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.query_key_value = nn.Linear(shape.width, 3 * shape.width)
        self.mix = nn.Linear(shape.width, shape.width)
        self.attention_norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.up = nn.Linear(shape.width, shape.inner)
        self.down = nn.Linear(shape.inner, shape.width)
        self.output_norm = nn.LayerNorm(shape.width, shape.epsilon)

    def forward(self, x: Tensor, present: Tensor) -> Tensor:
        query, key, value = self.query_key_value(x).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4).unbind()
        # Spelt out, because on short sentences the fused kernel's backward pass is several times slower on a CPU.
        affinity = (query @ key.transpose(2, 3)).float() / query.shape[3] ** 0.5
        weights = affinity.masked_fill(~present[:, None, None], -torch.inf).softmax(3)
        x = self.attention_norm(x + self.mix((weights.to(value.dtype) @ value).transpose(1, 2).flatten(2)))
        return self.output_norm(x + self.down(functional.gelu(self.up(x))))


class Encoder(nn.Module):
    """Written out so that scoring needs neither transformers nor its start-up time."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.words: Tensor
        self.register_buffer("words", torch.empty(shape.vocabulary, shape.width))
        self.positions = nn.Parameter(torch.empty(shape.positions, shape.width))
        self.norm = nn.LayerNorm(shape.width, shape.epsilon)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))

    def forward(self, x: Tensor, present: Tensor, first: int, last: int) -> Tensor:
        """Layers `first` to `last`. The first of all takes word pieces."""
        if not first:
            x = self.norm(self.words[x].float() + self.positions[: x.shape[1]])
        for number in range(first, last):
            x = self.layers[number](x, present)
        return x


class Network(nn.Module):
    def __init__(self, shape: Shape, encoder: nn.Module) -> None:
        super().__init__()
        self.shape, self.encoder = shape, encoder
        self.exits = nn.ModuleList(nn.Linear(shape.width, OUTPUTS) for _ in shape.exits)
        self.use = nn.Linear(shape.width, shape.meaning)
        """From the states of an expression's pieces to what it means there."""

    def stage(self, number: int, x: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """The states and the outputs at an exit, from the states at the one before it or from word pieces."""
        depths = (0, *self.shape.exits)
        x = self.encoder(x, present, depths[number], depths[number + 1])
        with torch.autocast(x.device.type, enabled=False):
            return x, self.exits[number](x.float())


def padded(rows: Sequence[Sequence[int]], device: torch.device) -> tuple[Tensor, Tensor]:
    """A matrix of word pieces, and where it is not padding."""
    width = max(map(len, rows))
    ids = torch.tensor([[*row, *[-1] * (width - len(row))] for row in rows], device=device)
    return ids.clamp_min(0), ids >= 0
