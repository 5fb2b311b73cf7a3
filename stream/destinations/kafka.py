"""Results of flagged comments, on a Kafka topic, keyed by the comment's id."""

import json
from typing import Any

from kafka import KafkaProducer
from kafka.errors import KafkaError

from nativelike.stream.destinations import UnavailableError, idempotency_key
from nativelike.stream.events import FlagEvent, Kind
from nativelike.stream.platforms import KafkaAccess
from nativelike.stream.platforms.kafka import client_options

_TIMEOUT_SECONDS = 10


class KafkaOutlet:
    name = "kafka"

    def __init__(self, access: KafkaAccess, topic: str) -> None:
        self._options = client_options(access, KafkaProducer, acks="all", max_block_ms=_TIMEOUT_SECONDS * 1000)
        self._topic = topic
        self._producer: Any = None

    def deliver(self, events: list[FlagEvent]) -> list[Exception | None]:
        try:
            self._producer = self._producer or KafkaProducer(**self._options)
            for future in [self._send(event) for event in events if _is_news(event)]:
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
        return self._producer.send(self._topic, value, event.id.encode(errors="replace"), headers)


def _is_news(event: FlagEvent) -> bool:
    return event.kind is Kind.DELETED or (event.kind is not Kind.SUMMONED and event.result is not None)
