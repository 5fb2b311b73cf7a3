"""Locked and archived places are neither lost access nor a lost post."""

import time

import pytest

from nativelike.stream.platforms.reddit.client import SCOPES
from tests.support.bots import only


def close(site, state, closed=True):
    if site.platform == "discord":
        site.close_thread(site.thread("first"), **{state: closed})
    else:
        site.things[site.thread("first")][state] = closed


@only("discord")
@pytest.mark.parametrize("state", ["archived", "locked"])
def test_a_closed_thread_is_not_reopened(site, bot, state):
    bot.read(site.write("I was gobsmacked."))
    close(site, state)
    bot.deliver()
    assert site.channels[site.thread("first")]["thread_metadata"][state] and not site.created
    assert [(post.kind, post.state) for post in bot.log] == [("glossary", "dropped")]
    assert bot.posts_about("I was gobsmacked.")


@pytest.mark.parametrize(
    ("site", "state"), [("discord", "archived"), ("discord", "locked"), ("reddit", "archived")], indirect=["site"]
)
def test_a_glossary_that_cannot_be_edited_stays_and_is_mended_if_the_thread_reopens(site, bot, state, monkeypatch):
    bot.hear(site.write("I was gobsmacked."), doomed := site.write("I am chuffed."))
    bot.read(site.write("I am knackered."), site.erase(doomed))
    close(site, state)
    bot.deliver()
    (posted,) = site.showing
    assert "knackered" not in posted.text and [(post.kind, post.state) for post in bot.log] == [("glossary", "posted")]
    assert bot.posts_about("I am knackered.")
    close(site, state, False)
    later = time.time() + 700
    monkeypatch.setattr(time, "time", lambda: later)
    bot.deliver()
    assert "gobsmacked" in posted.text and "chuffed" not in posted.text and not posted.deleted


@only("reddit")
@pytest.mark.parametrize("when", ["before the look", "after the look"])
def test_a_locked_comment_raises_no_alert(site, bot, when):
    bot.read(question := site.write("!explain chuffed"))
    thing, fault_for = site.things[question.id.removeprefix("reddit:")], site.fault_for
    thing["locked"] = when == "before the look"
    site.fault_for = lambda call: thing.update(locked=True) if call.path == "/api/comment/" else fault_for(call)
    bot.deliver()
    assert [(post.state, post.note) for post in bot.log] == [("dropped", "the comment is locked or archived")]
    assert bot.posts_about("!explain chuffed")


@only("reddit")
def test_the_listed_scopes_cover_all_that_the_bot_does(site, new_bot):
    site.scopes = set(SCOPES)
    bot = new_bot(reddit_refresh_token="a-token")
    bot.configure(mode="auto")
    bot.hear(first := site.write("I was gobsmacked."))
    bot.hear(second := site.write("I am chuffed."))
    bot.desk.alert(site.community, "hidden", "A test.")
    bot.hear(site.erase(first), site.erase(second))
    assert [(len(posted.texts), posted.deleted) for posted in site.created] == [(2, True)]
    assert len(site.modmail) == 1
