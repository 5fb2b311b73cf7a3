import random
from collections import Counter

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from nativelike.model.l1.ngrams import Vectoriser, count_ngrams, shape, skeleton
from nativelike.model.l1.recipe import View
from nativelike.model.l1.text import LONGEST_RUN, split_runs, words


def test_runs_end_at_stops_commas_and_semicolons_and_keep_every_mark():
    runs = split_runs("Well, I DON’T know... Do you? No; never")
    assert [" ".join(token.word for token in run) for run in runs] == [
        "well ,",
        "i don't know . . .",
        "do you ? no ;",
        "never",
    ]


def test_runs_cover_any_text_within_the_length_limit():
    rng = random.Random(0)
    for _ in range(100):
        text = "".join(rng.choices(["İx", " ", "😀", "a'b", "\n", "é", "."], [9, 30, 9, 9, 2, 9, 0.2], k=600))
        runs = split_runs(text)
        assert all(0 < len(run) <= LONGEST_RUN for run in runs)
        assert "".join(text[token.start : token.end] for run in runs for token in run) == "".join(text.split())


def test_the_skeleton_and_shape_drop_the_topic():
    bones = [skeleton(word, {"the", "in"}) for word in words("The cats walked in Delhi, 1999")]
    assert bones == ["the", "as_", "aed_", "in", "A_", ",", "0_"]
    assert shape("Hi ,Tom!! 42") == "Aa ,Aa!! 0"


def test_hashed_counts_are_those_of_the_ngrams_themselves():
    rng = random.Random(0)
    for length in (0, 1, 2, 3, 50, 2000):
        text = "".join(rng.choices("abC😀.", k=length))
        padded = f" {text} "
        expected = Counter(padded[i : i + n] for n in (1, 2, 3) for i in range(len(padded) - n + 1))
        assert sorted(count_ngrams(text, View.CHARACTERS, ())[1]) == sorted(expected.values())


@pytest.mark.parametrize(("view", "length"), [(View.WORDS, 1), (View.PAIRS, 2)])
def test_vectors_agree_with_scikit_learns_tfidf(documents, unseen, view, length):
    known, new = [d.text for d in documents], [d.text for d in unseen]
    theirs = TfidfVectorizer(
        tokenizer=words, token_pattern=None, ngram_range=(length, length), min_df=2, sublinear_tf=True
    )
    theirs, ours = theirs.fit(known).transform(new), Vectoriser.fit(known, [view]).transform(new)
    np.testing.assert_allclose((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray(), atol=1e-6)


def test_line_endings_and_outer_space_do_not_change_a_vector():
    vectoriser = Vectoriser.fit(["One.\nTwo", "One.\nThree"], View)
    assert (vectoriser.transform([" One.\r\nTwo\r\n"]) != vectoriser.transform(["One.\nTwo"])).nnz == 0
