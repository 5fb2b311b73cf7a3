"""Results of flagged comments, on a Kafka topic, keyed by the comment's id."""

import json
from typing import Any

from kafka import KafkaProducer
from kafka.errors import KafkaError

from nativelike.model import NativelikeError
from nativelike.stream.platforms.destination import UnavailableError, idempotency_key
from nativelike.stream.platforms.kafka.client import client_options
from nativelike.stream.platforms.kafka.settings import KafkaSettings
from nativelike.stream.store.events import FlagEvent, Kind

_TIMEOUT_SECONDS = 10


class KafkaOutlet:
    name, batch = "kafka", 200

    def __init__(self, settings: KafkaSettings) -> None:
        if settings.kafka_flags_topic in settings.kafka_topics:
            raise NativelikeError("kafka_flags_topic is also in kafka_topics, so flags would be read back as comments")
        access, self._topic = settings.kafka_access(), settings.kafka_flags_topic
        self._options = client_options(access, KafkaProducer, acks="all", max_block_ms=_TIMEOUT_SECONDS * 1000)
        self._producer: Any = None

    def wants(self, event: FlagEvent) -> bool:
        return event.kind in (Kind.FLAGGED, Kind.CLEARED, Kind.DELETED)

    def deliver(self, events: list[FlagEvent]) -> list[Exception | None]:
        try:
            self._producer = self._producer or KafkaProducer(**self._options)
            for future in [self._send(event) for event in events]:
                future.get(_TIMEOUT_SECONDS)
        except (KafkaError, OSError) as error:
            # What the producer still holds could otherwise arrive after its comment was deleted.
            self.close()
            return [UnavailableError(type(error).__name__)] * len(events)
        return [None] * len(events)

    def close(self) -> None:
        if self._producer:
            self._producer.close(timeout=1)
        self._producer = None

    def _send(self, event: FlagEvent) -> Any:
        """A comment that has been deleted, or has lost its flags, gets a tombstone."""
        flagged = event.kind is Kind.FLAGGED and event.result
        value = json.dumps(flagged.to_dict()).encode() if flagged else None
        headers = [("Idempotency-Key", idempotency_key(event).encode())]
        # Under one key, compaction would let one community's comment replace another's.
        key = f"{event.community}/{event.id}" if event.shares_id else event.id
        return self._producer.send(self._topic, value, key.encode(errors="replace"), headers)
