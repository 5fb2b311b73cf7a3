"""A whole pipeline of real processes: Kafka, an ingest worker, Redis and two scoring workers."""

import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psutil
from kafka import KafkaProducer

from nativelike.model import NativelikeError
from nativelike.stream.platforms.kafka.client import client_options
from nativelike.stream.platforms.kafka.settings import KafkaAccess
from nativelike.stream.store import Store
from nativelike.stream.store.connection import OUTAGES
from scripts.kafka_mock import OPTIONS, MockBroker

WORKERS = {"ingest": ("ingest", "kafka"), "score-1": ("score",), "score-2": ("score",)}
PATIENCE_SECONDS = 300


class Rig:
    """Logs and Redis's files go in `folder`. `settings` are given to every worker."""

    def __init__(self, folder: Path, brokers: str | None, settings: dict[str, Any]) -> None:
        folder.mkdir()
        self._folder, self._topic = folder, f"nativelike-faults-{uuid.uuid4().hex}"
        self._mock = None if brokers else MockBroker()
        if self._mock:
            self._mock.create_topic(self._topic, 4)
        self._access = KafkaAccess((self._mock.address if self._mock else str(brokers),), {} if brokers else OPTIONS)
        self._ports = {name: _free_port() for name in ("redis", *WORKERS)}
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        url = f"redis://127.0.0.1:{self._ports['redis']}/0"
        self._settings = settings | {"redis_url": url, "kafka_topics": self._topic, "kafka_group": self._topic}
        self._settings |= {"kafka_brokers": self._access.brokers[0], "kafka_options": json.dumps(self._access.options)}
        self.store, self.sent = Store(url), 0

    def __enter__(self) -> Self:
        options = client_options(self._access, KafkaProducer, enable_idempotence=False, linger_ms=20, acks="all")
        self._producer = KafkaProducer(**options)
        self._producer.partitions_for(self._topic)
        for name in self._ports:
            self._start(name)
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes.values():
            process.kill()
            process.wait()
        self._producer.close()
        if self._mock:
            self._mock.close()

    def send(self, records: Sequence[dict[str, Any]]) -> None:
        futures = [self._producer.send(self._topic, json.dumps(r).encode(), r["id"].encode()) for r in records]
        for future in futures:
            future.get(60)
        self.sent += len(records)

    def scored(self) -> int:
        """Those that were received, less those still queued."""
        key, pipeline = self.store.connection.key, self.store.connection.redis.pipeline()
        received, queued = pipeline.xlen(key("received")).xlen(key("jobs")).execute()
        return int(received - queued)

    def wait_until_scored(self, count: int) -> None:
        self._wait(lambda: self.scored() >= count, f"{count:,} results")

    def wait_until_ready(self, name: str) -> None:
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self._wait(lambda: opener.open(f"http://127.0.0.1:{self._ports[name]}/readyz", timeout=30).read(), name)

    def kill(self, name: str) -> int:
        """kill -9, and start it again. Returns how many comments it had taken and not finished, if it scores."""
        process = self._processes[name]
        process.kill()
        process.wait()
        held = self._held_by(process) if name.startswith("score") else 0
        self._start(name)
        return held

    def wait_until_busy(self, name: str) -> None:
        """Until this scoring worker has a batch in hand, or there is none left for it to take."""
        self._wait(lambda: self._held_by(self._processes[name]) or self.scored() >= self.sent, name)

    def _held_by(self, process: subprocess.Popen[bytes]) -> int:
        members = self.store.connection.redis.xinfo_consumers(self.store.connection.key("jobs"), "score")
        return sum(member["pending"] for member in members if f"-{process.pid}-" in member["name"])

    def memory(self) -> dict[str, float]:
        """Each worker's resident megabytes."""
        return {name: psutil.Process(self._processes[name].pid).memory_info().rss / 1e6 for name in WORKERS}

    def export(self) -> list[dict[str, Any]]:
        done = subprocess.run(**self._command("export"), stdout=subprocess.PIPE, check=True)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def _wait(self, condition: Callable[[], object], what: str) -> None:
        """Fails after PATIENCE_SECONDS with no new result, or if any process ends by itself."""
        deadline, progress = time.monotonic() + PATIENCE_SECONDS, 0
        while time.monotonic() < deadline:
            with suppress(OSError, *OUTAGES):
                if condition():
                    return
                if (scored := self.scored()) > progress:
                    deadline, progress = time.monotonic() + PATIENCE_SECONDS, scored
            for name, process in self._processes.items():
                if process.poll() is not None:
                    last = (self._folder / f"{name}.log").read_text().strip().rpartition("\n")[2]
                    raise NativelikeError(f"{name} ended by itself: {last}")
            time.sleep(0.05)
        raise NativelikeError(f"gave up waiting for {what}, at {progress:,} results")

    def _start(self, name: str) -> None:
        if name == "redis":
            arguments = ["redis-server", "--bind", "127.0.0.1", "--port", str(self._ports[name]), "--save", ""]
            how = {"args": [*arguments, "--appendonly", "yes", "--appendfsync", "always"], "cwd": self._folder}
        else:
            how = self._command(*WORKERS[name], "--metrics-port", str(self._ports[name]))
        with (self._folder / f"{name}.log").open("ab") as log:
            self._processes[name] = subprocess.Popen(**how, stdout=log, stderr=log)  # type: ignore[call-overload]
        if name == "redis":
            self._wait(self.store.connection.redis.ping, name)

    def _command(self, *arguments: str) -> dict[str, Any]:
        # The user's own settings must not send these workers to a real Redis or broker.
        env = {name: value for name, value in os.environ.items() if not name.startswith("NATIVELIKE_")}
        env |= {f"NATIVELIKE_{name.upper()}": str(value) for name, value in self._settings.items() if value}
        return {"args": [sys.executable, "-m", "nativelike.workers.cli", *arguments], "env": env, "cwd": self._folder}


def _free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]
