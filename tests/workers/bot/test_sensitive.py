"""The model's judgement keeps the bot quiet, and shows nowhere."""

import json
from dataclasses import replace

import pytest

from nativelike.model import Result
from nativelike.model.results import Certainty
from nativelike.stream.records import Comment, Scored
from nativelike.stream.store.communities import CommunitySettings
from nativelike.stream.store.optouts import OptOuts
from nativelike.workers.bot.manners import History, Rules, choose
from tests.support.bots import STRICT, flags_in


def score_as(store, sensitive, *comments):
    store.queue.submit(comments)
    consumer = store.queue.consumer(60)
    jobs = consumer.take(99).jobs
    consumer.finish([(job, Result(flags_in(job.comment.text), sensitive=sensitive)) for job in jobs], "test")


def test_a_sensitive_comment_gets_no_post(site, bot):
    score_as(bot.store, True, site.write("I was gobsmacked."))
    bot.hear()
    assert (site.created, bot.log) == ([], [])


def test_an_unflagged_sensitive_message_nearby_stops_a_post_that_is_waiting(site, bot):
    above = site.write("It has come back, they say.")
    bot.read(site.write("I was gobsmacked.", **{"parent": above} if site.platform == "reddit" else {}))
    score_as(bot.store, True, above)
    bot.hear()
    assert (site.created, [post.note for post in bot.log]) == ([], ["the bot keeps quiet here"])
    assert bot.posts_about("I am knackered.")


def test_the_api_shows_a_sensitive_comment_as_it_does_one_whose_writer_opted_out(serve, real_store):
    api = serve(real_store)
    OptOuts(real_store.connection).set("file", "shy", True)
    score_as(real_store, True, Comment("1", "gobsmacked", "a"), Comment("0", "Plain.", "c"))
    score_as(real_store, False, Comment("1", "gobsmacked", "b", author="shy"))
    score_as(real_store, False, Comment("1", "gobsmacked", "c", parent="t1_0"), Comment("1", "gobsmacked", "d"))
    held = [api.get("/v1/replay", params={"community": name}).json()["held"] for name in "abcd"]
    assert held == [{"tact": 1}] * 3 + [{}]
    shown = [api.get(f"/v1/{path}").text for path in ("flags", "flags.csv", "comments/0")]
    shown += [json.dumps(result.to_dict(text=True)) + repr(result) for result in real_store.results]
    assert "sensitive" not in "".join(shown)


@pytest.mark.parametrize("threshold", [None, STRICT, 0.1])
def test_only_sure_flags_are_posted_unasked_whatever_the_threshold(threshold):
    rules, (flag,) = Rules.of(CommunitySettings("a", threshold=threshold), STRICT), flags_in("gobsmacked")
    results = {c: Scored(Comment("1", "gobsmacked"), (replace(flag, certainty=c),), 0, "test") for c in Certainty}
    assert [certainty for certainty, result in results.items() if choose(result, rules, History()).flags] == ["sure"]
