"""The reader: one pass of an encoder over a passage, which marks its expressions and says what they may mean.

`network` is the definition, in PyTorch. `light` does the same sums in NumPy, `cpu` swaps in tuned kernels, and
`engine` chooses among them.
"""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

BEGINS, SENSITIVE = 3, 4
OUTPUTS = 5
"""For each word piece: the logits of the three grades, of beginning an expression, and of a sensitive message."""
MOST_PIECES = 192

Gate = Callable[[int, int, np.ndarray], bool]
"""Whether a passage goes on, given an early exit's number, the passage's number, and its outputs there."""


class Reader(Protocol):
    name: str

    def read(self, batch: Sequence[Sequence[int]], gate: Gate | None = None) -> list[np.ndarray]:
        """For each passage, a row of outputs for each piece. If it was read to the end, the piece's use follows."""
