import numpy as np
import pytest

from nativelike.model.cd.engine import Engine
from tests.support.kernels import (
    every_span,
    random_network,
    random_sentences,
    reference_scores,
    scattered_spans,
    weights_of,
)


@pytest.mark.parametrize(("hidden", "width"), [(200, 128), (1, 1), (37, 9)])
def test_any_size_of_network_agrees_with_the_reference(hidden, width):
    network, sentences = random_network(hidden, width), random_sentences([3, 8, 1])
    light, eager, spans = Engine(weights_of(network)), Engine(network, eager=True), every_span(sentences)
    assert light.scores(sentences, spans) == pytest.approx(reference_scores(network, sentences, spans), abs=1e-5)
    assert light.outputs(sentences) == pytest.approx(eager.outputs(sentences), abs=1e-5)
    assert light.states(sentences).numpy() == pytest.approx(eager.states(sentences).numpy(), abs=1e-5)
    weight = np.linspace(-1, 1, 2 * hidden, dtype=np.float32)
    assert light.token_scores(sentences, weight) == pytest.approx(eager.token_scores(sentences, weight), abs=1e-5)
    assert light.path == "NumPy"


@pytest.mark.parametrize("seed", range(8))
def test_scattered_repeated_empty_and_unordered_spans_agree_with_the_reference(seed):
    network, (sentences, spans) = random_network(seed=seed), scattered_spans(seed)
    expected = reference_scores(network, sentences, spans)
    assert Engine(weights_of(network)).scores(sentences, spans) == pytest.approx(expected, abs=1e-5)
