"""Unasked posts, through each platform's real client."""

import time
from dataclasses import replace

import pytest

from nativelike.stream.store import Store
from nativelike.stream.store.optouts import OptOuts
from tests.support.bots import only
from tests.support.stores import everything_in


def test_watch_posts_nothing_and_records_what_it_would_have_said(site, new_bot):
    bot = new_bot()
    bot.hear(site.write("I was gobsmacked by Mildred's marrow."))
    assert [(post.state, post.text) for post in bot.log] == [("watched", "gobsmacked: very surprised")]
    assert not site.created
    bot.configure(mode="auto")
    bot.hear(site.write("Me, I am knackered."))
    assert "knackered" in site.created[0].text and "gobsmacked" not in site.created[0].text
    assert "marrow" not in "".join(post.to_json() for post in bot.log)


def test_a_thread_gets_one_glossary_which_is_edited_in_place(site, bot):
    bot.hear(site.write("I was gobsmacked."))
    bot.hear(site.write("I am knackered, and gobsmacked too."))
    (posted,) = site.created
    assert posted.place == site.thread("first")
    assert [text.count("very") for text in posted.texts] == [1, 2]
    assert "optout" in posted.text and f"Ref {bot.log[0].id}" in posted.text
    assert "writer" not in posted.text.lower()


@only("discord", "slack", "matrix")
def test_a_channel_shares_one_glossary_for_an_hour(site, bot):
    hour = time.time() // 3600 * 3600
    for text, created in (("gobsmacked", hour + 3598), ("knackered", hour + 3599), ("chuffed", hour + 3600)):
        bot.hear(replace(site.write(text, thread=None), created=created))
    assert [(posted.place, posted.text.count("very")) for posted in site.created] == [(site.channel, n) for n in (2, 1)]


@only("reddit")
def test_it_waits_before_posting(site, new_bot, monkeypatch):
    bot = new_bot(bot_delay_seconds=300)
    bot.configure(mode="auto")
    bot.hear(site.write("I was gobsmacked."))
    assert [post.state for post in bot.log] == ["waiting"] and not site.created
    later = time.time() + 301
    monkeypatch.setattr(time, "time", lambda: later)
    bot.deliver()
    assert len(site.created) == 1


@pytest.mark.parametrize("change", ["deleted", "edited"])
def test_a_comment_that_changed_unannounced_is_left_alone_and_starts_no_cool_down(site, bot, change):
    bot.read(comment := site.write("I was gobsmacked."))
    site.erase(comment) if change == "deleted" else site.rewrite(comment, "I was gobsmacked, then sad.")
    bot.deliver()
    assert not site.created and change in bot.log[0].note
    bot.hear(site.write("So was I: gobsmacked."))
    assert len(site.created) == 1


@only("reddit")
def test_a_comment_that_a_moderator_removed_is_left_alone(site, bot):
    bot.read(comment := site.write("I was gobsmacked."))
    site.remove(comment.id.removeprefix("reddit:"))
    bot.deliver()
    assert not site.created and bot.log[0].state == "dropped"
    assert bot.posts_about("I was gobsmacked.")


def test_an_entry_goes_when_its_comment_does_and_the_post_with_the_last(site, bot):
    first, second = site.write("I was gobsmacked."), site.write("I am knackered.")
    bot.hear(first, second)
    bot.hear(site.rewrite(first, "I was surprised."))
    assert "gobsmacked" not in site.showing[0].text and "knackered" in site.showing[0].text
    bot.hear(site.erase(second))
    assert not site.showing and "knackered" not in bot.log[0].to_json()
    bot.hear(site.write("I am chuffed."))
    assert len(site.created) == 1


@only("reddit")
def test_an_edit_that_keeps_the_expression_keeps_its_entry(site, bot):
    bot.hear(comment := site.write("I was gobsmacked."))
    bot.hear(site.rewrite(comment, "I was gobsmacked, truly."))
    assert [len(posted.texts) for posted in site.showing] == [1]


