"""A connection to Redis, or to the embedded stand-in for it."""

from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from nativelike.model import NativelikeError

FORMAT = "1"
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

# A Redis whose disk is full refuses writes with this code, which redis-py would raise as if the command were wrong.
redis.connection.DefaultParser.EXCEPTION_CLASSES.setdefault("MISCONF", redis.ReadOnlyError)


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

    def key(self, *parts: str | int) -> str:
        return self.prefix + ":".join(map(str, parts))

    def script(self, name: str) -> Callable[[Sequence[Any]], Any]:
        """A Lua file of this package. Its ARGV is the key prefix, the retention in milliseconds, then yours."""
        script = self.redis.register_script(files(__package__).joinpath(f"{name}.lua").read_text("utf-8"))
        return lambda args: script(args=[self.prefix, self.retention_ms, *args])

    def check(self) -> None:
        """Raise one of OUTAGES if Redis is away, or NativelikeError if waiting would not help."""
        try:
            # Redis before 7 refuses NX with GET.
            found = self.redis.set(self.key("format"), FORMAT, nx=True, get=True)
        except redis.AuthenticationError:
            raise NativelikeError(
                f"Redis at {self.address} wants another password (NATIVELIKE_REDIS_PASSWORD)"
            ) from None
        except OUTAGES:
            raise
        except redis.RedisError as error:
            raise NativelikeError(f"{self.address} is not a usable Redis 7 or later: {error}") from None
        if found not in (None, FORMAT):
            raise NativelikeError(f"Redis at {self.address} holds data in format {found}; this release reads {FORMAT}")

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
