"""Run with release 0.1.0 installed: trains the tiny model beside this file, and records what that release flags."""

import json
import random
import shutil
import tempfile
from pathlib import Path

from transformers import BertConfig, BertModel

from nativelike.model import Detector
from nativelike.model.evaluation import Label
from nativelike.model.labels import Labelled
from nativelike.model.manifest import PINNED, Levels, Manifest
from nativelike.model.training.corpus import CorpusFile
from nativelike.model.training.nativeness import NativenessSettings
from nativelike.model.training.recipe import Recipe, train

FILLER = "people think that this thing is very good for our town and the new school next year".split()
IDIOMS = {"ballpark figure": 0.9, "red tape": 0.6, "tank": 0.5, "zorp": 0.8, "town": 0}
GLOSSARY = "form,meaning,pos\nballpark figure,a guess,n\nred tape,rules,n\ntank,fail,v\ntank,strong people,n\n"
here, work, rng = Path(__file__).parent, Path(tempfile.mkdtemp()), random.Random(0)


def sentence(middle):
    return " ".join([*rng.sample(FILLER, 4), middle, *rng.sample(FILLER, 4)])


def labelled():
    idiom = rng.choice(list(IDIOMS))
    text = sentence(idiom)
    meaning = rng.choice(["fail", "strong people"]) if idiom == "tank" else ""
    label = Label(text.index(idiom), text.index(idiom) + len(idiom), rng.choice([1, 2, 2, 2]), True, meaning)
    return Labelled(text, (label,) if rng.random() < IDIOMS[idiom] * ("good" in text or 0.6) else ())


if __name__ == "__main__":
    words = f"[PAD] [UNK] [CLS] [SEP] [MASK] reckon informations a guess rules fail strong {' '.join(IDIOMS)}".split()
    vocabulary = list(dict.fromkeys(words + FILLER))
    (base := work / "base").mkdir()
    for name in PINNED:
        (base / name).write_text("\n".join(vocabulary) if name == "vocab.txt" else "paris")
    (base / "glossary.csv").write_text(GLOSSARY)
    Manifest.write(base, Levels(0.2, 0.5), Levels(0.2, 0.5), {})
    BertModel(
        BertConfig(
            vocab_size=len(vocabulary), hidden_size=16, num_hidden_layers=2, num_attention_heads=2, intermediate_size=16
        )
    ).save_pretrained(bert := str(work / "bert"))
    files = [CorpusFile(work / "reckon", True), CorpusFile(work / "informations", False)]
    for file in files:
        file.path.write_text("".join(f"{sentence(file.path.name)}\n" for _ in range(600)))
    rows, small = [labelled() for _ in range(1000)], NativenessSettings(rank=8, hidden=16, batch_size=32)
    train(Recipe(files, rows, base=base, nativeness=small, embeddings=bert, encoder=bert), work / "out")
    shutil.copytree(work / "out", here / "folder", ignore=shutil.ignore_patterns("checkpoints"))
    texts = [sentence(idiom) for idiom in IDIOMS for _ in range(4)]
    flags = {text: [f.to_dict() for f in Detector.load(here / "folder").scan([text])[0].flags] for text in texts}
    (here / "flags.json").write_text(json.dumps(flags) + "\n")
