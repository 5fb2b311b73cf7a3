"""What a reader meant by the words that they typed."""

import random
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nativelike.model import TextTooLongError
from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.lookup import Fit, Lookup
from nativelike.model.glossary.lookup.search import Search

ENTRIES = [
    Entry("ballpark figure", "a rough number", "n"),
    Entry("figure", "suppose", "v", use="mixed"),
    Entry("fob someone off", "get rid of with an excuse", "v"),
    Entry("move the goalposts", "change the rules unfairly", "v"),
    Entry("tank", "fail badly", "v", use="mixed"),
    Entry("tank", "lose on purpose", "v", use="always"),
    Entry("tanked", "drunk", "adj"),
    Entry("free-to-play", "costing nothing to start", "adj", variants=("f2p",)),
    Entry("what's the catch", "asks what the hidden problem is"),
    Entry("catch", "a hidden problem", "n", use="mixed"),
    Entry("cold feet", "sudden fear before a big step", "n"),
    Entry("stable", "a group of people under one manager", "n"),
    Entry("zarnling", "a hateful name", "n", tags=("slur",)),
]
LOOKUP = Lookup(Glossary(ENTRIES))


@pytest.mark.parametrize(
    ("query", "form", "fit"),
    [
        ("Fobbed us off", "fob someone off", Fit.EXACT),
        ("to fob sb off", "fob someone off", Fit.EXACT),
        ("F2P", "free-to-play", Fit.EXACT),
        ("what does fob off mean?", "fob someone off", Fit.EXACT),
        ("Hi, what does “cold feet” mean in this message", "cold feet", Fit.EXACT),
        ("what means cold feet", "cold feet", Fit.EXACT),
        ("what is the meaning of cold feet, please?", "cold feet", Fit.EXACT),
        ("cold feet meaning", "cold feet", Fit.EXACT),
        ("What’s the catch?", "what's the catch", Fit.EXACT),
        ("whats the catch", "what's the catch", Fit.EXACT),
        ("zarnlings", "zarnling", Fit.EXACT),
        ("ballprak figure", "ballpark figure", Fit.TYPO),
        ("cold feat", "cold feet", Fit.TYPO),
        ("they moved the golposts", "move the goalposts", Fit.TYPO),
        ("goalposts", "move the goalposts", Fit.PART),
        ("the goal posts", "move the goalposts", Fit.PART),
        ("I hear that he got cold feet on the day before", "cold feet", Fit.WITHIN),
        ("table", "stable", Fit.NEAR),
    ],
)
def test_it_finds_what_was_meant(query, form, fit):
    first = LOOKUP.find(query)[0]
    assert (first.entry.form, first.fit) == (form, fit)


def test_the_form_as_typed_comes_first_and_senses_keep_their_order():
    assert [found.entry.meaning for found in LOOKUP.find("tanked")] == ["drunk", "fail badly", "lose on purpose"]


def test_a_sentence_gives_each_expression_with_its_words_and_none_of_their_parts():
    found = LOOKUP.find("They fobbed us off with a ballpark figure again.")
    assert {f.words: f.entry.form for f in found} == {
        "fobbed us off": "fob someone off",
        "ballpark figure": "ballpark figure",
    }


@pytest.mark.parametrize("query", ["", "???", "the", "qwxzkj", "zarnlinq", "zarnlinged"])
def test_junk_finds_nothing_and_a_typo_finds_no_slur(query):
    assert LOOKUP.find(query) == []


def test_a_long_query_is_refused():
    with pytest.raises(TextTooLongError, match="limit is 1,000"):
        LOOKUP.find("word " * 300)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["what", "does", "mean", "İ", '"', "fob", "off", "tank", "?"]) | st.text(max_size=5)))
def test_any_query_gives_each_sense_once_in_order_of_fit(words):
    found = LOOKUP.find(" ".join(words)[:500])
    assert len({f.entry for f in found}) == len(found) and [f.fit for f in found] == sorted(f.fit for f in found)


def test_nine_in_ten_shipped_forms_are_found_first_despite_a_typo():
    lookup, chance = Lookup(Glossary.shipped()), random.Random(0)
    forms = sorted({e.form for e in Glossary.shipped().entries if sum(map(str.isalpha, e.form)) >= 8})
    first = 0
    for form in chance.sample(forms, 200):
        at, new = chance.randrange(len(form) - 1), chance.choice(string.ascii_lowercase)
        old = form[at : at + 2]
        typed = form[:at] + chance.choice([old[1], new + old, new + old[1], old[::-1]]) + form[at + 2 :]
        first += [found.entry.form for found in lookup.find(typed)[:1]] == [form]
    assert first >= 180


def test_search_gives_beginnings_then_other_wordings_then_meanings():
    search = Search(ENTRIES)
    assert [e.form for e in search.find("cat")] == ["catch", "what's the catch"]
    assert [e.form for e in search.find("F", meanings=False)][-2:] == ["ballpark figure", "cold feet"]
    assert {e.form for e in search.find("Problem hidden")} == {"catch", "what's the catch"}
    assert search.find("hidden", meanings=False) == search.find("atch") == []
