"""An encoder's architecture, as a model folder states it."""

from dataclasses import dataclass

BERT, TRANSFORMERS = "bert", "transformers"


@dataclass(frozen=True)
class Shape:
    vocabulary: int
    positions: int
    width: int
    inner: int
    heads: int
    layers: int
    epsilon: float = 1e-12
    exits: tuple[int, ...] = ()
    """The layers that are followed by a head. The last layer is one."""
    meaning: int = 0
    """The length of a meaning's vector."""
    architecture: str = BERT
    """`bert` has tuned paths. `transformers` is any other encoder, which that library runs."""
