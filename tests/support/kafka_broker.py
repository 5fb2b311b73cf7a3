"""A Kafka-protocol broker: the mock, or the real one that NATIVELIKE_TEST_KAFKA names as HOST:PORT."""

import json
import os
import uuid
from contextlib import closing

import pytest

from nativelike.workers.settings import Settings
from scripts.kafka_mock import OPTIONS, MockBroker


class Broker:
    def __init__(self, mock):
        self.mock = mock
        self.address = mock.address if mock else os.environ["NATIVELIKE_TEST_KAFKA"]
        self.options = OPTIONS if mock else {}
        self.group = f"group-{uuid.uuid4().hex}"

    @property
    def settings(self):
        """For Settings(...)."""
        return {"kafka_brokers": [self.address], "kafka_options": self.options, "kafka_group": self.group}

    @property
    def variables(self):
        """For the cli fixture."""
        return self.settings | {"kafka_brokers": self.address, "kafka_options": json.dumps(self.options)}

    def client(self, kind, *topics, **options):
        from nativelike.stream.platforms.kafka.client import client_options

        return kind(*topics, **client_options(Settings(**self.settings).kafka_access(), kind, **options))

    def topic(self, partitions=1):
        name = f"topic-{uuid.uuid4().hex}"
        if self.mock:
            self.mock.create_topic(name, partitions)
        else:
            from kafka import KafkaAdminClient

            with closing(KafkaAdminClient(bootstrap_servers=self.address)) as admin:
                admin.create_topics({name: {"num_partitions": partitions, "replication_factor": 1}})
        return name

    def send(self, topic, *records, **options):
        """A record is a value or a (key, value) pair; a value is bytes, None, or an object to send as JSON."""
        from kafka import KafkaProducer

        with closing(self.client(KafkaProducer, enable_idempotence=False, linger_ms=20, **options)) as producer:
            sent = []
            for record in records:
                key, value = record if isinstance(record, tuple) else (None, record)
                sent.append(producer.send(topic, json.dumps(value).encode() if isinstance(value, dict) else value, key))
            for future in sent:
                future.get(60)

    def read(self, topic):
        """Every record now in the topic."""
        from kafka import KafkaConsumer, TopicPartition

        with closing(self.client(KafkaConsumer, auto_offset_reset="earliest")) as consumer:
            consumer.assign(partitions := [TopicPartition(topic, n) for n in consumer.partitions_for_topic(topic)])
            ends, records = consumer.end_offsets(partitions), []
            while any(consumer.position(partition) < end for partition, end in ends.items()):
                records += [record for batch in consumer.poll(1000).values() for record in batch]
            return records


@pytest.fixture
def broker():
    if os.environ.get("NATIVELIKE_TEST_KAFKA"):
        yield Broker(None)
    else:
        with closing(MockBroker()) as mock:
            yield Broker(mock)
