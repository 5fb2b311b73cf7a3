import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from nativelike.model import Flag, NativelikeError, Result, Sentence, TextTooLongError
from nativelike.stream.records import Comment
from nativelike.stream.store import Store
from nativelike.stream.store.scans import ScanRequest, ScanTimeoutError
from tests.support.services import wait_for
from tests.support.stores import everything_in, flag_in, settle


def test_events_follow_a_comment_and_lose_their_text_as_it_changes(store):
    settle(store, Comment("a", "so gobsmacked", community="zoo", thread="t"), Comment("plain", "hello"))
    assert [event.result.comment.text for event in store.events.after()] == ["so gobsmacked"]
    settle(store, Comment("a", "so surprised", community="zoo", thread="t", version=1))
    settle(store, Comment("a", deleted=True), Comment("plain", deleted=True))
    seen = [(e.kind, e.id, e.community, e.thread, e.result) for e in store.events.after()]
    assert seen == [(kind, "a", "zoo", "t", None) for kind in ("flagged", "cleared", "deleted")]


def test_a_summons_is_announced_with_its_text_even_without_flags(store):
    settle(store, Comment("a", "!explain", summons=True))
    assert [(e.kind, e.result.comment.text) for e in store.events.after()] == [("summoned", "!explain")]


def test_paging_in_both_directions(store):
    assert store.events.before(store.events.latest()) == []
    settle(store, *(Comment(name, "gobsmacked") for name in "abc"))
    a, b, c = store.events.since(0)
    assert store.events.after(a.cursor) == [b, c]
    assert store.events.before(None, 2) + store.events.before(b.cursor) == [c, b, a]
    assert store.events.after(store.events.latest(), block=0.01) == []
    with pytest.raises(NativelikeError):
        store.events.after("$")


def test_each_group_gets_each_event_until_it_is_acknowledged(store):
    bot = store.events.subscribe("bot", 0.05)
    bot.forget_departed()
    settle(store, Comment("a", "gobsmacked"), Comment("b", "gobsmacked"))
    first, second = bot.take()
    bot.acknowledge([first])
    assert wait_for(bot.take) == [second]
    assert store.events.subscribe("webhook", 60).take() == [first, second]


def test_counts_for_charts(store):
    settle(store, Comment("a", "gobsmacked", community="x"), Comment("b", "hi", community="x"), Comment("c", "hi"))
    for community, comments in ((None, 3), ("x", 2)):
        minutes = store.stats.minutes(3, community)
        assert (sum(m.comments for m in minutes), sum(m.flags for m in minutes)) == (comments, 1)
    assert max(m.backlog for m in minutes) == 3
    assert store.stats.top_expressions() == [("gobsmacked", 1)]


def test_a_scan_is_answered_and_leaves_nothing_behind(store):
    request, consumer = ScanRequest("Zebras, gobsmacked", explain=True), store.queue.consumer(60)
    result = Result((flag_in(request.text),), (Sentence(0, 18, "native", {"native": 1.0}),))
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(store.scans.scan, request, 60)
        (ticket,) = wait_for(lambda: consumer.take(5, block=0.1).scans)
        assert store.scans.take([ticket]) == {ticket: request}
        store.scans.answer({ticket: result})
        assert answer.result() == result
    assert "gobsmacked" not in everything_in(store)


def test_a_scan_fails_clearly_if_too_long_or_unanswered(store):
    with pytest.raises(TextTooLongError):
        store.scans.scan(ScanRequest("x" * 50_001))
    with pytest.raises(ScanTimeoutError):
        store.scans.scan(ScanRequest("hello"), timeout=0.05)


def test_an_edit_is_not_counted_again_and_the_last_hour_has_its_own_top(store):
    settle(store, Comment("a", "gobsmacked", "x"))
    settle(store, Comment("a", "still gobsmacked", "x", version=1))
    assert sum(m.comments + m.flagged + m.flags for m in store.stats.minutes(3)) == 3
    assert (store.stats.top_of_the_hour("x"), store.stats.top_of_the_hour("y")) == ([("gobsmacked", 1)], [])
    client = store.connection.redis
    for key in client.keys("*:lately:*"):
        client.rename(key, f"nativelike:lately:{int(key.rpartition(':')[2]) - 60}")
    assert (store.stats.top_of_the_hour(), store.stats.top_expressions(days=2)) == ([], [("gobsmacked", 1)])


def test_an_idle_minute_shows_the_backlog_that_waited_through_it(store):
    store.queue.submit([Comment("a", "One."), Comment("b", "Two.")])
    client = store.connection.redis
    (key,) = client.keys("*:minute:*")
    client.rename(key, f"nativelike:minute:{(then := int(key.rpartition(':')[2]) - 3)}")
    for _ in range(2):
        backlogs = {minute.start // 60 - then: minute.backlog for minute in store.stats.minutes(9)}
        assert [backlogs[n] for n in range(-1, 3)] == [0, 2, 2, 2]
        settle(store)


@pytest.mark.parametrize("seed", range(2))
def test_the_search_finds_what_a_walk_would_across_blocks(redis_url, seed):
    store, rng = Store(redis_url), random.Random(seed)
    names, words = ["1", "90", *"abcde"], [f"{stem} " + "o" * 300 for stem in ("fob", "faff", "90", "brill")]
    comments = [Comment(str(n), rng.choice(words), rng.choice(names)) for n in range(600)]
    store.queue.submit(comments)
    consumer = store.queue.consumer(60)
    flags = (
        (job, Flag(0, 9, job.comment.text, None, None, round(rng.random(), 2), 1)) for job in consumer.take(600).jobs
    )
    consumer.finish([(job, Result((flag,))) for job, flag in flags])
    store.queue.submit([replace(comment, deleted=True) for comment in rng.sample(comments, 99)])
    assert store.connection.redis.llen("nativelike:listing") > 2
    walk = [(e.id, e.community, e.result.flags[0]) for e in store.events.before(None, 999) if e.result]
    for _ in range(12):
        some, word = rng.choice([None, rng.sample(names, rng.randint(1, 6))]), rng.choice(["", "F", "faff", "90 "])
        least, size, found, cursor = rng.choice([0, 0.57]), rng.randint(20, 200), [], ""
        while cursor is not None:
            events, cursor = store.events.flagged(cursor, size, some, word, least)
            found += [event.id for event in events]
        passed = [id_ for id_, c, f in walk if c in (some or names) and word.lower() in f.text and f.score >= least]
        assert len(found) == len(set(found)) and [id_ for id_ in found if id_ in passed] == passed
