import numpy as np
import pytest
import torch
from torch import nn

from nativelike.model.l1.network import AttentiveGru
from nativelike.model.l1.recipe import Kind


@torch.no_grad()
def test_grouped_sequences_give_what_the_papers_equations_give_one_at_a_time():
    torch.manual_seed(0)
    ours, bigru = AttentiveGru(5, 4), nn.GRU(5, 4, bidirectional=True)
    bigru.load_state_dict(ours.onward.state_dict() | {f"{k}_reverse": v for k, v in ours.backward.state_dict().items()})
    lengths = np.random.default_rng(0).integers(1, 30, 40)
    items = torch.randn(lengths.sum(), 5)

    vectors, weights = ours(items, lengths)
    for sequence, vector, weight in zip(items.split(list(lengths)), vectors, weights.split(list(lengths)), strict=True):
        h = bigru(sequence)[0]
        u = torch.tanh(h @ ours.project.weight.T + ours.project.bias)
        expected = (u @ ours.context.weight[0]).softmax(0)
        torch.testing.assert_close(weight, expected)
        torch.testing.assert_close(vector, expected @ h)


def test_attention_sums_to_one_in_each_run_and_over_the_runs(models):
    runs = models[Kind.HAN].han.attention("We saw unpronounceablenesses, kindly. \u200b😀 home")
    assert [len(run.tokens) for run in runs] == [4, 2, 3]
    assert [sum(run.token_weights) for run in runs] == pytest.approx([1, 1, 1])
    assert sum(run.weight for run in runs) == pytest.approx(1)


def test_attention_finds_the_words_that_give_the_language_away(models, unseen):
    runs = [run for document in unseen for run in models[Kind.HAN].han.attention(document.text)]
    attended = [run.tokens[np.argmax(run.token_weights)].word for run in runs]
    assert np.isin(attended, ["kindly", "only", "indeed", "itself", "simply", "sir"]).mean() > 0.5
