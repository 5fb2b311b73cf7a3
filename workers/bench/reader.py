"""The tuned reader against the same weights in PyTorch and ONNX Runtime, through all its layers."""

import copy
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

import numpy as np
import torch

from nativelike.model import extras
from nativelike.model.ranking import HARD, NONE
from nativelike.model.reading.eager import EagerReader, load_network
from nativelike.model.reading.network import Network
from nativelike.model.reading.shape import BERT
from nativelike.model.scanning.parts import Parts
from nativelike.model.text.passages import to_passages
from nativelike.model.text.sentences import split_sentences
from nativelike.workers.bench.corpus import Sample
from nativelike.workers.bench.figures import TUNED, Reading
from nativelike.workers.bench.timing import Effort, counting, in_turn, repeat_for

PIECES = 24
"""In every passage, so that the libraries have no padding to read."""
PASSAGES = {"cpu": 16, "cuda": 1024}
STANDARD = "PyTorch, float32"


def measure_readers(parts: Parts, samples: Sequence[Sample], effort: Effort) -> dict[str, Reading]:
    """Nothing for a folder of format 1, whose reader has no outputs of its own."""
    if not parts.tags:
        return {}
    stored, device = parts.reader.stored, parts.device
    batch, network = _passages(parts, samples), load_network(stored, device)
    readers: dict[str, Callable[[], object]] = {
        TUNED: partial(parts.reader.read, batch.tolist()),
        STANDARD: partial(EagerReader(network).read, batch.tolist()),
    }
    if device.type == "cpu" and stored.shape.architecture == BERT:
        x = network.encoder(torch.from_numpy(batch), None, 0, 0)
        readers["PyTorch, bfloat16"] = _in_bfloat16(network, x)
        if extras.has("bench"):
            from nativelike.workers.bench.onnx_reader import onnx_reader

            readers["ONNX Runtime, float32"] = partial(onnx_reader(stored, int8=False), x.numpy())
            readers["ONNX Runtime, int8"] = partial(onnx_reader(stored, int8=True), x.numpy())
    outputs = {name: np.asarray(read()) for name, read in readers.items()}
    logits = {name: own[..., HARD] - own[..., NONE] for name, own in outputs.items()}
    jobs = {name: repeat_for(effort.seconds / 2, counting(batch.size, read)) for name, read in readers.items()}
    return {
        name: Reading(rate, float(np.sqrt(np.mean((logits[name] - logits[STANDARD]) ** 2))))
        for name, rate in in_turn(jobs, effort.repeats).items()
    }


def _passages(parts: Parts, samples: Sequence[Sample]) -> np.ndarray:
    """Real text, cut into equal parts, each between the opening and the closing piece."""
    count = PASSAGES[parts.device.type]
    comments = (sample.comment for sample in samples[:count])
    passages = chain.from_iterable(to_passages(c.text, split_sentences(c.text, c.markup)) for c in comments)
    text = [piece for passage, _ in passages for piece in parts.splitter.encode(passage.written).ids[1:-1]]
    opening, closing = parts.splitter.encode([]).ids
    return np.array([[opening, *own, closing] for own in np.resize(text, (count, PIECES - 2)).tolist()], np.int64)


def _in_bfloat16(network: Network, x: torch.Tensor) -> Callable[[], object]:
    """The weights are converted once. The sums between products stay in float32, which keeps the flags."""
    layers = copy.deepcopy(network.encoder.get_submodule("layers"))
    for module in layers.modules():
        if isinstance(module, torch.nn.Linear):
            module.bfloat16()

    @torch.inference_mode()
    def read() -> np.ndarray:
        states, present = x, torch.ones(x.shape[:2], dtype=torch.bool)
        with torch.autocast("cpu", torch.bfloat16):
            for layer in layers.children():
                states = layer(states, present)
        return network.exits[-1](states.float()).numpy()

    return read
