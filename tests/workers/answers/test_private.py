"""Explain, define and check, before any platform has them."""

from dataclasses import replace

import pytest

from nativelike.model import Certainty, Flag
from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.community import Community
from nativelike.model.results import Markup
from nativelike.stream.store import Store
from nativelike.stream.store.requests import Requests
from nativelike.workers.answers.plausible import is_plausible
from nativelike.workers.answers.private import Answers
from nativelike.workers.answers.records import Answer, Reader
from nativelike.workers.answers.reference import Reference
from nativelike.workers.answers.wording import Wording
from nativelike.workers.settings import Settings
from tests.support.stores import everything_in

READER = Reader("bakers")
TEXT = "They Fobbed us off with a ballpark figure."


def waiting(store):
    return [(s.form, s.origin, s.count) for s in store.suggestions.pending("bakers")]


def test_explain_gives_the_words_as_written_whatever_the_threshold(answers, scored):
    scored.communities.configure("bakers", threshold=1, by="a test")
    rows = Wording(None).explained(answers.explain(READER, TEXT)).rows
    assert "Fobbed us off (fob someone off)" in [row.lead for row in rows] and len(rows) == 2


def test_explain_is_at_the_level_for_a_reader_who_asked(answers, detector):
    text = "Hang on, I will figure it out and get back to you, no big deal. Gonna grab a bite and chill out first."
    asked, default = (detector.scan([text], asked=level)[0].flags for level in (True, False))
    assert {gloss.words for gloss in answers.explain(READER, text).glosses} == {flag.text for flag in asked}
    assert len(asked) > len(default)


def test_lines_are_hardest_first_and_say_how_sure_they_are():
    one, two, *_ = (entry for entry in Glossary.shipped().entries if entry.form == "tank")
    unsure = Flag(0, 5, "tanks", "tank", one.meaning, 0.3, 0, sense=one.key, other_meaning=two.meaning)
    flags = [replace(unsure, certainty=Certainty.UNSURE), Flag(6, 11, "blorp", None, None, 0.9, 0)]
    unknown, doubtful = Wording(None).explained(Answer(tuple(Reference(None).glosses(flags * 2)))).rows
    assert unknown.lead == "blorp" and "do not have its meaning" in unknown.lines[0]
    assert doubtful.lead == "tanks (tank)" and doubtful.lines[0].startswith(f"may mean: {one.meaning}")
    assert any(line.startswith(f"or: {two.meaning}") for line in doubtful.lines)


def test_with_nothing_to_give_it_offers_a_word_of_the_message(answers):
    message = Wording(None).explained(
        answers.explain(Reader(markup=Markup.DISCORD), "We had the meeting in the library. ||hidden||")
    )
    assert "no hard expressions" in message.heading and message.buttons[0].text in ("library", "meeting")
    assert message.ending.endswith(f"/define {message.buttons[0].text}") and "hidden" not in repr(message)


@pytest.mark.parametrize("draft", ["We has a meeting on Monday.", TEXT])
def test_check_always_says_what_it_did_not_look_for(answers, draft):
    assert "did not check grammar, spelling or tone" in Wording(None).checked(answers.check(READER, draft)).ending


def test_define_takes_a_sentence_for_a_message_and_needs_no_scorer(answers):
    for layer in (answers, Answers(Store(), Settings(), 0.01)):
        assert {gloss.form for gloss in layer.define(READER, TEXT).glosses} >= {"fob someone off", "ballpark figure"}


def test_define_says_when_it_is_guessing_and_queues_only_what_it_lacks(store):
    answers = Answers(store, Settings())
    exact, typo, part = (answers.define(READER, q) for q in ("Fobbed off?", "balplark figure", "goalposts"))
    assert (exact.guessed, exact.glosses[0].words) == (False, "Fobbed off")
    assert (typo.guessed, typo.glosses[0].form) == (True, "ballpark figure") and "goalposts" in part.glosses[0].form
    queued = [answers.define(READER, q).queued for q in ("Zorbling", "what does zorbling mean?", "mods are idiots")]
    assert queued == [True, True, False] and waiting(store) == [("zorbling", "define", 2)]


@pytest.mark.parametrize("words", ["zorbling", "iykyk", "f2p", "skibidi rizzler", "pull a wrenfield", "rock 'n' stone"])
def test_a_new_expression_is_plausible(words):
    assert is_plausible(words, Glossary.shipped())


@pytest.mark.parametrize(
    "words",
    [
        *"asdfghjkl asdf xkcdqzjw aaaaaa jjjj 12345 ??? the hello test x <@123> @everyone u/someone привет".split(),
        *("https://spam.example", "spam.example", "you are a fool", "stupid bot", "fuck off mods", "kill yourself"),
        *("dave the wanker", "john is a liar", "this bot sucks", "one two three four five six seven more", "=cmd|x"),
    ],
)
def test_junk_and_insults_are_not(words):
    assert not is_plausible(words, Glossary.shipped())


def test_a_communitys_entries_corrections_and_mutes_win():
    (sense,) = Glossary.shipped().define("gobsmacked")
    entries = Entry("chuffed", "ours"), replace(sense, id=sense.key, meaning="mended")
    reference = Reference(None, Community(entries, frozenset({"ballpark figure"})))
    assert [(s.meaning, s.safe) for s in reference.define("chuffed") if s.form == "chuffed"] == [("ours", None)]
    assert reference.define("gobsmacked")[0].meaning == reference.search("gobsmacked")[0].meaning == "mended"
    assert reference.define("ballpark figures") == reference.define("ballprak figure") == []


def test_a_report_reaches_the_moderators_with_the_meaning_that_was_shown(store):
    answers = Answers(store, Settings())
    last = answers.define(READER, "tank").glosses[-1]
    assert answers.report(READER, "tank") and answers.report(READER, last.reference)
    assert not answers.report(READER, "#nothing") and not answers.report(READER, "you are useless")
    assert waiting(store) == [("tank", "report", 2)] and store.suggestions.pending("bakers")[0].meaning == last.meaning


def test_requests_are_counted_without_anyones_words(answers, scored):
    answers.explain(READER, f"Zebediah wrote this. {TEXT}")
    answers.define(READER, "fobs off")
    answers.check(READER, "Zebediah was gobsmacked.")
    answers.define(Reader("others"), "chuffed")
    demand = Requests(scored.connection).demand(["bakers"])
    assert demand.requests == {"explain": 1, "define": 1, "check": 1}
    assert demand.expressions == [("fob someone off", 2), ("ballpark figure", 1)]
    assert "zebediah" not in everything_in(scored).lower()


def test_completion_offers_each_form_once_and_nothing_rude_unless_it_is_typed(store):
    answers = Answers(store, Settings())
    forms = {
        typed: [s.form for s in answers.complete(READER, typed, 25)] for typed in ("ballp", "wank", "", "balplark")
    }
    assert "ballpark figure" in forms["ballp"] and len(set(forms["ballp"])) == len(forms["ballp"])
    assert [form for form in forms["wank"] if "wank" in form] == ["wank"]
    assert len(forms[""]) == 25 and "ballpark" in forms["balplark"]
