"""A Kafka-protocol broker on loopback: librdkafka's mock cluster, from the confluent-kafka wheel.

It keeps about 5 MB a partition, in memory, and silently drops older records.
"""

import ctypes
from importlib.metadata import files

OPTIONS = {"api_version": [2, 3], "session_timeout_ms": 3000, "heartbeat_interval_ms": 300}
"""For kafka_options. Version negotiation with the mock fails, and it makes every rebalance last a session timeout."""


class MockBroker:
    def __init__(self) -> None:
        wheel = files("confluent-kafka") or ()
        library = next(file for file in wheel if file.name.startswith("librdkafka") and file.suffix != ".lib")
        self._rd = rd = ctypes.CDLL(str(library.locate()))
        for name in ("rd_kafka_conf_new", "rd_kafka_new", "rd_kafka_mock_cluster_new"):
            getattr(rd, name).restype = ctypes.c_void_p
        rd.rd_kafka_mock_cluster_bootstraps.restype = ctypes.c_char_p
        error, size = ctypes.create_string_buffer(512), ctypes.c_size_t(512)
        settings = ctypes.c_void_p(rd.rd_kafka_conf_new())
        rd.rd_kafka_conf_set(settings, b"log_level", b"0", error, size)
        self._client = ctypes.c_void_p(rd.rd_kafka_new(0, settings, error, size))
        self._cluster = ctypes.c_void_p(rd.rd_kafka_mock_cluster_new(self._client, 1))
        rd.rd_kafka_mock_group_initial_rebalance_delay_ms(self._cluster, 100)
        self.address: str = rd.rd_kafka_mock_cluster_bootstraps(self._cluster).decode()
        if not self.address.startswith("127.0.0.1:"):
            raise RuntimeError(f"the mock broker is not on loopback: {self.address}")

    def create_topic(self, name: str, partitions: int) -> None:
        self._rd.rd_kafka_mock_topic_create(self._cluster, name.encode(), partitions, 1)

    def set_down(self) -> None:
        self._rd.rd_kafka_mock_broker_set_down(self._cluster, 1)

    def set_up(self) -> None:
        self._rd.rd_kafka_mock_broker_set_up(self._cluster, 1)

    def close(self) -> None:
        self._rd.rd_kafka_mock_cluster_destroy(self._cluster)
        self._rd.rd_kafka_destroy(self._client)
