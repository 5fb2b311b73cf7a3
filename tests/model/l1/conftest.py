import random

import pytest
import torch
from transformers import BertConfig, BertModel

from nativelike.model.l1.documents import Document
from nativelike.model.l1.recipe import Kind, Recipe
from nativelike.model.l1.training import train

HABITS = {"Bengali": ["kindly", "only"], "Hindi": ["indeed", "itself"], "Tamil": ["simply", "sir"]}
FILLER = ["the", "a", "we", "saw", "film", "was", "good", "rain", "in", "town", "today", "they", "went", "home"]


def write(count, seed):
    """Each language's writers have two pet words; everything else is shared."""
    rng, documents = random.Random(seed), []
    for number in range(count):
        label = list(HABITS)[number % 3]
        runs = [[*rng.choices(FILLER, k=rng.randint(2, 6)), rng.choice(HABITS[label])] for _ in range(3)]
        text = " ".join(" ".join(rng.sample(run, len(run))) + rng.choice(".,;") for run in runs)
        documents.append(Document(f"d{number}", text, label))
    return documents


@pytest.fixture(scope="session")
def documents():
    return write(90, seed=0)


@pytest.fixture(scope="session")
def unseen():
    return write(30, seed=1)


@pytest.fixture(scope="session")
def bert(tmp_path_factory):
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("bert")
    config = BertConfig(hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=32)
    BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def recipe(bert):
    small = {"units": 16, "epochs": 6, "batch_size": 8, "learning_rate": 0.02, "validation_share": 0.2}
    return Recipe(bert=bert, device="cpu", **small)


@pytest.fixture(scope="session")
def models(documents, recipe):
    return {kind: train(documents, Recipe(**vars(recipe) | {"kind": kind})) for kind in Kind}
