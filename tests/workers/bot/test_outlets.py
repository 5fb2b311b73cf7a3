"""The webhook and the Kafka topic."""

import hashlib
import hmac
import json

import pytest

from nativelike.model import NativelikeError
from nativelike.stream.records import Comment
from nativelike.stream.store import Store
from nativelike.workers.bot import outlets
from nativelike.workers.bot.outlets import feeds
from nativelike.workers.settings import Settings
from tests.support.bots import score
from tests.support.services import wait_for

TEXT = "I was gobsmacked when they fobbed us off with a ballpark figure."


@pytest.fixture
def feed(start_roles):
    def start(store, **settings):
        (made,) = feeds(Settings(**settings))
        start_roles(store, made.role, **settings)
        return made

    return start


def test_each_flagged_comment_is_posted_signed_and_retried_under_one_key(store, receiver, feed):
    receiver.fail(500, times=2)
    score(store, Comment("plain", "Hello."), Comment("hard", TEXT, author="someone"))
    running = feed(store, webhook_url=receiver.hook, webhook_secret="key")
    wait_for(lambda: receiver.bodies and not running.is_behind)
    (body,), headers = receiver.bodies, receiver.calls[-1].headers
    assert json.loads(body) == store.results.get("hard").to_dict() and b"someone" not in body
    assert len(receiver.calls) == 3 and len({call.headers["Idempotency-Key"] for call in receiver.calls}) == 1
    signed = f"{headers['Nativelike-Timestamp']}.".encode() + body
    assert headers["Nativelike-Signature"] == f"sha256={hmac.new(b'key', signed, hashlib.sha256).hexdigest()}"


def test_comments_that_crash_the_receiver_hold_up_no_other_and_are_not_sent_once_deleted(store, receiver, feed):
    receiver.refused, receiver.status = set(map(str, range(12))), 500
    score(store, *(Comment(str(number), TEXT) for number in range(20)))
    running = feed(store, webhook_url=receiver.hook)
    wait_for(lambda: len(receiver.ids) == 8)
    score(store, Comment("0", deleted=True))
    receiver.refused = {"0"}
    wait_for(lambda: len(receiver.ids) == 19 and not running.is_behind)
    assert sorted(map(int, receiver.ids)) == list(range(1, 20)) and not store.dead.count()


def test_what_is_refused_for_good_is_set_aside_and_can_be_replayed(store, receiver, feed, monkeypatch):
    monkeypatch.setattr(outlets, "MOST_HELD", 8)
    receiver.refused = set(map(str, range(12)))
    score(store, *(Comment(str(number), TEXT) for number in range(13)))
    running = feed(store, webhook_url=receiver.hook, claim_after_seconds=0.5)
    wait_for(lambda: store.dead.count() == 12 and not running.is_behind)
    assert receiver.ids == ["12"] and {(d.place, d.cause) for d in store.dead} == {("outlet webhook", "HTTP 400")}
    score(store, Comment("0", deleted=True))
    receiver.refused = set()
    assert [store.dead.replay(letter) for letter in store.dead] == [None] * 11
    wait_for(lambda: {*receiver.ids} == set(map(str, range(1, 13))))
    assert len({call.headers["Idempotency-Key"] for call in receiver.calls}) == 13


def test_a_receiver_that_answers_a_byte_at_a_time_holds_up_nothing(redis_url, receiver, feed):
    store, ok = Store(redis_url), b"HTTP/1.1 200 OK\r\n"
    receiver.dripping = {"headers": ok + b"X-Slow: ", "body": ok + b"Content-Length: 1000000\r\n\r\n"}
    score(store, *(Comment(id_, TEXT) for id_ in ("headers", "body", *"abcdef")))
    running = feed(store, webhook_url=receiver.hook, webhook_timeout_seconds=2)
    wait_for(lambda: {*receiver.ids} == {*"abcdef"} and running.cause == "no answer within 2 s")
    del receiver.dripping["headers"]
    wait_for(lambda: "headers" in receiver.ids and not running.is_behind)


