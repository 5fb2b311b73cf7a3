import json
import random
import sys

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from nativelike.model import Detector, NativelikeError
from nativelike.model.manifest import SHIPPED, Manifest
from nativelike.model.text.vocabulary import Vocabulary
from nativelike.model.training import loop
from nativelike.model.training.corpus import CorpusFile, build_corpus, fingerprints, passes_filters
from nativelike.model.training.labels import read_labelled
from nativelike.model.training.nativeness import PAPER, Factored, beats_chance, complementary_loss
from nativelike.model.training.recipe import Recipe, train
from nativelike.model.training.spans import SpanSettings
from nativelike.model.training.teacher import taught_lessons
from tests.model.format1.test_released_folder import FOLDER

FILLER = "people think that this thing is very good for our town and the new school next year".split()


def tiny_bert():
    torch.manual_seed(0)
    return BertModel(
        BertConfig(vocab_size=64, hidden_size=32, num_hidden_layers=2, num_attention_heads=2, intermediate_size=32)
    )


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Natives say "reckon" and L2 writers "informations", a third of the time. One idiom is labelled, one is not."""
    folder, rng = tmp_path_factory.mktemp("data"), random.Random(0)
    tiny_bert().save_pretrained(folder / "bert")
    BertTokenizer(str(FOLDER / "vocab.txt")).save_pretrained(folder / "bert")

    def sentence(middle):
        return " ".join([*rng.sample(FILLER, 4), middle, *rng.sample(FILLER, 4)])

    for name, word in (("native", "reckon"), ("l2", "informations")):
        lines = (f"{name}{n % 300}\t{sentence(rng.choice([word, 'say', 'see']))}\n" for n in range(1500))
        (folder / f"{name}.txt").write_text("".join(lines))
    labelled, uses = [], []
    for number in range(400):
        idiom = ("ballpark figure", "red tape")[number % 2]
        text = sentence(idiom)
        place = {"start": text.index(idiom), "end": text.index(idiom) + len(idiom)}
        spans = [] if number % 2 else [place | {"grades": [2], "meaning": "a guess"}]
        labelled.append({"text": text, "spans": spans, "sensitive": "school" in text.split()[:2]})
        uses.append({"text": text + " now", "label": "literal" if number % 2 else "idiomatic"} | place)
    for name, rows in (("labels", labelled), ("idioms", uses[:80])):
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder


def test_a_user_can_train_every_stage_on_their_own_data(cli, data, tmp_path):
    command = ["train", "--out", "own", "--native", data / "native.txt", "--l2", data / "l2.txt", "--epochs", 3]
    command += ["--labels", data / "labels.jsonl", "--idioms", data / "idioms.jsonl", "--batch-size", 32]
    command += ["--embeddings", data / "bert", "--encoder", data / "bert", "--silver", 200, "--neutral-share", 0.7]
    command += ["--base", FOLDER, "--warm-up", data / "labels.jsonl", "--context-epochs", 30]
    done = cli.run(*command)
    assert done.returncode == 0, done.stderr
    detector = Detector.load(tmp_path / "own")
    figures = detector.manifest.figures
    assert figures["classifier"]["f1"] > 0.9
    assert 0.55 < figures["classifier"]["neutral"] < 0.85
    assert figures["held_out"]["default"]["f1"] > 0.9
    results = detector.scan(
        [f"people think that this {idiom} is very good" for idiom in ("ballpark figure", "red tape")]
    )
    assert [[flag.text for flag in result.flags] for result in results] == [["ballpark figure"], []]

    splitter, run = detector.parts.splitter, loop.Run(tmp_path, torch.device("cpu"), 0)
    [lesson] = taught_lessons(tmp_path / "own", ["people think that this ballpark figure is good"], splitter, run)
    assert lesson.grades[:, 2].argsort()[-2:].tolist() in ([4, 5], [5, 4])

    again = cli.run(*command)
    assert "Training" not in again.stdout
    assert Detector.load(tmp_path / "own").version == detector.version
    assert "other data or settings" in cli.run(*command, "--seed", 1).stderr


def test_the_cd_scores_go_on_from_the_base_and_get_levels_of_their_own(data, tmp_path):
    texts = [f"we need a ballpark figure for the {word} next year" for word in FILLER]
    labelled, still = read_labelled(data / "labels.jsonl")[0], SpanSettings(0.001, 0.001)
    recipe = Recipe(labelled=labelled, stages=["spans"], base=FOLDER, further=True, unlabelled=texts, spans=still)
    figures = train(recipe, tmp_path)
    old, new = (Detector.load(folder).parts for folder in (FOLDER, tmp_path))
    assert {name for name, own in old.manifest.hashes.items() if own != new.manifest.hashes[name]} == {
        "spans.safetensors"
    }
    for name in ("hint.weight", "inner.weight"):
        assert new.bilstm("spans").arrays[name] == pytest.approx(old.bilstm("spans").arrays[name], abs=0.005)
    assert new.manifest.cd_levels != old.manifest.cd_levels
    assert set(figures["searches"]) == {"cd", "paper"}


def test_the_ranker_alone_can_be_trained_on_a_released_folder(data, tmp_path):
    train(Recipe(labelled=read_labelled(data / "labels.jsonl")[0], stages=["ranker"], base=FOLDER), tmp_path)
    old, new = Manifest.read(FOLDER).hashes, Manifest.read(tmp_path).hashes
    assert {name for name in old if old[name] != new[name]} == {"ranker.safetensors"}
    [result] = Detector.load(tmp_path).scan(["this ballpark figure is good for our red tape"])
    assert [flag.text for flag in result.flags] == ["ballpark figure"]


def test_training_will_not_write_over_a_folder_or_start_with_one_class(data):
    files = [CorpusFile(data / "native.txt", True), CorpusFile(data / "l2.txt", False)]
    with pytest.raises(NativelikeError, match="is not empty"):
        train(Recipe(files, stages=["classifier"]), data)
    with pytest.raises(NativelikeError, match="both native and L2"):
        train(Recipe(files[:1], stages=["classifier"]), data / "unused")


def test_the_corpus_is_balanced_split_by_author_and_free_of_repeats(tmp_path):
    vocabulary, rng = Vocabulary(SHIPPED), random.Random(0)
    # Each author signs their sentences with their own number, so the ids show who is in which split.
    for name, authors in (("native", range(100, 200)), ("l2", range(200, 280))):
        lines = [f"{a}\t{a} {' '.join(rng.sample(FILLER, 6))}" for a in authors for _ in range(3)]
        lines += [f"{a}\tthis is said far too many times" for a in authors] + ["1\tthis one is in the test set"]
        (tmp_path / name).write_text("\n".join(lines))
    files = [CorpusFile(tmp_path / "native", True), CorpusFile(tmp_path / "l2", False)]
    corpus = build_corpus(files, SHIPPED, fingerprints(["This one is in the TEST set."]), seed=0, jobs=1)
    first = corpus.ids[corpus.starts]
    assert vocabulary.encode(["this"]).ids[0] not in first
    assert all(len(set(corpus.split[first == author])) == 1 for author in np.unique(first))
    assert [corpus.native[corpus.split == split].mean() for split in range(3)] == [0.5] * 3


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("a b c d e f", True),
        ("a b c d e", False),
        ("a " * 81, False),
        ("a b c d e f ! !", False),
        ("a b c d paris london", False),
    ],
)
def test_the_papers_filters(text, passes):
    assert passes_filters(text.split(), Vocabulary(SHIPPED)) == passes


def test_the_loss_is_the_papers():
    certain, native = torch.eye(3) * 50, torch.tensor([True])
    losses = [float(complementary_loss(y[None], native)) for y in certain[:2]]
    assert losses == pytest.approx([-np.log(0.999), -np.log(0.5)], abs=1e-5)
    assert complementary_loss(certain[2:], native) > 10


@pytest.mark.parametrize("rank", [8, PAPER.rank])
def test_folding_the_projection_keeps_the_output(rank):
    network, ids = Factored(torch.randn(50, 16), rank, 6), torch.tensor([[1, 2, 3, 2]])
    torch.testing.assert_close(network.fold()(ids.tolist()), network(ids), atol=1e-3, rtol=0)


def test_a_classifier_that_is_trained_further_starts_as_it_was():
    embeddings, ids = torch.randn(50, 16), torch.tensor([[1, 2, 3, 2]])
    earlier = Factored(embeddings, 8, 6).fold()
    torch.testing.assert_close(Factored.after(earlier, embeddings)(ids), earlier(ids.tolist()), atol=1e-3, rtol=0)


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)

    def weights(name, stop_at=None):
        torch.manual_seed(0)
        network, steps = torch.nn.Linear(4, 1), []

        def loss_at(step):
            if step == stop_at:
                raise KeyboardInterrupt
            steps.append(step)
            return network(torch.randn(8, 4)).square().mean()

        loop.fit(
            name,
            network,
            torch.optim.Adam(network.parameters()),
            loss_at,
            10,
            loop.Run(tmp_path, torch.device("cpu"), 0),
        )
        return network.weight, steps

    with pytest.raises(KeyboardInterrupt):
        weights("broken", stop_at=6)
    resumed, steps = weights("broken")
    assert steps == [6, 7, 8, 9]
    assert torch.equal(resumed, weights("whole")[0])


def test_denormals_are_flushed_while_training_and_not_afterwards(tmp_path):
    network, tiny, seen = torch.nn.Linear(4, 1), sys.float_info.min, []

    def loss_at(_):
        seen.append(tiny / 2 > 0)
        raise KeyboardInterrupt

    optimizer, run = torch.optim.Adam(network.parameters()), loop.Run(tmp_path, torch.device("cpu"), 0)
    with pytest.raises(KeyboardInterrupt):
        loop.fit("stopped", network, optimizer, loss_at, 1, run)
    assert [*seen, tiny / 2 > 0] == [False, True]


def test_a_classifier_at_chance_gets_no_f1():
    native = torch.arange(400) % 10 < 7
    assert beats_chance(native ^ (torch.arange(400) % 7 == 0), native)
    assert not beats_chance(torch.ones(400, dtype=torch.bool), native)
    assert not beats_chance(native[5:9], native[5:9])
