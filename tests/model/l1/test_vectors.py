import gzip
from dataclasses import replace

import numpy as np
import pytest
from transformers import BertConfig, BertModel

from nativelike.model import NativelikeError
from nativelike.model.l1 import vectors
from nativelike.model.l1.recipe import Recipe
from nativelike.model.l1.vectors import read_vectors, starting_vectors

TEXT = "The 9 9\nthe 1 2\nTHE 8 8\nDelhi 3 4.5\ncafé -1 0\n".encode()
ENTRIES = [line.split() for line in TEXT.splitlines()]
BINARY = b"5 2\n" + b"".join(word + b" " + np.array(row, "<f4").tobytes() + b"\n" for word, *row in ENTRIES)
FILES = {
    "glove.txt": TEXT,
    "word2vec.vec": b"5 2\n" + TEXT.replace(b"\n", b" \n"),
    "windows.txt": b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n") + b"\r\n",
    "glove.txt.gz": gzip.compress(TEXT),
    "word2vec.bin": BINARY,
    "word2vec.bin.gz": gzip.compress(BINARY),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_vectors_and_prefers_the_lower_case_word(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    found = {word: vector.tolist() for word, vector in read_vectors(tmp_path / name, ()).items()}
    assert found == {"the": [1, 2], "delhi": [3, 4.5], "café": [-1, 0]}


def test_rare_words_are_kept_only_if_training_meets_them(tmp_path, monkeypatch):
    monkeypatch.setattr(vectors, "MOST_UNSEEN_WORDS", 2)
    (tmp_path / "v.txt").write_bytes(TEXT + b". . . 1 1\n")
    assert read_vectors(tmp_path / "v.txt", {"café"}).keys() == {"the", "café"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.txt", b"", "the first line"),
        ("v.txt", b"a 1 2\nb 1\n", "entry 2 has 1 values, not 2"),
        ("v.txt", b"a 1 2\nb 1 x\n", "entry 2 .* not a number"),
        ("v.txt", b"a 1 nan\n", "not finite"),
        ("v.txt", b"zebra 1 2\n", "no word of the training text"),
        ("v.bin", BINARY[:-4], "ends in the middle"),
        ("v.bin", TEXT, "the first line"),
        ("v.txt.gz", gzip.compress(TEXT)[:-12], "cannot be read"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(NativelikeError, match=message):
        starting_vectors(["the end"], Recipe(vectors=tmp_path / name))


def test_a_files_vectors_reach_the_table(tmp_path):
    (tmp_path / "v.txt").write_bytes(TEXT)
    lexicon, table = starting_vectors(["The gud gud once"], Recipe(vectors=tmp_path / "v.txt"))
    the, delhi = table[lexicon.rows("the")], table[lexicon.rows("delhi")]
    np.testing.assert_allclose(np.r_[the, delhi] / the[0], [1, 2, 3, 4.5], rtol=1e-5)
    assert lexicon.rows("once") == lexicon.rows("unmet") != lexicon.rows("gud")


def test_bert_gives_any_word_a_vector_of_the_papers_width(tmp_path):
    config = BertConfig(hidden_size=304, num_hidden_layers=0, num_attention_heads=2)
    BertModel(config).save_pretrained(tmp_path)
    lexicon, table = starting_vectors([], Recipe(bert=str(tmp_path)))
    assert table.shape[1] == 300
    assert lexicon.rows("beautifull") == (*lexicon.rows("beautiful"), lexicon.rows("beautifull")[1])


def test_a_model_with_another_vocabulary_is_refused(tmp_path, recipe):
    BertModel(BertConfig(vocab_size=50, hidden_size=8, num_hidden_layers=0, num_attention_heads=2)).save_pretrained(
        tmp_path
    )
    with pytest.raises(NativelikeError, match="uncased vocabulary"):
        starting_vectors([], replace(recipe, bert=str(tmp_path)))
