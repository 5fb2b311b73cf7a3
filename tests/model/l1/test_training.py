import json
import random
import re
from dataclasses import replace

import numpy as np
import pytest
import torch
from sklearn.metrics import precision_recall_fscore_support

from nativelike.model import ModelError, NativelikeError
from nativelike.model.l1 import folder, han
from nativelike.model.l1.documents import Document, TrainingSet
from nativelike.model.l1.evaluation import Confusion
from nativelike.model.l1.recipe import Embeddings, Kind
from nativelike.model.l1.svm import weigh
from nativelike.model.l1.training import cross_validate, train
from nativelike.model.l1.vectors import starting_vectors


def accuracy(model, documents):
    predictions = model.predict([document.text for document in documents])
    return np.mean([p.label == d.label for p, d in zip(predictions, documents, strict=True)])


def scores(model, texts):
    return [[prediction.scores[label] for label in model.labels] for prediction in model.predict(texts)]


def with_shuffled_labels(documents):
    labels = random.Random(0).sample([d.label for d in documents], len(documents))
    return [replace(document, label=label) for document, label in zip(documents, labels, strict=True)]


@pytest.mark.parametrize("kind", Kind)
def test_each_kind_learns_and_is_the_same_once_saved_and_loaded(models, unseen, tmp_path, kind):
    assert accuracy(models[kind], unseen) > 0.9
    folder.save(models[kind], tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["l1.json", "l1.safetensors"]
    texts = [document.text for document in unseen]
    np.testing.assert_allclose(scores(folder.load(tmp_path, "cpu"), texts), scores(models[kind], texts), atol=1e-6)


@pytest.mark.parametrize("kind", Kind)
def test_a_prediction_does_not_depend_on_the_other_texts(models, unseen, monkeypatch, kind):
    monkeypatch.setattr(han, "MOST_WORDS_AT_ONCE", 50)
    texts = ["", "😀", "word " * 300, *(document.text for document in unseen[:6])]
    together = scores(models[kind], texts)
    np.testing.assert_allclose(together, [scores(models[kind], [text])[0] for text in texts], atol=1e-4)
    np.testing.assert_allclose(np.sum(together, axis=1), 1)


@pytest.mark.parametrize(
    ("embeddings", "units", "changes"),
    [(Embeddings.FIXED, 16, False), (Embeddings.TUNED, 16, True), (Embeddings.RANDOM, 8, True)],
)
def test_the_papers_three_runs(documents, unseen, recipe, embeddings, units, changes):
    recipe = replace(recipe, kind=Kind.HAN, embeddings=embeddings, validation_share=0.01, epochs=3)
    model = train(documents, recipe)
    held = TrainingSet.of(documents).held_out(recipe.validation_share, recipe.seed)
    _, start = starting_vectors([d.text for d, out in zip(documents, held, strict=True) if not out], recipe)
    network = model.han.network
    assert (network.words.onward.hidden_size, network.runs.onward.hidden_size) == (units, units // 2)
    assert (network.table.weight.detach().numpy() != start).any() == changes
    assert accuracy(model, unseen) > 0.6


def test_the_seed_fixes_the_network_whether_alone_or_in_a_hybrid(models, documents, recipe):
    alone, in_hybrid = (models[kind].han.network.state_dict() for kind in (Kind.HAN, Kind.HYBRID))
    torch.testing.assert_close(alone, in_hybrid, rtol=0, atol=0)
    other = train(documents, replace(recipe, kind=Kind.HAN, seed=1))
    assert not torch.equal(other.han.network.output.weight, alone["output.weight"])


def test_training_stops_early_and_keeps_the_best_epoch(documents, recipe, capsys):
    model = train(with_shuffled_labels(documents), replace(recipe, kind=Kind.HAN, epochs=100, patience=2))
    shown = [float(share) / 100 for share in re.findall(r"accuracy ([\d.]+)%", capsys.readouterr().err)]
    assert 2 < len(shown) < 30
    assert model.figures["network_validation_accuracy"] == pytest.approx(max(shown), abs=0.001)


def test_cross_validation_does_not_see_the_documents_that_it_scores(documents, recipe):
    for data, low, high in ((documents, 0.9, 1), (with_shuffled_labels(documents), 0, 0.55)):
        predicted = cross_validate(data, replace(recipe, kind=Kind.NGRAM), folds=3)
        assert low <= np.mean(np.array(predicted) == [document.label for document in data]) <= high


def test_stacking_trusts_the_member_that_knows():
    rng = np.random.default_rng(0)
    targets = rng.integers(4, size=2000)
    noise, informed = rng.normal(size=(2, 2000, 4))
    # With unit noise, a signal of 1.5 is worth a weight of 1.5.
    shares = weigh(np.stack([informed + 1.5 * np.eye(4)[targets], noise], axis=2), targets)
    assert shares == pytest.approx([1.5, 0], abs=0.12)


@pytest.mark.parametrize("kind", Kind)
def test_two_documents_of_two_labels_are_enough(recipe, kind):
    documents = [Document(text, text, text[0]) for text in ("x y x", "x x y", "é z z", "é é z")]
    assert train(documents, replace(recipe, kind=kind, epochs=1)).labels == ("x", "é")


@pytest.mark.parametrize(("labels", "message"), [("aaa", "the data has 1"), ("aab", "'b' has 1"), ("", "has 0")])
def test_too_few_labels_or_documents_are_refused(recipe, labels, message):
    with pytest.raises(NativelikeError, match=message):
        train([Document("id", "text", label) for label in labels], recipe)


def test_folds_share_out_each_label_evenly():
    rng = random.Random(0)
    for seed in range(30):
        labels = [label for label in "abc" for _ in range(rng.randint(2, 20))]
        data = TrainingSet.of([Document("", "", label) for label in rng.sample(labels, len(labels))])
        folds = data.folds(5, seed)
        assert (np.sum(folds, axis=0) == 1).all()
        assert np.ptp([np.bincount(data.targets[fold], minlength=3) for fold in folds], axis=0).max() <= 1


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 2}, "format 2 is unknown"), ({"sha256": ""}, "checksum"), ({"labels": ["a"]}, "l1.json is damaged")],
)
def test_an_unknown_or_damaged_model_is_refused(models, tmp_path, change, message):
    folder.save(models[Kind.NGRAM], tmp_path)
    (tmp_path / "l1.json").write_text(json.dumps(json.loads((tmp_path / "l1.json").read_text()) | change))
    with pytest.raises(ModelError, match=message):
        folder.load(tmp_path)


def test_figures_agree_with_scikit_learn():
    rng = random.Random(0)
    true, predicted = rng.choices("abcd", k=200), rng.choices("bcde", k=200)
    figures = Confusion.of(true, predicted).figures()
    ours = [list(row.values()) for row in figures["classes"].values()]
    np.testing.assert_allclose(
        np.transpose(ours), precision_recall_fscore_support(true, predicted, zero_division=0), atol=1e-4
    )
    assert figures["accuracy"] == np.mean(np.array(true) == predicted)
