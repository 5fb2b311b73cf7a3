"""The tuned path on a GPU: the buffers and launches of `gpu_kernels`. Importing this imports Triton."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import triton
from torch import Tensor
from torch.nn.functional import pad

from nativelike.model.cd import gpu_kernels as kernels
from nativelike.model.cd.classifier import Classifier
from nativelike.model.cd.plan import STRIDES, sentence_rows, span_rows

MOST_MEMORY = 2 * 2**30
"""For one part of a batch. This also keeps every offset within the kernels' 32 bits."""


class GpuKernels:
    """With TRITON_INTERPRET=1 they run on a CPU, slowly."""

    name = "Triton, float16"
    tolerance = 0.05

    def __init__(self, network: Classifier, memory: int | None = None) -> None:
        """A part of a batch takes about `memory` bytes: by default a quarter of what is free, up to MOST_MEMORY."""
        self._device, self._hidden = network.embeddings.device, network.lstm.hidden_size
        self._width = triton.cdiv(self._hidden, kernels.UNITS.value) * kernels.UNITS.value
        self._weights = [self._lay_out(network.embeddings, *network.direction(which)) for which in range(2)]
        memory = min(memory or torch.cuda.mem_get_info(self._device)[0] // 4, MOST_MEMORY)
        # Bytes for each unit: a token's trace and its sentence's state; a span's state, and the head's temporaries.
        self.tokens_per_part = max(1, memory // (40 * self._width))
        self.spans_per_part = max(1, memory // (64 * self._width))

    @torch.no_grad()
    def _lay_out(self, embeddings: Tensor, W: Tensor, V: Tensor, b: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """V, b, and W x for the whole vocabulary. Units of padding have no weights, so their state stays zero."""

        def by_gate(tensor: Tensor) -> Tensor:
            return pad(tensor.unflatten(-1, (4, -1)), (0, self._width - self._hidden)).contiguous()

        square = pad(V.T, (0, 0, 0, self._width - self._hidden))
        return by_gate(square.half()), by_gate(b), by_gate((embeddings @ W.T).half())

    def states(self, ids: np.ndarray, lengths: np.ndarray) -> Tensor:
        tokens, states = self._upload(ids), self._empty(2, len(ids), self._width)
        for which in range(2):
            self._plain(which, tokens, lengths, states=states[which])
        return torch.cat(list(states[:, :, : self._hidden]), 1)

    def sums(self, ids: np.ndarray, lengths: np.ndarray) -> Tensor:
        tokens = self._upload(ids)
        return torch.cat([self._plain(which, tokens, lengths) for which in range(2)], 1)

    def span_sums(self, ids: np.ndarray, lengths: np.ndarray, spans: np.ndarray) -> tuple[Tensor, Tensor]:
        tokens, trace = self._upload(ids), self._empty(len(ids), kernels.TRACED.value, self._width)
        betas, wholes = [], []
        for which in range(2):
            # The device is busy with what came before while the host plans.
            wholes.append(self._plain(which, tokens, lengths, trace=trace))
            rows = span_rows(lengths, spans, STRIDES[which], len(spans))
            inputs = tokens, *map(self._upload, (rows.stop, rows.steps, rows.after, rows.parent))
            totals = self._steps(kernels.span_step, which, rows.steps, inputs, trace=trace)
            betas.append(totals[self._upload(rows.of_span)])
        return torch.cat(betas, 1), torch.cat(wholes, 1)

    def _plain(
        self, which: int, tokens: Tensor, lengths: np.ndarray, states: Tensor | None = None, trace: Tensor | None = None
    ) -> Tensor:
        """Each sentence's sum of h."""
        rows = sentence_rows(lengths, STRIDES[which])
        inputs = tokens, self._upload(rows.stop), self._upload(rows.steps)
        wanted = {"states": states, "trace": trace, "STATES": states is not None, "TRACE": trace is not None}
        totals = self._steps(kernels.plain_step, which, rows.steps, inputs, **wanted)
        return totals[self._upload(np.argsort(rows.sentence))]

    def _steps(self, kernel: Any, which: int, steps: np.ndarray, inputs: Sequence[Tensor], **rest: Any) -> Tensor:
        """Each row's final total. The host knows how many rows are live at each step, so it never waits to be told."""
        shape = len(steps), self._width
        old, new = (
            (self._empty(*shape, dtype=torch.float16), self._empty(*shape), self._empty(*shape).zero_())
            for _ in range(2)
        )
        clock = np.arange(steps[0], 0, -1)
        with torch.cuda.device_of(old[0]):
            for left, live in zip(clock.tolist(), np.searchsorted(-steps, -clock, "right").tolist(), strict=True):
                grid = triton.cdiv(live, kernels.ROWS.value), self._width // kernels.UNITS.value
                sizes = {"stride": STRIDES[which], "left": left, "live": live, "WIDTH": self._width}
                kernel[grid](*self._weights[which], *inputs, *old, *new, **sizes, **rest)
                old, new = new, old
        return old[2][:, : self._hidden]

    def _empty(self, *shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
        return torch.empty(shape, dtype=dtype, device=self._device)

    def _upload(self, numbers: np.ndarray) -> Tensor:
        """Through pinned memory, as a copy from any other may wait for the device."""
        tensor = torch.from_numpy(numbers.astype(np.int32))
        return tensor.pin_memory().to(self._device, non_blocking=True) if self._device.type == "cuda" else tensor
