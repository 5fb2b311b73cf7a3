"""The CD search of 20-token sentences, against the bare BiLSTM and against the arithmetic limit."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle

import numpy as np
import torch

from nativelike.model.cd import reference
from nativelike.model.cd.engine import Engine
from nativelike.model.cd.ngrams import ngrams
from nativelike.model.results import NATIVE
from nativelike.workers.bench import limits as arithmetic
from nativelike.workers.bench.figures import Search
from nativelike.workers.bench.timing import Effort, Job, counting, in_turn, repeat_for

TOKENS = 20
SPANS = np.array(ngrams(["word"] * TOKENS))
BARE_INPUTS, BARE_HIDDEN, BARE_BATCH = 768, 200, 64
SENTENCES = {"cpu": 64, "cuda": 4096}


def bare_lstm() -> Job:
    """The baseline. It is always on the CPU."""
    lstm = torch.nn.LSTM(BARE_INPUTS, BARE_HIDDEN, bidirectional=True)
    x = torch.randn(TOKENS, BARE_BATCH, BARE_INPUTS)
    job = counting(BARE_BATCH, torch.inference_mode()(partial(lstm, x)))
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
        "reference": counting(1 / len(SPANS), lambda: by_reference(next(each_span))),
        "eager": counting(few, partial(eager.scores, sentences, spans[: few * len(SPANS)])),
        "tuned": counting(len(sentences), partial(engine.scores, sentences, spans)),
        "tuned_scattered": counting(len(sentences), partial(engine.scores, sentences, scattered)),
        "eager_plain": counting(len(sentences), partial(eager.outputs, sentences)),
        "tuned_plain": counting(len(sentences), partial(engine.outputs, sentences)),
    }
    for job in jobs.values():
        job()
    rates = in_turn({name: repeat_for(effort.seconds, job) for name, job in jobs.items()}, effort.repeats)

    checked = slice(0, len(SPANS), 7)
    difference = np.abs(engine.scores(sentences, spans)[checked] - list(map(by_reference, SPANS[checked].tolist())))
    hidden, peaks = network.lstm.hidden_size, arithmetic.measure_peaks(device)
    limits = {
        "tuned_plain": len(sentences) * peaks.plain / arithmetic.plain_multiply_adds(sentences, hidden),
        "tuned": len(sentences) / arithmetic.search_seconds(sentences, spans, hidden, peaks),
        "tuned_scattered": len(sentences) / arithmetic.search_seconds(sentences, scattered, hidden, peaks),
    }
    if device.type == "cpu":
        limits["bare"] = peaks.plain / (2 * TOKENS * 4 * BARE_HIDDEN * (BARE_INPUTS + BARE_HIDDEN))
    return Search(rates, limits, peaks.plain, float(difference.max()), peaks.rounded)
