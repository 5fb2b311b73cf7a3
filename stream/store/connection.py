"""A connection to Redis, or to the embedded stand-in for it."""

from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any, Self
from urllib.parse import urlsplit

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from nativelike.model import NativelikeError

FORMAT = "2"
UPGRADING = "1, being upgraded to 2: step "
OUTAGES = (
    redis.ConnectionError,
    redis.TimeoutError,
    redis.exceptions.OutOfMemoryError,
    redis.ReadOnlyError,
    redis.WatchError,
)
"""What any call to the store raises while Redis is down, loading, full or failing over.

A connection that drops while a key is watched raises WatchError.
"""
MAX_BLOCK_SECONDS = 5.0

# redis-py would raise these as if the command were wrong: a full disk, a failover under a blocked read, a primary
# that lacks its replicas, a replica that lacks its primary, and another client's slow script.
redis.connection.DefaultParser.EXCEPTION_CLASSES.update(
    dict.fromkeys(("MISCONF", "UNBLOCKED", "NOREPLICAS", "MASTERDOWN", "BUSY"), redis.ReadOnlyError)
)


class Batch:
    """Commands that run all or none, even when Redis is at `maxmemory`. For small writes that must not wait."""

    def __init__(self, script: Callable[[Sequence[Any]], Any]) -> None:
        self._script = script
        self._words: list[Any] = []

    def add(self, *command: str | float) -> Self:
        """At most a few thousand words."""
        self._words += [len(command), *command]
        return self

    def run(self, guard: tuple[str, str] = ("", "")) -> list[int] | None:
        """Each command's reply, if that is a number. None, with nothing done, unless the guard's key has its value."""
        return self._script([*guard, *self._words])


class Connection:
    """Safe to share between threads. Replies are text from `redis` and bytes from `raw`."""

    def __init__(self, url: str | None, *, password: str | None, prefix: str, retention_seconds: float) -> None:
        self.prefix = f"{prefix}:"
        self.retention_ms = max(1, round(retention_seconds * 1000))
        self.embedded = url is None
        self.address = _without_secrets(url) if url else "the embedded store"
        connect = _remote(url, password) if url else _embedded()
        self.redis: Any = connect(decode_responses=True, encoding_errors="replace")
        self.raw: Any = connect()
        self.checked = False
        """Whether `check` has passed, and so the data is in this release's format."""
        self._batch = self.script("batch")

    def key(self, *parts: str | int) -> str:
        return self.prefix + ":".join(map(str, parts))

    def script(self, name: str) -> Callable[[Sequence[Any]], Any]:
        """A Lua file of this package, after `record.lua`. Its ARGV is the key prefix, the retention, then yours."""
        sources = (files(__package__).joinpath(f"{part}.lua").read_text("utf-8") for part in ("record", name))
        script = self.redis.register_script("".join(sources))
        return lambda args: script(args=[self.prefix, self.retention_ms, *args])

    def batch(self) -> Batch:
        return Batch(self._batch)

    def check(self, beat: Callable[[], object] = lambda: None) -> None:
        """Bring the data to this release's format, calling `beat` often if that takes time.

        Raises one of OUTAGES if Redis is away, or NativelikeError if waiting would not help.
        """
        try:
            # A full Redis refuses any SET, and one before version 7 refuses NX with GET.
            found = self.redis.get(key := self.key("format")) or self.redis.set(key, FORMAT, nx=True, get=True)
        except redis.AuthenticationError:
            raise NativelikeError(
                f"Redis at {self.address} wants another password (NATIVELIKE_REDIS_PASSWORD)"
            ) from None
        except OUTAGES:
            raise
        except redis.RedisError as error:
            raise NativelikeError(f"{self.address} is not a usable Redis 7 or later: {error}") from None
        if found == "1" or (found or "").startswith(UPGRADING):
            from nativelike.stream.store.upgrade import upgrade

            upgrade(self, beat)
        elif found not in (None, FORMAT):
            raise NativelikeError(f"Redis at {self.address} holds data in format {found}; this release reads {FORMAT}")
        self.checked = True

    def reconnect(self) -> None:
        """After an outage. The address may now lead to another primary, while idle connections stay with the old."""
        for client in (self.redis, self.raw):
            client.connection_pool.disconnect(inuse_connections=False)

    def close(self) -> None:
        self.redis.close()
        self.raw.close()


def _without_secrets(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return "an invalid URL"
    return f"{parts.scheme}://{(parts.netloc + parts.path).rpartition('@')[2]}"


def _remote(url: str, password: str | None) -> Callable[..., Any]:
    def connect(**options: Any) -> Any:
        try:
            return redis.Redis.from_url(
                url,
                password=password,
                protocol=2,
                max_connections=10_000,
                socket_connect_timeout=5,
                socket_timeout=MAX_BLOCK_SECONDS + 10,
                # Only the caller knows whether a command is safe to send twice.
                retry=Retry(NoBackoff(), 0),
                **options,
            )
        except ValueError:
            raise NativelikeError("the Redis URL must look like redis://HOST:PORT/DB, rediss:// or unix://") from None

    return connect


def _embedded() -> Callable[..., Any]:
    import fakeredis

    server = fakeredis.FakeServer(version=(7,))
    return lambda **options: fakeredis.FakeRedis(server=server, protocol=2, max_connections=10_000, **options)
