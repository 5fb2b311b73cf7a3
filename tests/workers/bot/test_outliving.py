"""No entry outlives its comment, whenever the comment goes and whatever fails."""

import time
from dataclasses import replace

import pytest

from nativelike.model import Result
from tests.support.bots import flags_in, only, score
from tests.support.stores import settle


@pytest.fixture
def asked(bot, monkeypatch):
    """A scan on request finds the known words. `settle` flags only "gobsmacked", so an answer can say more."""
    monkeypatch.setattr(bot.store.scans, "scan", lambda request, _: Result(flags_in(request.text)))
    bot.configure(mode="summoned")


def erase(site, comment):
    """As its source would report it."""
    return replace(site.erase(comment), platform=site.platform)


def check_comes_due(monkeypatch):
    clock = time.time
    monkeypatch.setattr(time, "time", lambda: clock() + 700)


@only("reddit")
@pytest.mark.parametrize("stored", [True, False])
@pytest.mark.parametrize("change", ["deleted", "edited"])
def test_an_answer_goes_with_a_comment_that_had_no_flags(site, bot, asked, change, stored):
    above = site.write("I am knackered.")
    settle(bot.store, *[above] * stored)
    bot.hear(site.write("!explain", parent=above))
    assert "very tired" in site.showing[0].text
    bot.hear(erase(site, above) if change == "deleted" else site.rewrite(above, "I am tired."))
    assert not site.showing and [(post.state, post.lines) for post in bot.log] == [("dropped", ())]
    assert bot.ledger.known("communities") == {site.community}


@only("reddit")
def test_a_comment_that_no_post_explains_is_not_announced(site, bot):
    score(bot.store, plain := site.write("I am tired."))
    score(bot.store, site.rewrite(plain, "I am sleepy."), erase(site, plain))
    assert bot.store.events.after() == []


@only("reddit")
@pytest.mark.parametrize("text", ["I am knackered.", "I am knackered and gobsmacked."])
def test_an_answer_stays_whole_if_the_text_that_it_read_is_stored_later(site, bot, asked, text):
    settle(bot.store, above := site.write("Hello."))
    edited = site.rewrite(above, text)
    bot.hear(site.write("!explain", parent=above))
    settle(bot.store, edited)
    bot.hear()
    assert [(len(posted.texts), "very tired" in posted.text) for posted in site.showing] == [(1, True)]


def test_an_entry_goes_with_a_comment_that_has_expired(site, bot):
    bot.hear(comment := site.write("I was gobsmacked."))
    bot.store.connection.redis.delete(bot.store.connection.key("c", comment.id))
    bot.hear(erase(site, comment))
    assert len(site.created) == 1 and not site.showing


@only("reddit")
def test_a_hidden_post_is_deleted_with_its_comment_as_it_could_be_approved(site, bot, monkeypatch):
    bot.hear(comment := site.write("I was gobsmacked."), site.write("I am knackered."))
    site.hide(site.created[0])
    check_comes_due(monkeypatch)
    bot.deliver()
    assert bot.log[0].state == "hidden"
    bot.hear(erase(site, comment))
    assert not site.showing and bot.log[0].state == "dropped"


@pytest.mark.parametrize("stored", [True, False])
def test_a_comment_deleted_while_its_post_is_in_doubt_leaves_no_post(site, bot, stored):
    site.fail(503, site.send_path, after=stored)
    bot.read(comment := site.write("I was gobsmacked."))
    bot.courier.step()
    bot.hear(erase(site, comment))
    assert (len(site.created), site.showing, bot.log[0].state) == (stored, [], "dropped")


@only("reddit")
def test_a_post_in_doubt_is_not_forgotten_while_access_is_lost(site, bot):
    site.fail(503, site.send_path, after=True)
    bot.read(comment := site.write("I was gobsmacked."))
    bot.courier.step()
    site.fail(403, f"/user/{site.username}/comments")
    bot.hear(erase(site, comment))
    assert len(site.created) == 1 and not site.showing and "lost access" in site.modmail[0]["body"]


@only("reddit")
@pytest.mark.parametrize("reported", [True, False])
def test_a_deletion_whose_answer_is_lost_raises_no_alert_and_takes_no_new_entry(site, bot, monkeypatch, reported):
    bot.hear(comment := site.write("I was gobsmacked."))
    bot.read(*[erase(site, comment)] * reported)
    site.fail(503, "/api/del", after=True)
    check_comes_due(monkeypatch)
    bot.courier.step()
    bot.hear(site.write("I am knackered."))
    assert [(len(posted.texts), posted.deleted) for posted in site.created] == [(1, True)]
    assert [post.state for post in bot.log] == ["dropped"]
