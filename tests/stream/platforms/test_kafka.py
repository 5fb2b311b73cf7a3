import threading
import time

import pytest
from kafka import KafkaConsumer, TopicPartition
from kafka.coordinator.assignors.range import RangePartitionAssignor

from nativelike.stream.platforms.kafka import client as platform
from nativelike.stream.platforms.kafka import source as kafka
from nativelike.stream.platforms.platform import UnreachableError
from nativelike.stream.store import Store
from nativelike.workers.settings import Settings
from tests.support.ingesting import arrival, deletion, gaps, is_ready, running, stored
from tests.support.services import free_port, wait_for
from tests.support.stores import everything_in, settle


@pytest.fixture
def store(redis_url):
    return Store(redis_url)


@pytest.fixture
def reading(store, broker):
    def start(topic, into=store, options=None, **more):
        settings = broker.settings | {"kafka_topics": [topic], "kafka_options": broker.options | (options or {})}
        return running(into, "kafka", **settings | more)

    return start


@pytest.fixture
def mock(broker):
    return broker.mock or pytest.skip("only the mock broker can be made to fail")


def committed(broker, topic):
    with broker.client(KafkaConsumer, group_id=broker.group, enable_auto_commit=False) as consumer:
        return consumer.committed(TopicPartition(topic, 0))


def comments(count, start=0):
    return [{"id": f"c{n}", "text": "hello"} for n in range(start, start + count)]


def test_batches_in_every_codec_are_read(store, broker, reading):
    topic, codecs = broker.topic(), ("gzip", "snappy", "lz4", "zstd")
    for codec in codecs:
        broker.send(topic, {"id": codec, "text": f"{codec} " * 500}, compression_type=codec)
    with reading(topic):
        assert [arrival(store, codec).text for codec in codecs] == [f"{codec} " * 500 for codec in codecs]


def test_an_undecodable_record_is_a_dead_letter_and_a_tombstone_is_a_deletion(store, broker, reading):
    topic = broker.topic()
    gone = [(b"a", {"text": "zebras"}), (b"b", b"zebras {"), (b"a", None), (b"b", None), (b"a", {"text": "zebras"})]
    broker.send(topic, b"\x00\xff\xfe", b"[1", (None, b"{}"), *gone[:2], *comments(1))
    with reading(topic, kafka_key_is_id=True):
        arrival(store, "c0")
        broker.send(topic, *gone[2:], *comments(1, 1))
        arrival(store, "c1")
        deletion(store, "a")
    causes = {letter.place.removeprefix(topic): letter.cause.split(" (")[0] for letter in store.dead}
    assert causes == {":0:0": "not UTF-8 JSON", ":0:1": "not valid JSON", ":0:2": 'no "text" or "body" field'}
    assert "zebras" not in everything_in(store)


def test_fields_are_mapped_and_a_key_need_not_be_an_id(store, broker, reading):
    topic = broker.topic()
    broker.send(topic, *[(b"same", {"payload": {"message": text}}) for text in ("one", "two")])
    with reading(topic, kafka_fields={"text": "payload.message"}, kafka_community="forum"):
        found = [arrival(store, f"{topic}:0:{offset}") for offset in range(2)]
    assert [(c.text, c.community, c.platform) for c in found] == [("one", "forum", "kafka"), ("two", "forum", "kafka")]


def test_records_that_share_a_key_all_stay_until_a_tombstone_takes_all_that_came_before_it(store, broker, reading):
    topic = broker.topic()
    odd = [{"id": "own", "text": "zebras", "community": "forum"}, b'{"id": "x", "zebras', {"id": "c9", "deleted": True}]
    broker.send(topic, *[(b"general", value) for value in [{"text": "zebras"}] * 100 + odd], (b"other", {"text": "a"}))
    with reading(topic):
        arrival(store, f"{topic}:0:103")
        assert store.queue.backlog() == 102 and store.dead.count() == 1
        broker.send(topic, (b"general", None), (b"general", {"text": "later"}))
        arrival(store, f"{topic}:0:105")
    settle(store)
    assert "zebras" not in everything_in(store)
    assert {result.comment.id for result in store.results} == {f"{topic}:0:103", f"{topic}:0:105"}