def test_nothing_appears_in_a_thread_about_grief(site, bot):
    site.thread("sad", "My father passed away on Monday")
    bot.hear(site.write("You must be knackered.", thread="sad"))
    assert not site.created and bot.log[0].note == "the bot keeps quiet here"
    assert bot.posts_about("You must be knackered.")


@only("reddit")
def test_nothing_appears_for_a_reply_to_talk_of_self_harm(site, bot):
    bot.hear(site.write("I am gobsmacked.", parent=site.write("I have thought about killing myself.")))
    assert not site.created
    assert bot.posts_about("I am gobsmacked.", parent=site.write("I have thought about it.", "control"))


@only("reddit")
def test_caps_and_the_cool_down_hold(site, bot):
    bot.configure(thread_cap=1, daily_cap=2)
    bot.hear(site.write("gobsmacked and chuffed", "a"), site.write("gobsmacked", "b"))
    bot.hear(site.write("knackered", "c"), site.write("chuffed", "d"))
    assert [post.text for post in bot.log] == ["gobsmacked: very surprised", "knackered: very tired"]
    assert len(site.created) == 2


@only("reddit")
@pytest.mark.parametrize(
    "change", [{"paused": True}, {"mode": "watch"}, {"daily_cap": 0}, {"excluded_flairs": ["SAD"]}]
)
def test_a_change_of_mind_during_the_wait_stops_the_post(site, bot, change):
    site.thread("first", link_flair_text="Sad")
    bot.read(site.write("I was gobsmacked."))
    bot.configure(**change)
    bot.deliver()
    assert not site.created and bot.log[0].state == "dropped"
    bot.configure(paused=False, mode="auto", daily_cap=10, excluded_flairs=[])
    assert bot.posts_about("I was gobsmacked.", "first")


@only("reddit")
def test_a_mute_or_an_opt_out_during_the_wait_holds(site, bot):
    bot.read(site.write("gobsmacked"), site.write("knackered", author="Shy_One"), site.write("chuffed"))
    bot.store.communities.mute(site.community, "gobsmacked", by="a test")
    OptOuts(bot.store.connection).set("reddit", "shy_one", True)
    bot.deliver()
    assert bot.log[0].text == "chuffed: very pleased" and site.created[0].text.count("very") == 1


@only("reddit")
def test_an_opt_out_lasts_and_keeps_no_name(site, bot):
    bot.configure(mode="watch")
    bot.hear(request := site.write("!explain opt out, please", author="Shy_One"))
    bot.hear(site.erase(request))
    assert "shy_one" not in everything_in(bot.store).lower()
    bot.configure(mode="auto")
    bot.hear(site.write("I was gobsmacked.", author="Shy_One"))
    assert not site.created
    bot.hear(site.write("!explain optin", author="Shy_One"), site.write("I am chuffed.", author="Shy_One"))
    assert len(site.created) == 1


def test_a_retracted_post_is_deleted_and_its_thread_left_alone(site, bot):
    bot.hear(site.write("I was gobsmacked."))
    assert bot.ledger.posts.retract(bot.log[0].id, by="a moderator") and bot.log[0].retracting
    bot.hear(site.write("I am knackered."))
    bot.hear(site.write("I am chuffed."))
    assert not site.showing and len(site.created) == 1
    assert [(post.state, post.retracting) for post in bot.log] == [("retracted", False)]
    assert not bot.ledger.posts.retract(bot.log[0].id, by="a moderator")
    assert bot.posts_about("I am chuffed.")


@only("reddit")
def test_old_comments_and_comments_from_files_get_no_post(site, bot):
    bot.hear(site.write("gobsmacked", created_utc=time.time() - 7200), replace(site.write("chuffed"), platform="file"))
    assert not site.created
    assert bot.posts_about("gobsmacked", "a") and bot.posts_about("chuffed", "b")


@only("reddit")
def test_nothing_is_posted_from_the_in_memory_store(site, new_bot):
    bot = new_bot(Store())
    bot.configure(mode="auto")
    bot.hear(site.write("I was gobsmacked."))
    assert not site.created and "in-memory store" in bot.log[0].note
    lasting = new_bot()
    lasting.configure(mode="auto")
    assert lasting.posts_about("I was gobsmacked.")
