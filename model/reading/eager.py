"""Reading with the PyTorch network: in float32 as the reference, and in float16 as the tuned path of a GPU."""

from collections.abc import Sequence

import numpy as np
import torch

from nativelike.model import extras
from nativelike.model.reading import Gate
from nativelike.model.reading.network import Encoder, Network, padded
from nativelike.model.reading.shape import BERT
from nativelike.model.reading.stored import Stored

PIECES_PER_PASS = {"cpu": 600, "cuda": 32_000}


def load_network(stored: Stored, device: torch.device) -> Network:
    if stored.shape.architecture == BERT:
        with torch.device("meta"):
            encoder: torch.nn.Module = Encoder(stored.shape)
    else:
        extras.require("train", "this model's encoder, which transformers runs,")
        from nativelike.model.reading.foreign import ForeignEncoder

        encoder = ForeignEncoder.from_config(stored.config)
    network = Network(stored.shape, encoder)
    network.load_state_dict({name: torch.from_numpy(stored.floats(name)) for name in network.state_dict()}, assign=True)
    return network.to(device).eval().requires_grad_(False)


class EagerReader:
    def __init__(self, network: Network, precision: torch.dtype = torch.float32) -> None:
        self.network, self._precision = network, precision
        self._device = network.use.weight.device
        self.name = "eager PyTorch" if precision == torch.float32 else f"PyTorch, {str(precision).partition('.')[2]}"

    @torch.inference_mode()
    def read(self, batch: Sequence[Sequence[int]], gate: Gate | None = None) -> list[np.ndarray]:
        """Passages of about the same length are read together."""
        found: dict[int, np.ndarray] = {}
        waiting = sorted(range(len(batch)), key=lambda row: len(batch[row]))
        while waiting:
            size = max(PIECES_PER_PASS[self._device.type] // len(batch[waiting[-1]]), 1)
            going, waiting = waiting[-size:], waiting[:-size]
            x, present = padded([batch[row] for row in going], self._device)
            for number, depth in enumerate(self.network.shape.exits):
                with torch.autocast(self._device.type, self._precision, enabled=self._precision != torch.float32):
                    x, outputs = self.network.stage(number, x, present)
                if last := depth == self.network.shape.layers:
                    outputs = torch.cat([outputs, self.network.use(x.float())], 2)
                found |= {row: own[: len(batch[row])] for row, own in zip(going, outputs.cpu().numpy(), strict=True)}
                if gate and not last:
                    kept = [place for place, row in enumerate(going) if gate(number, row, found[row])]
                    if not kept:
                        break
                    x, present, going = x[kept], present[kept], [going[place] for place in kept]
        return [found[row] for row in range(len(batch))]
