"""A post that waits follows the glossary, the threshold and the exclusions as they are when it is sent."""

from dataclasses import replace

import pytest

from nativelike.model import Result
from nativelike.model.glossary import Glossary
from nativelike.model.glossary.corrections import senses_of
from nativelike.workers.moderation import Moderator
from tests.support.bots import flags_in, only

pytestmark = only("reddit")
(SHIPPED,) = senses_of(Glossary.shipped(), "gobsmacked")


@pytest.fixture
def moderator(bot):
    return Moderator(bot.store, None, "a test")


def queue(bot, entry):
    """A comment flagged with this entry, and a second one as a control."""
    bot.store.queue.submit([bot.site.write("I was gobsmacked.")])
    consumer = bot.store.queue.consumer(60)
    (job,) = consumer.take(1).jobs
    (flag,) = flags_in(job.comment.text)
    consumer.finish([(job, Result((replace(flag, meaning=entry.meaning, sense=entry.key, score=0.9),)))], "test")
    bot.read(bot.site.write("I am knackered."))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda m, name: None, SHIPPED.meaning),
        (lambda m, name: m.define(name, "gobsmacked", "lost for words"), "lost for words"),
        (lambda m, name: m.correct(name, "gobsmacked", SHIPPED.key, "lost for words"), "lost for words"),
        (lambda m, name: m.correct(name, "gobsmacked", SHIPPED.key, tags=["vulgar"]), None),
        (lambda m, name: m.define(name, "gobsmacked", SHIPPED.meaning, tags=["insult"]), None),
        (lambda m, name: m.configure(name, threshold=0.95), None),
    ],
    ids=["unchanged", "redefined", "corrected", "sense tagged", "entry tagged", "threshold"],
)
def test_a_change_during_the_wait_is_followed(site, bot, moderator, change, said):
    queue(bot, SHIPPED)
    change(moderator, site.community)
    bot.deliver()
    assert [len(posted.texts) for posted in site.created] == [1]
    assert bot.log[0].text == f"gobsmacked: {said}\n" * bool(said) + "knackered: very tired"
    assert ("gobsmacked" in site.created[0].text) == bool(said)


def test_an_entry_that_was_removed_during_the_wait_is_not_posted(site, bot, moderator):
    queue(bot, moderator.define(site.community, "gobsmacked", "a mistake"))
    moderator.undefine(site.community, "gobsmacked")
    bot.deliver()
    assert "knackered" in site.created[0].text and "gobsmacked" not in site.created[0].text


@pytest.mark.parametrize(("tags", "said"), [([], "new words"), (["vulgar"], "may offend"), (["slur"], None)])
def test_an_answer_that_waits_follows_too(site, bot, moderator, tags, said):
    bot.read(site.write("!explain gobsmacked"))
    moderator.define(site.community, "gobsmacked", "new words", tags=tags)
    bot.deliver()
    assert [said in posted.text for posted in site.created] == [True] * bool(said)


@pytest.mark.parametrize("name", ["{}", "t3_{}", "https://redd.it/{}", "https://reddit.com/r/casual/comments/{}/a/"])
@pytest.mark.parametrize("saved", ["now", "by the last release"])
def test_a_thread_is_excluded_by_its_link_or_its_bare_id(site, bot, moderator, name, saved):
    names = [name.format(site.thread("first").removeprefix("t3_"))]
    bot.read(site.write("I am chuffed."))
    if saved == "now":
        moderator.configure(site.community, excluded_threads=names)
    else:
        bot.configure(excluded_threads=names)
    bot.hear(site.write("I was gobsmacked."))
    assert not site.created and bot.posts_about("I was gobsmacked.")
