import random
from dataclasses import replace

import pytest

from nativelike.model import NativelikeError, Result
from nativelike.stream.records import Comment, Unreadable
from tests.support.services import wait_for
from tests.support.stores import everything_in, finish, flag_in, settle

FLAGGED = Comment("a", "Zebras left me gobsmacked", community="zoo", thread="t1", author="writer-1")


def outcomes(store, *comments, **options):
    return [receipt.outcome for receipt in store.queue.submit(comments, **options)]


def test_a_comment_delivered_and_finished_twice_has_one_result_and_one_event(store):
    assert outcomes(store, FLAGGED, FLAGGED) == ["queued", "duplicate"]
    consumer = store.queue.consumer(60)
    jobs = consumer.take(10).jobs
    assert finish(consumer, jobs) + finish(consumer, jobs) == ["stored", "superseded"]
    assert [(r.comment, r.flags) for r in store.results] == [(FLAGGED, (flag_in(FLAGGED.text),))]
    assert len(store.events.after()) == 1
    assert store.queue.backlog() == 0


def test_an_unflagged_comment_keeps_neither_text_nor_author(store):
    settle(store, replace(FLAGGED, text="Zebras are striped"))
    assert store.results.get("a").flags == ()
    assert "Zebras" not in everything_in(store)
    assert "writer-1" not in everything_in(store)


@pytest.mark.parametrize("seed", range(6))
def test_the_latest_version_wins_in_any_order_of_arrival_and_scoring(store, seed):
    rng, consumer, held = random.Random(seed), store.queue.consumer(60), []
    history = [Comment(str(n), f"gobsmacked {v}", version=v) for n in range(4) for v in range(3)]
    history += [Comment("0", deleted=True), Comment("1", deleted=True, version=1.5)]
    for comment in rng.sample(history * 2, 2 * len(history)):
        store.queue.submit([comment])
        held += consumer.take(rng.randint(1, 2)).jobs
        if held and rng.random() < 0.5:
            finish(consumer, [held.pop(rng.randrange(len(held)))])
    finish(consumer, [*held, *consumer.take(100).jobs])
    assert {r.comment.id: r.comment.text for r in store.results} == dict.fromkeys("123", "gobsmacked 2")


def test_a_full_queue_refuses_at_once_but_still_deletes(new_store):
    store = new_store(queue_limit=1)
    assert outcomes(store, FLAGGED, Comment("b", "x"), Comment("a", deleted=True)) == ["queued", "full", "deleted"]


def test_a_repeated_id_can_keep_both_texts_and_a_deletion_purges_both(store):
    other = replace(FLAGGED, text="Zebras, gobsmacked again")
    assert outcomes(store, FLAGGED, other, other, keep_both=True) == ["queued", "renamed", "duplicate"]
    settle(store)
    assert [r.comment.text for r in store.results] == [FLAGGED.text, other.text]
    settle(store, Comment("a", deleted=True))
    assert "Zebras" not in everything_in(store)


@pytest.mark.parametrize("while_scoring", [False, True])
def test_a_deletion_purges_text_and_dead_letters(store, while_scoring):
    consumer = store.queue.consumer(60)
    store.queue.submit([FLAGGED])
    store.dead.add([Unreadable("f:1", "too long", "Zebras galore", "a")])
    (job,) = consumer.take(1).jobs
    steps = [
        lambda: consumer.finish([(job, Result((flag_in(FLAGGED.text),)))]),
        lambda: store.queue.submit([Comment("a", deleted=True)]),
    ]
    for step in reversed(steps) if while_scoring else steps:
        step()
    assert "Zebras" not in everything_in(store)
    assert (list(store.results), store.dead.count()) == ([], 0)
    assert outcomes(store, replace(FLAGGED, version=5)) == ["stale"]


def test_all_text_expires_and_a_comment_that_expires_in_the_queue_is_counted(new_store):
    store = new_store(retention_seconds=0.3)
    settle(store, FLAGGED)
    store.queue.submit([replace(FLAGGED, id="b")])
    store.dead.add([Unreadable("f:1", "broken", "{Zebras")])
    wait_for(lambda: "Zebras" not in everything_in(store))
    assert settle(store) == ["expired"]
    assert sum(minute.expired for minute in store.stats.minutes(3)) >= 1


def test_a_dead_workers_comments_are_taken_over_and_a_trimmed_entry_is_skipped(store):
    store.queue.submit([FLAGGED, Comment("b", "x")])
    _, trimmed = store.queue.consumer(60).take(2).jobs
    store.connection.redis.xdel(store.connection.key("jobs"), trimmed.entry)
    assert not store.queue.consumer(60).take(2).jobs
    heir = store.queue.consumer(0.05)
    work = wait_for(lambda: (work := heir.take(2)).jobs and work)
    assert (work.reclaimed, [job.comment for job in work.jobs]) == (True, [FLAGGED])


def test_results_are_listed_in_order_across_pages(redis_url):
    from nativelike.stream.store import Store

    store = Store(redis_url)
    settle(store, *(Comment(str(n), "x") for n in range(1200)))
    assert [result.comment.id for result in store.results] == [str(n) for n in range(1200)]


def test_dead_letters_are_replayed_or_stay_with_their_cause(store):
    from nativelike.stream.parsing import Parser

    store.dead.add([Parser().from_json(raw, "f:1") for raw in ('{"id": "m", "m1": "hi"}', '{"id": "n", oops')] * 2)
    assert store.dead.count() == 2
    for letter in store.dead:
        store.dead.replay(letter, Parser(fields={"text": "m1"}))
    assert [letter.raw for letter in store.dead] == ['{"id": "n", oops']
    assert settle(store) == ["stored"]


def test_an_unknown_format_is_refused(store):
    store.connection.check()
    store.connection.redis.set(store.connection.key("format"), "99")
    with pytest.raises(NativelikeError, match="format 99"):
        store.connection.check()
