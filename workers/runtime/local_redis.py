"""A redis-server of our own in the data folder, which loses nothing in a crash and opens no network port."""

import logging
import os
import shutil
import subprocess
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread
from typing import Any, Self
from urllib.parse import quote

import redis

from nativelike.model import NativelikeError
from nativelike.stream.records import digest
from nativelike.workers.settings import Settings

DEFAULT_FOLDER = Path("nativelike-data")
REWRITE_SECONDS = 1800
_LONGEST_SOCKET_PATH = 100
_START_SECONDS = 300
_OPTIONS = {
    "port": "0",
    "unixsocketperm": "700",
    "appendonly": "yes",
    "appendfsync": "always",
    "save": "",
    "maxmemory-policy": "noeviction",
    "loglevel": "warning",
    "logfile": "redis.log",
}
log = logging.getLogger(__name__)


def socket_path(folder: Path) -> Path:
    path = folder.expanduser().resolve() / "redis.sock"
    if len(os.fsencode(path)) <= _LONGEST_SOCKET_PATH:
        return path
    return Path(tempfile.gettempdir(), f"nativelike-{os.getuid()}-{digest(str(path))}", "redis.sock")


def socket_url(folder: Path) -> str:
    return f"unix://{quote(str(socket_path(folder)))}"


def with_default_folder(settings: Settings, *, create: bool = False) -> Settings:
    """If they name no store: the default folder, provided that it is there, or is to be created and can be."""
    possible = DEFAULT_FOLDER.is_dir() or (create and shutil.which("redis-server") and os.access(".", os.W_OK))
    if settings.redis_url or settings.data_dir or not possible:
        return settings
    return settings.model_copy(update={"data_dir": DEFAULT_FOLDER.resolve()})


class LocalRedis:
    """Inside `with`, `settings` names a Redis that is kept running. Without `data_dir` it does nothing.

    One that is running already, for another command or from a run that was killed, is used and left running.
    Deleted and expired text stays in the append-only file until that is rewritten, so it is rewritten at the start,
    every REWRITE_SECONDS, and at the end.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings, self._folder = settings, settings.data_dir.expanduser() if settings.data_dir else Path()
        self._process: subprocess.Popen[bytes] | None = None
        self._stop, self._keeper = Event(), Thread(target=self._keep, name="redis", daemon=True)
        self._rewritten: float | None = None
        if settings.data_dir:
            if settings.redis_url not in (None, "", url := socket_url(self._folder)):
                raise NativelikeError("both data_dir and redis_url are set, to different places: keep one")
            self.settings = settings.model_copy(update={"redis_url": url, "redis_password": None})

    def __enter__(self) -> Self:
        if self.settings.data_dir:
            self._ensure()
            self._keeper.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self.settings.data_dir:
            return
        self._stop.set()
        self._keeper.join()
        bases = self._folder.glob("appendonlydir/*.base.*")
        # A quick command leaves it to the process that keeps this Redis, unless there seems to be none.
        if self._process or self._rewritten or any(time.time() - b.stat().st_mtime > REWRITE_SECONDS for b in bases):
            self._rewrite()
        if self._process:
            self._process.terminate()
            self._process.wait()

    def _keep(self) -> None:
        """Redis exits when its disk is full. The roles wait for it, and so this keeps on trying."""
        said = False
        while not self._stop.wait(1):
            try:
                self._ensure()
            except NativelikeError as error:
                if not said:
                    log.error("Redis is down; is its disk full?", extra={"cause": str(error)})
                said = True
                continue
            said = False
            if self._rewritten is None or time.monotonic() - self._rewritten > REWRITE_SECONDS:
                # After a failure, it is due again in a minute.
                self._rewritten = time.monotonic() - (0 if self._rewrite() else REWRITE_SECONDS - 60)

    def _rewrite(self) -> bool:
        def finished(client: Any) -> bool:
            while (info := client.info("persistence"))["aof_rewrite_in_progress"] or info["aof_rewrite_scheduled"]:
                time.sleep(0.02)
            return bool(info["aof_last_bgrewrite_status"] == "ok")

        try:
            with self._client() as client:
                # An expired key is written out like any other until something has looked at it.
                deque(client.scan_iter(count=5000), 0)
                finished(client)
                client.bgrewriteaof()
                done = finished(client)
        except redis.RedisError as error:
            done = "already in progress" in str(error)
        if not done:
            log.warning("Redis's file could not be rewritten, so it may still hold deleted text")
        return done

    def _client(self) -> Any:
        return redis.Redis.from_url(str(self.settings.redis_url), retry=None, protocol=2, socket_timeout=5)

    def _state(self) -> str:
        try:
            with self._client() as client:
                client.ping()
        except (redis.BusyLoadingError, redis.TimeoutError, redis.ResponseError):
            return "busy"
        except redis.ConnectionError:
            return "down"
        return "up"

    def _ensure(self) -> None:
        if self._state() == "up":
            return
        with _locked(self._folder):
            if self._process and self._process.poll() is not None:
                self._process = None
            if self._state() == "down" and self._process is None:
                self._process = _start(self._folder)
            deadline = time.monotonic() + _START_SECONDS
            while self._state() != "up" and not self._stop.wait(0.05):
                if time.monotonic() > deadline or (self._process and self._process.poll() is not None):
                    raise NativelikeError(f"redis-server did not start: see {self._folder / 'redis.log'}")


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Two servers on one folder would each overwrite the other's data."""
    import fcntl

    try:
        for private in (folder, socket_path(folder).parent):
            private.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (folder / "lock").open("w")
    except OSError as error:
        raise NativelikeError(f"{folder}: cannot be used as the data folder: {error.strerror}") from None
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _start(folder: Path) -> subprocess.Popen[bytes]:
    if not (program := shutil.which("redis-server")):
        raise NativelikeError("a data folder needs redis-server: `apt install redis-server`, or `brew install redis`")
    # A rewrite that was cut short leaves its copy of the data behind.
    for leftover in folder.glob("temp-*"):
        if leftover.suffix in (".aof", ".rdb"):
            leftover.unlink(missing_ok=True)
    options = _OPTIONS | {"dir": str(folder.resolve()), "unixsocket": str(socket_path(folder))}
    arguments = [part for name, value in options.items() for part in (f"--{name}", value)]
    # In its own session, Ctrl-C does not end it before the workers have finished with it.
    return subprocess.Popen([program, *arguments], stdin=subprocess.DEVNULL, start_new_session=True, umask=0o077)
