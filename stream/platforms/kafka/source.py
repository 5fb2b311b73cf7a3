"""Comments from Kafka topics, as one member of a consumer group."""

import logging
import time
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, replace
from threading import Event
from typing import Any

from kafka import KafkaConsumer, OffsetAndMetadata, TopicPartition, errors

from nativelike.stream.parsing import Parser
from nativelike.stream.platforms.kafka.client import list_topics, open_consumer
from nativelike.stream.platforms.kafka.settings import KafkaAccess, KafkaSettings
from nativelike.stream.platforms.platform import MakeSource, UnreachableError
from nativelike.stream.platforms.source import Batch
from nativelike.stream.records import Comment, Unreadable, digest

POLL_MS = 1000
"""Much shorter polls make kafka-python rejoin its group over and over."""
PROBE_SECONDS = 10
_REBALANCED = (
    errors.CommitFailedError,
    errors.RebalanceInProgressError,
    errors.IllegalGenerationError,
    errors.UnknownMemberIdError,
)
log = logging.getLogger(__name__)


def prepare(settings: KafkaSettings) -> MakeSource:
    parser = Parser("kafka", settings.kafka_community, settings.kafka_markup, settings.kafka_fields)
    access = settings.kafka_access()
    return lambda *_: KafkaSource(access, settings.kafka_topics, settings.kafka_group, parser, settings.kafka_key_is_id)


@dataclass(frozen=True)
class KafkaSource:
    access: KafkaAccess
    topics: Sequence[str]
    group: str
    parser: Parser
    key_is_id: bool = False
    name: str = "kafka"

    def batches(self, stop: Event) -> Generator[Batch, None, None]:
        options = {"group_id": self.group, "auto_offset_reset": "earliest", "isolation_level": "read_committed"}
        # A killed member holds its partitions for this long; the library's default is 45 s.
        with open_consumer(self.access, session_timeout_ms=15_000, **options) as consumer:
            missing = sorted(set(self.topics) - list_topics(consumer))
            if len(missing) == len(set(self.topics)):
                raise UnreachableError(f"there is no topic {missing[0]}, or this user may not see it")
            if missing:
                log.warning("topics do not exist yet", extra={"topics": missing})
            consumer.subscribe(list(self.topics))
            member = _Member(consumer)
            while not stop.is_set():
                records = member.poll()
                items = [self.parse(record) for some in records.values() for record in some]
                yield Batch(items, member.gaps(records), member.keep_alive)
                member.commit(records)

    def parse(self, record: Any) -> Comment | Unreadable:
        """Whatever a record becomes is filed under its key, so that a tombstone finds it."""
        place = f"{record.topic}:{record.partition}:{record.offset}"
        key = record.key.decode(errors="backslashreplace") if record.key else None
        id_ = key if self.key_is_id else None
        item: Comment | Unreadable
        if record.value is not None:
            item = self._value(record, place, id_)
        elif key is None:
            item = Unreadable(place, "a tombstone needs a key")
        elif id_:
            item = Parser(self.parser.platform).from_object({"id": id_, "deleted": True}, place)
        else:
            item = Comment("", platform=self.parser.platform, deleted=True)
        # A record that deletes one comment by its id is no tombstone.
        if key is None or (record.value is not None and isinstance(item, Comment) and item.deleted):
            return item
        return replace(item, key=digest(f"{record.topic}:{record.key.hex()}"), offset=record.offset)

    def _value(self, record: Any, place: str, id_: str | None) -> Comment | Unreadable:
        try:
            raw = record.value.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raw = record.value.decode(errors="backslashreplace")
            return self.parser.unreadable(place, f"not UTF-8 JSON (byte {error.start})", raw, id_)
        item = self.parser.from_json(raw, place, id_ or place)
        if isinstance(item, Unreadable):
            return replace(item, id=item.id or id_)
        if item.deleted and item.id == place:
            return self.parser.unreadable(place, "a deletion needs an id; if keys are ids, set kafka_key_is_id", raw)
        return item if item.created or record.timestamp <= 0 else replace(item, created=record.timestamp / 1000)


class _Member:
    def __init__(self, consumer: KafkaConsumer) -> None:
        self._consumer = consumer
        self._expected: dict[TopicPartition, int] = {}
        self._polled = self._heard = time.monotonic()

    def poll(self) -> Mapping[TopicPartition, Sequence[Any]]:
        consumer = self._consumer
        consumer.resume(*consumer.paused())
        records = consumer.poll(POLL_MS)
        self._polled = time.monotonic()
        if not records and self._polled - self._heard < PROBE_SECONDS:
            return {}
        # A poll looks the same whether the topic is quiet or the broker is gone.
        if not records and (assigned := consumer.assignment()):
            consumer.end_offsets(list(assigned), timeout_ms=5000)
        elif not records:
            list_topics(consumer)
        self._heard = time.monotonic()
        return records

    def keep_alive(self) -> None:
        """A member that stops polling is evicted from its group."""
        consumer = self._consumer
        if time.monotonic() - self._polled > POLL_MS / 1000:
            consumer.pause(*consumer.assignment())
            # Partitions that arrive during the poll are not paused yet.
            for partition, records in self._quiet_poll().items():
                consumer.seek(partition, records[0].offset)
            self._polled = time.monotonic()

    def _quiet_poll(self) -> Mapping[TopicPartition, Sequence[Any]]:
        """The batch in hand is still worth storing, and a lasting error comes again at its commit."""
        try:
            return self._consumer.poll(POLL_MS)
        except errors.KafkaError:
            return {}

    def gaps(self, records: Mapping[TopicPartition, Sequence[Any]]) -> int:
        """Partitions whose retention dropped unread records. Compaction and transactions skip offsets harmlessly."""
        gaps = 0
        for partition, (first, *_) in records.items():
            if first.offset == self._expected.get(partition):
                continue
            committed = self._consumer.committed(partition, timeout_ms=10_000)
            jumped = committed is not None and committed < first.offset
            if jumped and self._consumer.beginning_offsets([partition])[partition] > committed:
                log.warning("Kafka dropped records before they were read", extra={"partition": str(partition)})
                gaps += 1
        return gaps

    def commit(self, records: Mapping[TopicPartition, Sequence[Any]]) -> None:
        ends = {partition: some[-1].offset + 1 for partition, some in records.items()}
        self._expected |= ends
        ours = self._consumer.assignment()
        offsets = {partition: OffsetAndMetadata(end, "", -1) for partition, end in ends.items() if partition in ours}
        try:
            if offsets:
                self._consumer.commit(offsets, timeout_ms=10_000)
        except _REBALANCED:
            log.info("the group changed before a commit; its batch will be read again")