def test_a_deletion_with_no_id_is_reported_and_not_taken_for_a_tombstone(store, broker, reading):
    topic = broker.topic()
    broker.send(topic, (b"k", {"text": "kept"}), (b"k", {"deleted": True}), *comments(1))
    with reading(topic):
        arrival(store, "c0")
    assert stored(store, f"{topic}:0:0").text == "kept" and "kafka_key_is_id" in next(iter(store.dead)).cause


def test_records_may_be_html_or_plain_and_a_removal_is_not_final(store, broker, reading):
    topic, html = broker.topic(), "<p>A pipe&nbsp;dream</p>"
    versions = [{"id": "a", "text": text} for text in (html, "[removed]", html)]
    broker.send(topic, *versions, {"id": "b", "text": "    A pipe dream", "markup": "plain"})
    with reading(topic, kafka_markup="html"):
        assert arrival(store, "b").markup == "plain"
    assert (stored(store, "a").markup, stored(store, "a").text) == ("html", html)


def test_slow_work_keeps_the_group_and_commits_only_what_redis_has(redis_url, broker, reading, caplog):
    topic, store = broker.topic(), Store(redis_url, queue_limit=5)
    broker.send(topic, *comments(8))
    with reading(topic, store, {"max_poll_interval_ms": 4000, "session_timeout_ms": 3000 if broker.mock else 6000}):
        wait_for(lambda: store.queue.backlog() == 5)
        # The fault that this pins needs a wait longer than max_poll_interval_ms.
        time.sleep(6)
        assert committed(broker, topic) is None
        settle(store)
        wait_for(lambda: committed(broker, topic) == 8)
    settle(store)
    assert len(list(store.results)) == 8
    assert not [record for record in caplog.records if "poll" in record.getMessage().lower()]


class UnhurriedAssignor(RangePartitionAssignor):
    """The mock broker fails a follower whose SyncGroup request comes after the leader's."""

    def assign(self, *args):
        time.sleep(0.3)
        return super().assign(*args)


def test_members_that_join_and_leave_lose_nothing(store, broker, reading):
    topic, options = broker.topic(4), {"partition_assignment_strategy": [UnhurriedAssignor]}
    with reading(topic, options=options):
        broker.send(topic, *comments(100))
        with reading(topic, options=options):
            broker.send(topic, *comments(100, 100))
            wait_for(lambda: store.queue.backlog() == 200)
        broker.send(topic, *comments(100, 200))
        wait_for(lambda: store.queue.backlog() == 300)
    assert all(stored(store, f"c{n}") for n in range(300))


def test_an_outage_of_the_broker_is_waited_out_and_reported(store, broker, mock, reading, monkeypatch):
    monkeypatch.setattr(kafka, "PROBE_SECONDS", 0)
    topic = broker.topic()
    with reading(topic, options={"bootstrap_timeout_ms": 1000}) as runtime:
        mock.set_down()
        wait_for(lambda: not is_ready(runtime))
        mock.set_up()
        broker.send(topic, *comments(1))
        assert arrival(store, "c0").text == "hello"


def test_records_dropped_by_retention_are_counted_as_a_gap(store, broker, mock, reading):
    topic, before = broker.topic(), gaps("kafka")
    broker.send(topic, *comments(1))
    with reading(topic):
        wait_for(lambda: committed(broker, topic) == 1)
    broker.send(topic, *[{"text": "hello", "padding": "x" * 500_000}] * 14, *comments(1, 1))
    with reading(topic):
        arrival(store, "c1")
    assert gaps("kafka") == before + 1


@pytest.mark.parametrize("options", [{}, {"api_version": [2, 3]}])
def test_failed_attempts_to_connect_leave_no_threads_behind(options):
    settings = Settings(
        kafka_brokers=[f"127.0.0.1:{free_port()}"], kafka_options=options | {"bootstrap_timeout_ms": 100}
    )
    before = set(threading.enumerate())
    with pytest.raises(UnreachableError, match="kafka_brokers"):
        platform.check(settings)
    wait_for(lambda: set(threading.enumerate()) <= before, timeout=20)