@pytest.mark.parametrize("events", [None, ["flagged", "cleared", "deleted"]])
def test_a_receiver_can_ask_to_be_told_what_to_forget(redis_url, receiver, feed, events):
    store = Store(redis_url)
    score(store, Comment("edited", TEXT), Comment("gone", TEXT), Comment("back", TEXT))
    score(store, Comment("edited", "Hello.", version=1), Comment("gone", deleted=True), Comment("back", "", version=1))
    score(store, Comment("edited", "Hello again.", version=2), Comment("back", TEXT, version=2))
    running = feed(store, webhook_url=receiver.hook, **{"webhook_events": events} if events else {})
    wait_for(lambda: running.caught_up)
    told = {(call.headers["Nativelike-Event"], call.data["id"], call.data.get("event")) for call in receiver.calls}
    forget = {("cleared", "edited", "cleared"), ("deleted", "gone", "deleted")} if events else set()
    assert told == {("flagged", "back", None), *forget}


def test_word_of_a_deletion_that_was_refused_can_be_replayed(redis_url, receiver, feed):
    store, receiver.refused = Store(redis_url), {"a"}
    score(store, Comment("a", TEXT))
    score(store, Comment("a", deleted=True))
    running = feed(store, webhook_url=receiver.hook, webhook_events=["deleted"], claim_after_seconds=0.5)
    (letter,) = wait_for(lambda: not running.is_behind and running.caught_up and list(store.dead))
    receiver.refused = set()
    assert store.dead.replay(letter) is None and wait_for(lambda: receiver.ids) == ["a"]


@pytest.mark.parametrize(("status", "said"), [(400, "refused 1 for good (HTTP 400)"), (500, "outlet (HTTP 500)")])
def test_run_ends_with_the_cause_if_a_result_is_never_accepted(cli, receiver, status, said):
    receiver.refused, receiver.status = {"a"}, status
    lines = "".join(json.dumps({"id": id_, "text": TEXT}) + "\n" for id_ in "ab")
    done = cli.run("run", "-", stdin=lines, webhook_url=receiver.hook, delivery_wait_seconds=30 if status < 500 else 2)
    assert (done.returncode, receiver.ids) == (1, ["b"]) and said in done.stderr.splitlines()[-1]


def test_what_a_dead_process_had_taken_is_delivered_by_another(store, receiver, feed):
    score(store, Comment("a", TEXT))
    assert store.events.subscribe("webhook", 60).take()
    feed(store, webhook_url=receiver.hook, claim_after_seconds=0.1)
    assert wait_for(lambda: receiver.ids) == ["a"]


@pytest.mark.parametrize("url", ["example.test/hook", "ftp://127.0.0.1/", "http://"])
def test_a_bad_url_is_refused_without_being_shown(url):
    with pytest.raises(NativelikeError, match=r"^NATIVELIKE_WEBHOOK_URL must look like https://HOST/PATH$"):
        feeds(Settings(webhook_url=url))


def test_kafka_gets_results_by_id_and_a_tombstone_for_a_deletion(redis_url, broker, feed):
    store, topic = Store(redis_url), broker.topic()
    score(store, Comment("a", TEXT), Comment("b", "Hello."))
    expected = store.results.get("a").to_dict()
    feed(store, kafka_flags_topic=topic, **broker.settings)
    wait_for(lambda: broker.read(topic))
    score(store, Comment("a", deleted=True))
    records = wait_for(lambda: (found := broker.read(topic))[1:] and found)
    assert [(r.key, r.value and json.loads(r.value)) for r in records] == [(b"a", expected), (b"a", None)]


def test_run_delivers_a_files_flags_before_it_exits(cli, receiver):
    receiver.fail(503)
    lines = "".join(json.dumps({"id": id_, "text": text}) + "\n" for id_, text in (("a", TEXT), ("b", "Hello.")))
    done = cli.run("run", "-", "--format", "jsonl", stdin=lines, webhook_url=receiver.hook)
    assert done.returncode == 0, done.stderr
    assert [json.loads(body) for body in receiver.bodies] == [json.loads(done.stdout.splitlines()[0])]


def test_the_bot_needs_no_credentials_for_the_webhook_or_its_log(cli, receiver, redis_url):
    score(Store(redis_url), Comment("a", TEXT))
    process = cli.start("bot", redis_url=redis_url, webhook_url=receiver.hook)
    assert wait_for(lambda: receiver.ids) == ["a"]
    wait_for(lambda: "gobsmacked: very" in cli.run("community", "log", "default", redis_url=redis_url).stdout)
    process.terminate()
    assert process.wait(60) == 0 and receiver.hook not in process.log.read_text()
