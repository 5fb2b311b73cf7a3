from concurrent.futures import ThreadPoolExecutor

import pytest

from nativelike.model import NativelikeError, Result, Sentence, TextTooLongError
from nativelike.stream.records import Comment
from nativelike.stream.scans import ScanRequest, ScanTimeoutError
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
