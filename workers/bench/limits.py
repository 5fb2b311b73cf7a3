"""The arithmetic limit: the speed if only the matrix products took time, at the best rate that the device reaches."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import torch

from nativelike.model.cd.cpu_kernels import PANEL, multiply
from nativelike.model.cd.plan import STRIDES, Sentences, flatten, span_rows
from nativelike.model.compute import int16
from nativelike.model.compute.aligned import zeros
from nativelike.model.compute.simd import FAST_INT16
from nativelike.model.detector import Detector
from nativelike.model.reading import Gate

Product = tuple[int, Callable[[], object]]
"""Its multiply-adds, and a function that does them."""


class Peaks(NamedTuple):
    """Multiply-adds a second."""

    plain: float
    rounded: float
    """Of the spans' steps: higher where they are in int16."""


def plain_multiply_adds(sentences: Sentences, hidden: int) -> int:
    """A row's first step needs no product: it starts from zero."""
    return 2 * sum(len(ids) - 1 for ids in sentences) * 4 * hidden**2


def search_seconds(sentences: Sentences, spans: np.ndarray, hidden: int, peaks: Peaks) -> float:
    """Of the spans, the head, and the plain pass of the sentences that have a span."""
    if not len(spans):
        return 0
    lengths = flatten(sentences)[1]
    steps = sum(int((span_rows(lengths, spans, way, len(spans)).steps - 1).clip(0).sum()) for way in STRIDES)
    searched = [sentences[number] for number in np.unique(spans[:, 0])]
    plain = 2 * len(spans) * hidden**2 + plain_multiply_adds(searched, hidden)
    return plain / peaks.plain + 3 * steps * hidden**2 / peaks.rounded


def least_seconds(detector: Detector, work: Callable[[], object], peaks: Peaks) -> float:
    """Does the work once, to count the products that it asks of the detector's networks."""
    classifier, search, reader = detector.parts.classifier, detector.parts.search.engine, detector.parts.reader
    shape, read = reader.shape, reader.read
    layers_of_pieces: list[int] = []

    def counted(batch: Sequence[Sequence[int]], gate: Gate | None = None) -> list[np.ndarray]:
        depths = [shape.layers] * len(batch)

        def watched(exit_: int, row: int, outputs: np.ndarray) -> bool:
            if gate and not gate(exit_, row, outputs):
                depths[row] = shape.exits[exit_]
            return depths[row] == shape.layers

        found = read(batch, watched)
        layers_of_pieces.extend(depth * len(ids) for depth, ids in zip(depths, batch, strict=True))
        return found

    with (
        patch.object(classifier, "outputs", wraps=classifier.outputs) as outputs,
        patch.object(classifier, "scores", wraps=classifier.scores) as paper_scores,
        patch.object(search, "token_scores", wraps=search.token_scores) as hints,
        patch.object(search, "scores", wraps=search.scores) as scores,
        patch.object(reader, "read", counted),
    ):
        work()
    hidden = classifier.network.lstm.hidden_size
    plain = sum(plain_multiply_adds(call.args[0], hidden) for call in outputs.call_args_list + hints.call_args_list)
    encoder = sum(layers_of_pieces) * (4 * shape.width + 2 * shape.inner) * shape.width
    searches = (call.args for call in paper_scores.call_args_list + scores.call_args_list)
    searching = sum(search_seconds(sentences, spans, hidden, peaks) for sentences, spans in searches)
    return plain / peaks.plain + encoder / peaks.rounded / times_int16(reader.path) + searching


def times_int16(path: str) -> int:
    """The multiply-adds that a reader's path can do in the time of one in int16."""
    return 8 if "int8 tiles" in path else 2 if "int8" in path else 1


def measure_peaks(device: torch.device) -> Peaks:
    plain = _peak(device)
    return Peaks(plain, _int16_peak() if device.type == "cpu" and FAST_INT16 else plain)


def _peak(device: torch.device) -> float:
    """In float32 on a CPU, and in float16 on a GPU."""
    size, dtype = (768, torch.float32) if device.type == "cpu" else (8192, torch.float16)
    x = torch.rand(size, size, device=device, dtype=dtype) / size
    products: list[Product] = [(size**3, lambda: float((x @ x)[0, 0]))]
    if device.type == "cpu":
        rows, panels, out = (torch.rand(shape).numpy() for shape in ((96, 128), (32, 128, PANEL), (96, 32 * PANEL)))
        products.append((len(rows) * panels.size, partial(multiply, rows, len(rows), panels, out)))
    return _fastest(products)


def _int16_peak() -> float:
    """With everything in cache."""
    x, panels = zeros(48, 256).view(np.int32), zeros(12, 256, int16.PANEL).view(np.int32)
    operands = x, zeros(len(x)), panels, zeros(2, 12 * int16.PANEL), zeros(len(x), 12 * int16.PANEL)
    return _fastest([(2 * len(x) * panels.size, partial(int16.multiply, *operands))])


def _fastest(products: list[Product]) -> float:
    best = 0.0
    for multiply_adds, product in products * 30:
        started = time.perf_counter()
        product()
        best = max(best, multiply_adds / (time.perf_counter() - started))
    return best
