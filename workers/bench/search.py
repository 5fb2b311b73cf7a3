"""The CD search of 20-token sentences, against the bare BiLSTM and against the arithmetic limit."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle

import numpy as np
import torch

from nativelike.model.cd import reference
from nativelike.model.cd.engine import Engine
from nativelike.model.cd.ngrams import ngrams
from nativelike.model.cd.plan import STRIDES, span_rows
from nativelike.model.results import NATIVE
from nativelike.workers.bench.figures import Search
from nativelike.workers.bench.timing import Effort, Job, in_turn, repeat_for

TOKENS = 20
SPANS = np.array(ngrams(["word"] * TOKENS))
BARE_INPUTS, BARE_HIDDEN, BARE_BATCH = 768, 200, 64
SENTENCES = {"cpu": 64, "cuda": 4096}


def bare_lstm() -> Job:
    """The baseline. It is always on the CPU."""
    lstm = torch.nn.LSTM(BARE_INPUTS, BARE_HIDDEN, bidirectional=True)
    x = torch.randn(TOKENS, BARE_BATCH, BARE_INPUTS)
    job = _job(BARE_BATCH, torch.inference_mode()(partial(lstm, x)))
    job()
    return job


def measure_search(engine: Engine, pieces: Sequence[int], effort: Effort) -> Search:
    """`pieces` is real text, which is cut into sentences of 20."""
    network = engine.network
    device, eager = network.embeddings.device, Engine(network, eager=True)
    sentences = np.resize(pieces, (SENTENCES[device.type], TOKENS)).tolist()
    spans = np.array([(number, *span) for number in range(len(sentences)) for span in SPANS.tolist()])
    few = len(sentences) // 8
    scattered = spans[np.sort(np.random.default_rng(0).choice(len(spans), 3 * len(sentences), replace=False))]

    @torch.inference_mode()
    def by_reference(span: Sequence[int]) -> float:
        return float(reference.decompose(network, sentences[0], *span)[0][NATIVE])

    # It is slow, and its time does not depend on the span: time single spans, and scale by their number.
    each_span = cycle(SPANS.tolist())
    jobs = {
        "bare": bare_lstm(),
        "reference": _job(1 / len(SPANS), lambda: by_reference(next(each_span))),
        "eager": _job(few, partial(eager.scores, sentences, spans[: few * len(SPANS)])),
        "tuned": _job(len(sentences), partial(engine.scores, sentences, spans)),
        "tuned_scattered": _job(len(sentences), partial(engine.scores, sentences, scattered)),
        "eager_plain": _job(len(sentences), partial(eager.outputs, sentences)),
        "tuned_plain": _job(len(sentences), partial(engine.outputs, sentences)),
    }
    for job in jobs.values():
        job()
    rates = in_turn({name: repeat_for(effort.seconds, job) for name, job in jobs.items()}, effort.repeats)

    checked = slice(0, len(SPANS), 7)
    difference = np.abs(engine.scores(sentences, spans)[checked] - list(map(by_reference, SPANS[checked].tolist())))
    hidden, peak = network.lstm.hidden_size, _peak(device)
    plain = 2 * (TOKENS - 1) * 4 * hidden**2
    limits = {"tuned_plain": peak / plain, "tuned": peak / (plain + search_multiply_adds(hidden))}
    if device.type == "cpu":
        limits["bare"] = peak / (2 * TOKENS * 4 * BARE_HIDDEN * (BARE_INPUTS + BARE_HIDDEN))
    return Search(rates, limits, peak, float(difference.max()))


def search_multiply_adds(hidden: int) -> int:
    """In the products that one sentence's spans need. A row's first step needs none: it starts from zero, or a copy."""
    spans = np.insert(SPANS, 0, 0, axis=1)
    steps = sum(int((span_rows(np.array([TOKENS]), spans, stride, len(spans)).steps - 1).sum()) for stride in STRIDES)
    return (3 * steps + 2 * len(spans)) * hidden**2


def _job(sentences: float, work: Callable[[], object]) -> Job:
    def run() -> float:
        work()
        return sentences

    return run


def _peak(device: torch.device) -> float:
    """Multiply-adds a second: the best that any matrix product at hand reaches on this device."""
    size, dtype = (768, torch.float32) if device.type == "cpu" else (8192, torch.float16)
    x = torch.rand(size, size, device=device, dtype=dtype) / size
    products = [(size**3, lambda: float((x @ x)[0, 0]))]
    if device.type == "cpu":
        from nativelike.model.cd.cpu_kernels import PANEL, multiply

        rows, panels, out = (torch.rand(shape).numpy() for shape in ((96, 128), (32, 128, PANEL), (96, 32 * PANEL)))
        products.append((len(rows) * panels.size, partial(multiply, rows, len(rows), panels, out)))
    best = 0.0
    for multiply_adds, product in products * 10:
        started = time.perf_counter()
        product()
        best = max(best, multiply_adds / (time.perf_counter() - started))
    return best
