"""Whether Redis can be trusted with the queue."""

import shutil
from collections.abc import Iterator
from typing import Any

import redis

from nativelike.stream.store import Store
from nativelike.stream.store.connection import OUTAGES
from nativelike.workers.cli.doctor import Finding
from nativelike.workers.runtime import connected
from nativelike.workers.runtime.local_redis import with_default_folder
from nativelike.workers.settings import Settings


def check_store(settings: Settings) -> Iterator[Finding]:
    if not settings.redis_url:
        yield _without_url(with_default_folder(settings, create=True))
        return
    with connected(settings) as runtime:
        store, connection = runtime.store, runtime.store.connection
        try:
            connection.check()
            yield from _server(connection.redis, connection.address)
            yield from _contents(store)
        except OUTAGES as error:
            cause = str(error).rstrip(".")
            yield Finding("fail", f"cannot use {connection.address} ({cause}): start or mend it, or correct redis_url")


def _without_url(settings: Settings) -> Finding:
    if not settings.data_dir:
        return Finding("warn", "`run` keeps nothing, and the bot cannot post: install redis-server, or set redis_url")
    if not shutil.which("redis-server"):
        return Finding("fail", "data_dir needs redis-server on the PATH: install Redis 7 or later, or set redis_url")
    return Finding("ok", f"`run` starts its own, in {settings.data_dir}")


def _server(client: Any, address: str) -> Iterator[Finding]:
    try:
        info = client.info()
    except redis.ResponseError:
        yield Finding("warn", f"{address} refuses INFO: see for yourself that it has noeviction and appendonly on")
        return
    yield Finding("ok", f"version {info['redis_version']} at {address}")
    if (policy := info.get("maxmemory_policy")) != "noeviction":
        yield Finding("fail", f"{policy} can drop queued comments: set `maxmemory-policy noeviction` in redis.conf")
    if (limit := info.get("maxmemory")) and (used := info["used_memory"] / limit) > 0.8:
        yield Finding("warn", f"{used:.0%} of its memory is used: raise maxmemory, or lower retention_hours")
    yield _persistence(client, info)


def _persistence(client: Any, info: dict[str, Any]) -> Finding:
    if not info.get("aof_enabled"):
        return Finding("warn", "a restart loses recent work, and may double a post: set `appendonly yes` in redis.conf")
    try:
        sync = client.config_get("appendfsync").get("appendfsync")
    except redis.ResponseError:
        return Finding("ok", "append-only file on; this server does not say how often it is written")
    if sync != "always":
        return Finding("warn", "a power cut can lose the last writes: set `appendfsync always` in redis.conf")
    return Finding("ok", "every write is on disk before it is acknowledged")


def _contents(store: Store) -> Iterator[Finding]:
    if (backlog := store.queue.backlog()) >= store.queue.limit:
        yield Finding("warn", f"the queue is full, at {backlog:,}: start more of `nativelike score`")
    if dead := store.dead.count():
        yield Finding("warn", f"records that could not be read or scored: {dead:,}; see `nativelike dead list`")
