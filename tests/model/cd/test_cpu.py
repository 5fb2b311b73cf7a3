import numba
import numpy as np
import pytest
import torch

from nativelike.model.cd import cpu
from nativelike.model.cd.engine import Engine
from nativelike.model.cd.plan import STRIDES, span_rows
from nativelike.model.compute import simd
from tests.support.kernels import every_span, random_network, random_sentences, reference_scores, scattered_spans

SPAN_ROUNDING = 1e-3 if simd.FAST_INT16 else 2e-5


def tuned(network):
    engine = Engine(network)
    engine.warm_up()
    assert engine.path.startswith("Numba")
    return engine


def test_tanh_and_sigmoid_are_right_to_float32_rounding():
    @numba.njit
    def apply(x, out):
        for j in range(0, len(x), simd.LANES):
            simd.store(out, (0, j), simd.tanh(simd.load(x, (j,))))
            simd.store(out, (1, j), simd.sigmoid(simd.load(x, (j,))))

    x = np.append(np.linspace(-30, 30, 16_000 - 5), [0, 1e30, -1e30, np.inf, -np.inf]).astype(np.float32)
    out = np.empty((2, len(x)), np.float32)
    apply(x, out)
    exact = torch.from_numpy(x).double()
    assert np.abs(out - torch.stack([exact.tanh(), exact.sigmoid()]).numpy()).max() < 5e-7


@pytest.mark.parametrize(("hidden", "width"), [(200, 128), (200, 768), (1, 1), (16, 5), (37, 9)])
def test_any_size_of_network_agrees_with_the_reference(hidden, width):
    network, sentences = random_network(hidden, width), random_sentences([3, 8, 1])
    engine, eager, spans = tuned(network), Engine(network, eager=True), every_span(sentences)
    assert engine.scores(sentences, spans) == pytest.approx(
        reference_scores(network, sentences, spans), abs=SPAN_ROUNDING
    )
    assert engine.outputs(sentences) == pytest.approx(eager.outputs(sentences), abs=1e-5)
    assert engine.states(sentences).numpy() == pytest.approx(eager.states(sentences).numpy(), abs=1e-5)


@pytest.mark.parametrize("seed", range(8))
def test_scattered_repeated_empty_and_unordered_spans_agree_with_the_reference(seed, monkeypatch):
    monkeypatch.setattr(cpu, "GROUP_ROWS", 1 + seed)
    network, (sentences, spans) = random_network(seed=seed), scattered_spans(seed)
    expected = reference_scores(network, sentences, spans)
    assert tuned(network).scores(sentences, spans) == pytest.approx(expected, abs=SPAN_ROUNDING)


def test_a_sentence_gets_the_same_result_in_any_batch_and_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(cpu, "TABLE_ROWS", 30)
    monkeypatch.setattr(cpu.CpuKernels, "tokens_per_part", 40)
    engine, sentences = tuned(random_network()), random_sentences([*range(1, 25), 120, 3])
    states = torch.cat([engine.states([ids]) for ids in sentences])
    outputs = np.concatenate([engine.outputs([ids]) for ids in sentences])
    scores = np.concatenate([engine.scores([ids], every_span([ids])) for ids in sentences])
    for threads in (1, 3):
        monkeypatch.setattr(torch, "get_num_threads", lambda threads=threads: threads)
        assert torch.equal(engine.states(sentences), states)
        assert engine.outputs(sentences) == pytest.approx(outputs, abs=1e-6)
        assert engine.scores(sentences, every_span(sentences)) == pytest.approx(scores, abs=1e-5)


def test_spans_with_the_same_start_share_their_steps():
    spans = every_span([range(20)])
    steps = sum(span_rows(np.array([20]), spans, stride, 96).steps.sum() for stride in STRIDES)
    outside = sum(20 - (end - start) for _, start, end in spans)
    assert steps == outside + 2 * len(spans)


def test_the_shipped_networks_agree_with_the_reference(detector):
    words = ("they", "fobbed", "us", "off", "with", "a", "ballpark", "figure", ".")
    sentences = [detector.parts.vocabulary.encode(words).ids]
    spans = every_span(sentences)[::3]
    for network in (detector.parts.classifier.network, detector.parts.search.engine.network):
        expected = reference_scores(network, sentences, spans)
        assert tuned(network).scores(sentences, spans) == pytest.approx(expected, abs=SPAN_ROUNDING, rel=SPAN_ROUNDING)
