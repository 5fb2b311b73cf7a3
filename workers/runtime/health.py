"""/metrics, /healthz and /readyz."""

import json
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from nativelike.model import NativelikeError
from nativelike.stream.store import Store
from nativelike.stream.store.connection import OUTAGES
from nativelike.workers.runtime import metrics

DEFAULT_PORT = 9464
PATHS = ("/metrics", "/healthz", "/readyz")
log = logging.getLogger(__name__)


class Health:
    """Live: no role is stuck. Ready: Redis answers, and no role is starting or waiting out an outage."""

    def __init__(self, store: Store, stall_seconds: float) -> None:
        self._store, self._stall_seconds = store, stall_seconds
        self._waiting: dict[str, str] = {}
        self._beats: dict[str, float] = {}

    def ready(self, role: str) -> None:
        self._waiting.pop(role, None)

    def not_ready(self, role: str, why: str) -> None:
        self._waiting[role] = why

    def beat(self, role: str) -> None:
        """A role that has beaten once must keep on, or the process is reported stuck."""
        self._beats[role] = time.monotonic()

    def forget(self, role: str) -> None:
        self._beats.pop(role, None)
        self.ready(role)

    def respond(self, path: str) -> tuple[int, str, bytes]:
        """The status, content type and body for one of PATHS. May block on Redis."""
        if path == "/metrics":
            with suppress(*OUTAGES):
                metrics.BACKLOG.set(self._store.queue.backlog())
                metrics.DEAD_WAITING.set(self._store.dead.count())
            return 200, CONTENT_TYPE_PLAIN_0_0_4, generate_latest()
        if path == "/healthz":
            limit = time.monotonic() - self._stall_seconds
            faults = {role: "stuck" for role, beat in self._beats.copy().items() if beat < limit}
        else:
            faults = self._waiting.copy()
            try:
                self._store.connection.redis.ping()
            except OUTAGES:
                faults["redis"] = "unreachable"
        return 503 if faults else 200, "application/json", json.dumps({"ok": not faults, "faults": faults}).encode()


@contextmanager
def serve_health(health: Health, host: str, port: int | None) -> Iterator[None]:
    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            path = self.path.partition("?")[0]
            status, kind, body = health.respond(path) if path in PATHS else (404, "text/plain", b"not found\n")
            with suppress(ConnectionError):
                self.send_response(status)
                self.send_header("Content-Type", kind)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            """Probes would drown the log."""

    for candidate in (DEFAULT_PORT, 0) if port is None else (port,):
        try:
            server = ThreadingHTTPServer((host, candidate), Handler)
            break
        except OSError as error:
            cause = error.strerror
    else:
        raise NativelikeError(f"cannot serve metrics on {host}:{candidate}: {cause}")
    Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
    log.info("serving metrics and health checks", extra={"host": host, "port": server.server_port})
    try:
        yield
    finally:
        server.shutdown()
        server.server_close()
