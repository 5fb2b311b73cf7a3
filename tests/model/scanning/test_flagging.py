import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nativelike.model import Certainty
from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.community import Community, Verdict
from nativelike.model.manifest import Levels
from nativelike.model.results import Level
from nativelike.model.scanning import cache
from nativelike.model.scanning.flagging import to_flags
from nativelike.model.scanning.windows import Finding, Found
from nativelike.model.text.sentences import split_sentences

TEXT = "That is a banger"
LEVELS = Levels(default=0.2, strict=0.5, asked=0.4, doubt=1.0, sure=0.1, sure_fit=0.8)
GLOSSARY = Glossary([Entry("banger", "a great song", "n", plain="great song"), Entry("banger", "x", tags=("vulgar",))])
seeded = settings(max_examples=200, derandomize=True, deadline=None, database=None)
chances = st.floats(0, 1)


def flags(level=Level.DEFAULT, community=None, **fields):
    finding = Finding(**{"start": 3, "end": 4, "score": 0.9, "cd_score": 0, "entry": 0, "places": (3,)} | fields)
    return to_flags(TEXT, [(split_sentences(TEXT)[0], [finding])], GLOSSARY, LEVELS, level, community)


def test_two_close_senses_are_both_given_in_private_and_neither_in_public():
    [flag] = flags(Level.ASKED, other=1, fit=0.9)
    assert (flag.meaning, flag.other_meaning, flag.tags) == ("a great song", "x", ("vulgar",))
    assert (flag.certainty, flag.plain) == (Certainty.UNSURE, None)
    assert not flags(Level.STRICT, other=1)
    assert [(flag.sense, flag.plain) for flag in flags(Level.STRICT)] == [(GLOSSARY.entries[0].key, "great song")]


@pytest.mark.parametrize("doubt", [{"fit": 0.7}, {"score": 0.7, "nothing": 0.2}])
def test_a_doubt_keeps_a_flag_out_of_public(doubt):
    assert [flag.certainty for flag in flags(**doubt)] == [Certainty.LIKELY]
    assert not flags(Level.STRICT, **doubt)


def test_a_meaning_that_is_unlikely_to_fit_is_not_given_but_a_mute_still_holds():
    assert [(flag.form, flag.meaning, flag.sense) for flag in flags(fit=0.3)] == [("banger", None, None)]
    assert [(flag.meaning, flag.certainty) for flag in flags(Level.ASKED, fit=0.3)] == [("a great song", "unsure")]
    assert not flags(community=Community(mutes=frozenset({"banger"})), fit=0.3)


@pytest.mark.parametrize(
    ("fit", "explained", "rewritten"),
    [(0.4, {Level.ASKED}, False), (0.85, {Level.ASKED, Level.DEFAULT}, False), (0.95, set(Level), True)],
)
def test_a_stricter_level_needs_a_surer_meaning_and_a_rewrite_the_surest(fit, explained, rewritten):
    found = {level: flag for level in Level for flag in flags(level, fit=fit)}
    assert {level for level, flag in found.items() if flag.meaning} == explained
    assert {bool(flag.plain) for flag in found.values()} == {rewritten}


def test_a_plainly_hard_expression_keeps_a_meaning_that_a_milder_one_loses():
    assert [flag.meaning for score in (0.9, 0.6) for flag in flags(score=score, fit=0.7)] == ["a great song", None]


def test_two_close_senses_are_given_where_either_alone_would_be_withheld():
    assert [(flag.meaning, flag.other_meaning) for flag in flags(other=1, fit=0.4)] == [("a great song", "x")]
    assert [(flag.meaning, flag.other_meaning) for flag in flags(other=1, fit=0.3)] == [(None, None)]


def test_an_easy_expression_is_only_for_a_reader_who_asked():
    assert flags(Level.ASKED, score=0.05, nothing=0.1)
    assert not flags(score=0.05, nothing=0.1)


@seeded
@given(chances, chances, chances)
def test_each_level_gives_all_that_the_stricter_ones_do(score, rest, fit):
    counts = [len(flags(level, score=score, nothing=rest * (1 - score), fit=fit)) for level in Level]
    assert counts == sorted(counts, reverse=True)


@seeded
@given(st.lists(st.tuples(st.sampled_from(["mid", "cooked", "fob off"]), st.booleans(), chances), max_size=60))
def test_verdicts_on_other_expressions_change_nothing(verdicts):
    community = Community(verdicts=tuple(Verdict(*verdict, {"one_word": 1.0}) for verdict in verdicts))
    assert flags(community=community, score=0.21) == flags(score=0.21) != ()


@pytest.mark.parametrize("right", [False, True])
def test_a_verdict_with_an_earlier_models_features_keeps_its_direction(right):
    community = Community(verdicts=(Verdict("banger", right, 0.6, {"logit": 0.4, "context_hard": 2.0, "cd": -1.0}),))
    assert (flags(Level.ASKED, community, score=0.8)[0].score > 0.8) == right


def test_enough_wrong_verdicts_silence_an_expression_at_every_level():
    community = Community(verdicts=(Verdict("Banger", False, 0.9),) * 3)
    assert not any(flags(level, community, nothing=0.01) for level in Level)


def test_the_cache_keeps_all_that_was_found():
    found = Found([Finding(1, 3, 0.5, 2.0, 0.25, 7, 0.75, 8, [1, 2])], sensitive=True)
    assert cache.decode(cache.encode(found)) == found
