import copy

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from nativelike.model.cd import batched, reference
from nativelike.model.cd.ngrams import ngrams
from nativelike.model.results import NATIVE
from nativelike.model.text.prose import BARRIER

quick = settings(derandomize=True, deadline=None, max_examples=12)
sentence = st.lists(st.integers(1000, 30000), min_size=1, max_size=7)


@pytest.fixture(scope="module")
def network(detector):
    return detector.parts.classifier.network


def every_span(sentences):
    return np.array([(n, a, b) for n, ids in enumerate(sentences) for b in range(len(ids) + 1) for a in range(b)])


@quick
@given(st.lists(sentence, min_size=1, max_size=3))
def test_batched_agrees_with_the_reference(network, sentences):
    """Single precision is checked on the score. Splitting a bias between two near-zero parts magnifies rounding."""
    spans, double = every_span(sentences), copy.deepcopy(network).double()
    scores = batched.decompose(network, sentences, spans)[0][:, NATIVE]
    for (number, *span), score, *parts in zip(spans, scores, *batched.decompose(double, sentences, spans), strict=True):
        expected = reference.decompose(double, sentences[number], *span)
        torch.testing.assert_close(tuple(parts), expected, atol=1e-9, rtol=0)
        assert abs(score - expected[0][NATIVE]) < 1e-5


@quick
@given(sentence, st.data())
def test_beta_and_gamma_add_up_to_the_plain_output(network, ids, data):
    start = data.draw(st.integers(0, len(ids) - 1))
    end = data.draw(st.integers(start + 1, len(ids)))
    plain = network([ids])[0]
    torch.testing.assert_close(sum(reference.decompose(network, ids, start, end)), plain, atol=1e-5, rtol=0)
    torch.testing.assert_close(
        sum(batched.decompose(network, [ids], np.array([[0, start, end]])))[0], plain, atol=1e-5, rtol=0
    )


@quick
@given(sentence)
def test_the_whole_sentence_leaves_the_lstm_no_gamma(network, ids):
    beta, gamma = reference.pooled(network, ids, 0, len(ids))
    assert gamma.abs().max() < 1e-6 < beta.abs().max()


@quick
@given(sentence, st.lists(sentence, max_size=4))
def test_a_sentence_does_not_depend_on_its_batch(network, ids, others):
    """In double precision, because the size of a matrix product changes how it rounds."""
    double = copy.deepcopy(network).double()
    alone = batched.decompose(double, [ids], every_span([ids]))[0]
    together = batched.decompose(double, [*others, ids], every_span([*others, ids]))[0]
    torch.testing.assert_close(together[-len(alone) :], alone, atol=1e-9, rtol=0)


def test_twenty_words_have_ninety_ngrams():
    assert len(set(ngrams(["word"] * 20))) == 90


def test_ngrams_carry_punctuation_and_stop_at_hidden_text():
    assert sorted(ngrams(["a", ",", "b", BARRIER, "c", "!"])) == [(0, 1), (0, 3), (2, 3), (4, 5)]
