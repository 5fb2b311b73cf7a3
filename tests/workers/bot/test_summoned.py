"""Answers on Reddit, with the real detector."""

from dataclasses import replace

import pytest

from nativelike.model import Certainty, Flag
from nativelike.model.glossary import Entry
from nativelike.stream.platforms.commands import Ask
from nativelike.stream.platforms.reddit.summons import parse
from nativelike.stream.store.posts import Post, PostKind
from nativelike.workers.answers.public import explained
from nativelike.workers.bot.wording import render
from nativelike.workers.settings import Settings
from tests.support.bots import only


@pytest.mark.parametrize(
    ("text", "ask"),
    [
        ("u/glossary_helper", Ask()),
        ("Lost here. /u/Glossary\\_Helper can you explain this please?", Ask()),
        ("!explain I don't understand any of that", Ask()),
        ("!explain\n\nThanks in advance", Ask()),
        ("!explain fobbed off", Ask("fobbed off")),
        ("u/glossary_helper what does “ballpark figure” mean? Thanks!", Ask("ballpark figure")),
        ("!explain helping hand", Ask("helping hand")),
        ("!explain demean", Ask("demean")),
        ("!explain >!he kicks the bucket!<", Ask()),
        ("good bot u/glossary_helper", None),
        ("u/glossary_helper Good bot!", None),
        ("u/glossary_helper bad bot", None),
        ("!explain good bot", None),
        ("u/glossary_helper thanks", None),
        ("u/glossary_helper, that was really helpful", None),
        ("u/glossary_helper you saved my day, thank you", None),
        ("Thank you u/glossary_helper, now I understand what it means", None),
        ("Ah, never heard of it. Cheers u/glossary_helper!", None),
        ("Thanks u/glossary_helper! Can you explain this too?", Ask()),
        ("u/glossary_helper ballpark figure, thanks", Ask("ballpark figure")),
        ("u/glossary_helper good egg", Ask("good egg")),
        ("u/glossary_helper what does cheers mean", Ask("cheers")),
        ("Thanks u/glossary_helper. !explain cheers", Ask("cheers")),
        ("Thanks, but u/glossary_helper optout", Ask(opt_out=True)),
        ("!explain wrong", Ask(wrong=True)),
        ("u/glossary_helper that's wrong.", Ask(wrong=True)),
        ("!explain wrong: fob off", Ask("fob off", wrong=True)),
        ("!explain wrong end of the stick", Ask("wrong end of the stick")),
        ("!explain optout", Ask(opt_out=True)),
        ("u/glossary_helper, please opt me out.", Ask(opt_out=True)),
        ("!explain opt-in", Ask(opt_out=False)),
        ("> !explain optout\n\n!explain chuffed", Ask("chuffed")),
    ],
)
def test_what_a_summons_asks(text, ask):
    assert parse(Settings(reddit_username="glossary_helper"), text) == ask


@only("reddit")
def test_an_expression_is_defined_once_in_a_reply_to_whoever_asked(site, bot):
    bot.configure(mode="summoned")
    bot.hear(question := site.write("!explain fobbed off"), site.write("I am knackered."))
    bot.hear(site.rewrite(question, "!explain chuffed"), site.write("u/glossary_helper fobbed off?"))
    (posted,) = site.created
    assert f"reddit:{posted.place}" == question.id and "**fob" in posted.text


@only("reddit")
def test_a_typo_is_answered_as_a_guess_and_a_reply_can_say_that_it_is_wrong(site, bot):
    bot.hear(site.write("!explain ballprak figure"))
    (posted,) = site.created
    assert all(words in posted.text for words in ("The closest", "**ballpark figure**", "`!explain wrong`"))
    bot.hear(replace(site.write("!explain wrong"), parent=bot.log[0].remote))
    assert [(s.form, s.origin) for s in bot.store.suggestions.pending(site.community)] == [
        ("ballpark figure", "report")
    ]
    assert len(site.created) == 1


def test_a_public_answer_is_hardest_first_and_says_when_it_is_unsure():
    unsure = Flag(0, 4, "Tank", "tank", "fail", 0.3, 0, other_meaning="lose", certainty=Certainty.UNSURE)
    flags = [unsure, Flag(5, 9, "naff", "naff", "bad", 0.9, 0)]
    text = render(Post("ref", PostKind.ANSWER, "c", "reddit", 0), explained(flags, None), "!explain")
    assert "- **naff**: bad\n- **tank**: may mean: fail\n- **tank**: may mean: lose\n" in text
    assert [line.expression for line in explained(flags, 0.5)] == ["naff"]


@only("reddit")
def test_thanks_get_no_answer_and_suggest_nothing(site, bot):
    bot.hear(site.write("u/glossary_helper good bot"), site.write("Thanks, u/glossary_helper!"))
    assert not bot.log and not bot.store.suggestions.pending(site.community)
    assert bot.posts_about("u/glossary_helper chuffed")


@only("reddit")
def test_an_unknown_expression_is_queued_and_not_repeated_in_public(site, bot):
    bot.hear(site.write("!explain zorbling the quux"))
    assert "zorbling" not in site.created[0].text and "moderators" in site.created[0].text
    assert [s.form for s in bot.store.suggestions.pending(site.community)] == ["zorbling the quux"]


@only("reddit")
def test_bots_get_no_answer_and_a_thread_only_so_many(site, bot):
    bot.configure(thread_answer_cap=2)
    bot.hear(site.write("!explain chuffed", author="AutoModerator"), site.write("I was gobsmacked", author="haiku_bot"))
    assert not site.created
    bot.hear(*(site.write(f"!explain {word}") for word in ("chuffed", "knackered", "gobsmacked", "dodgy")))
    assert len(site.created) == 2


@only("reddit")
@pytest.mark.parametrize("mode", ["watch", "digest"])
def test_other_modes_only_record_the_answer(site, bot, mode):
    bot.configure(mode=mode)
    bot.hear(site.write("!explain chuffed"))
    assert not site.created and (bot.log[0].state, bot.log[0].lines[0].expression) == ("watched", "chuffed")
    bot.configure(mode="summoned")
    assert bot.posts_about("!explain chuffed")


@only("reddit")
def test_a_question_deleted_before_the_answer_gets_none(site, bot):
    bot.read(question := site.write("!explain chuffed"))
    site.erase(question)
    bot.deliver()
    assert not site.calls_to(site.send_path) and bot.log[0].note == "the question was deleted"
    assert bot.posts_about("!explain chuffed")


@only("reddit")
def test_the_comment_above_is_explained_without_its_spoilers_quotes_or_code(site, bot, scoring):
    entries = [
        Entry(form, f"the meaning of {form}") for form in ("blue moon", "red herring", "white lie", "green light")
    ]
    bot.store.communities.add_entries(site.community, entries, by="a test")
    above = site.write("&gt; a white lie\n\nOnce in a blue moon, >!it is a red herring!< or a `green light`.")
    bot.read(site.write("!explain", parent=above), site.write("u/glossary_helper", parent=above))
    scoring(bot.store)
    bot.deliver()
    (posted,) = site.created
    assert "the meaning of blue moon" in posted.text
    assert not any(word in posted.text for word in ("herring", "white", "green"))


@only("reddit")
@pytest.mark.parametrize("text", ["> !explain chuffed", "&gt; !explain chuffed", "Type `!explain chuffed`."])
def test_a_summons_in_a_quote_or_in_code_gets_no_answer(site, bot, text):
    bot.configure(mode="summoned")
    bot.hear(site.write(text))
    assert not site.created
    assert bot.posts_about("!explain chuffed")
