"""A redis-server of our own in the data folder, which loses nothing in a crash and opens no network port."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self
from urllib.parse import quote

import redis

from nativelike.model import NativelikeError
from nativelike.stream.records import digest
from nativelike.stream.store import Store
from nativelike.workers.runtime import Role, Runtime, open_store
from nativelike.workers.settings import Settings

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
_REWRITE_SECONDS = 3600


def socket_path(folder: Path) -> Path:
    path = folder.expanduser().resolve() / "redis.sock"
    if len(os.fsencode(path)) <= _LONGEST_SOCKET_PATH:
        return path
    return Path(tempfile.gettempdir(), f"nativelike-{os.getuid()}-{digest(str(path))}", "redis.sock")


def socket_url(folder: Path) -> str:
    return f"unix://{quote(str(socket_path(folder)))}"


class LocalRedis:
    """Inside `with`, `settings` names a running Redis. Without `data_dir` it does nothing.

    One that is running already, for another command or from a run that was killed, is used and left running.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings, self._folder = settings, settings.data_dir and settings.data_dir.expanduser()
        self._process: subprocess.Popen[bytes] | None = None
        if self._folder:
            if settings.redis_url not in (None, "", url := socket_url(self._folder)):
                raise NativelikeError("both data_dir and redis_url are set, to different places: keep one")
            self.settings = settings.model_copy(update={"redis_url": url, "redis_password": None})

    def __enter__(self) -> Self:
        if self._folder:
            self._ensure(self._folder)
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            self._process.terminate()
            self._process.wait()

    @property
    def roles(self) -> list[Role]:
        return [Role("redis", self._supervise)] if self._folder else []

    def _supervise(self, runtime: Runtime) -> None:
        runtime.health.ready("redis")
        rewritten = time.monotonic()
        while self._folder and not runtime.stop.wait(1):
            self._ensure(self._folder)
            if time.monotonic() - rewritten > _REWRITE_SECONDS:
                # Deleted and expired text stays in the append-only file until it is rewritten.
                self._command("BGREWRITEAOF")
                rewritten = time.monotonic()

    def _command(self, name: str) -> str:
        try:
            with redis.Redis.from_url(str(self.settings.redis_url), retry=None, protocol=2, socket_timeout=5) as client:
                client.execute_command(name)
        except (redis.BusyLoadingError, redis.TimeoutError, redis.ResponseError):
            return "busy"
        except redis.ConnectionError:
            return "down"
        return "up"

    def _ensure(self, folder: Path) -> None:
        if self._command("PING") == "up":
            return
        with _locked(folder):
            if self._command("PING") == "down" and (self._process is None or self._process.poll() is not None):
                self._process = _start(folder)
            deadline = time.monotonic() + _START_SECONDS
            while self._command("PING") != "up":
                if time.monotonic() > deadline or (self._process and self._process.poll() is not None):
                    raise NativelikeError(f"redis-server did not start: see {folder / 'redis.log'}")
                time.sleep(0.05)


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
    options = _OPTIONS | {"dir": str(folder.resolve()), "unixsocket": str(socket_path(folder))}
    arguments = [part for name, value in options.items() for part in (f"--{name}", value)]
    # In its own session, Ctrl-C does not end it before the workers have finished with it.
    return subprocess.Popen([program, *arguments], stdin=subprocess.DEVNULL, start_new_session=True, umask=0o077)


@contextmanager
def lasting_store(settings: Settings) -> Iterator[Store]:
    """For a command that reads or changes what the bot keeps, whether or not the bot is running."""
    if not settings.redis_url and not settings.data_dir:
        raise NativelikeError(
            "the in-memory store keeps nothing between commands: run `nativelike setup`, or give --data-dir or"
            " --redis-url"
        )
    with LocalRedis(settings) as local, open_store(local.settings) as store:
        yield store
