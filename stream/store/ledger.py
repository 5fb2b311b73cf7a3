"""The bot's memory for one platform. One process holds it at a time, and a process that has lost it cannot write."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from redis import WatchError

from nativelike.stream.store.connection import Connection
from nativelike.stream.store.posts import KEPT_SECONDS, Post, PostLog


class NotHolderError(Exception):
    """Another process has taken over, and nothing was written."""


class Ledger:
    """Use from one thread."""

    def __init__(self, connection: Connection, platform: str, lease_seconds: float) -> None:
        self._connection, self._redis, self._platform = connection, connection.redis, platform
        self._name, self._lease_ms = secrets.token_hex(8), max(1, int(lease_seconds * 1000))
        self.posts = PostLog(connection)

    def key(self, kind: str, *parts: str) -> str:
        return self._connection.key("bot", kind, self._platform, *parts)

    def acquire(self) -> bool:
        """Take or renew the lease. It lapses by itself, but its holder may write until another takes it."""
        holder, alive = self.key("holder"), self.key("alive")
        with self._redis.pipeline() as pipeline:
            pipeline.watch(holder, alive)
            if pipeline.get(holder) != self._name and pipeline.exists(alive):
                return False
            pipeline.multi()
            try:
                pipeline.set(holder, self._name).set(alive, 1, px=self._lease_ms).execute()
            except WatchError:
                return False
        return True

    def release(self) -> None:
        with self.change() as change:
            change.add("delete", self.key("alive"))

    @contextmanager
    def change(self) -> Iterator["Change"]:
        """Everything is written at the end, or nothing is."""
        change = Change(self, self._connection)
        yield change
        while True:
            with self._redis.pipeline() as pipeline:
                pipeline.watch(self.key("holder"), self._connection.key("bot", "retract"))
                if pipeline.get(self.key("holder")) != self._name:
                    raise NotHolderError
                asked = pipeline.hkeys(self._connection.key("bot", "retract"))
                pipeline.multi()
                for command, args, options in change.commands:
                    getattr(pipeline, command)(*args, **options)
                # A retraction that came in meanwhile must not be put off by this change's schedule.
                for id_ in change.unaware.intersection(asked):
                    pipeline.zadd(self.key("due"), {id_: 0})
                try:
                    pipeline.execute()
                except WatchError:
                    continue
                return

    def next_due(self) -> Post | None:
        while ids := self._redis.zrangebyscore(self.key("due"), "-inf", time.time(), 0, 1):
            if post := self.posts.get(ids[0]):
                return post
            self._redis.hdel(self._connection.key("bot", "retract"), ids[0])
            self._redis.zrem(self.key("due"), ids[0])
        return None

    def about(self, comment: str) -> list[Post]:
        """The posts that explain a comment, or once did."""
        return self.posts.get_many(sorted(self._redis.smembers(self.key("about", comment))))

    def tally(self, name: str, seconds: float) -> set[str]:
        """What was counted under this name in the last so many seconds."""
        return set(self._redis.zrangebyscore(self.key("tally", name), f"({time.time() - seconds}", "+inf"))

    def mark(self, name: str) -> str | None:
        return self._redis.hget(self.key("marks"), name)

    def knows(self, kind: str, member: str) -> bool:
        return bool(self._redis.sismember(self.key(kind), member))

    def known(self, kind: str) -> set[str]:
        return self._redis.smembers(self.key(kind))


class Change:
    def __init__(self, ledger: Ledger, connection: Connection) -> None:
        self._key, self._shared = ledger.key, connection.key
        self.commands: list[tuple[str, tuple[Any, ...], dict[str, Any]]] = []
        self.unaware: set[str] = set()
        """The posts that were saved with no retraction in view."""

    def add(self, command: str, *args: Any, **options: Any) -> None:
        self.commands.append((command, args, options))

    def save(self, post: Post, due: float | None = None, *, unless_sooner: bool = False) -> None:
        """`due` is when the post next needs attention, if ever."""
        ends = int(post.created + KEPT_SECONDS)
        self.add("set", self._shared("bot", "post", post.id), replace(post, retracting=False).to_json(), exat=ends)
        for index in (self._shared("bot", "log"), self._shared("bot", "log", post.community)):
            self._stamp(index, post.id, post.created)
        for comment in {post.subject, *(line.comment for line in post.lines)} - {None, ""}:
            self.add("sadd", self._key("about", str(comment)), post.id)
            self.add("expire", self._key("about", str(comment)), KEPT_SECONDS)
        if due is None:
            self.add("zrem", self._key("due"), post.id)
            if post.retracting:
                self.add("hdel", self._shared("bot", "retract"), post.id)
        else:
            self.add("zadd", self._key("due"), {post.id: due}, lt=unless_sooner)
        if not post.retracting:
            self.unaware.add(post.id)

    def count(self, tally: str, member: str) -> None:
        self._stamp(self._key("tally", tally), member, time.time())

    def uncount(self, tally: str, member: str) -> None:
        self.add("zrem", self._key("tally", tally), member)

    def mark(self, name: str, value: object) -> None:
        """None clears the mark."""
        if value is None:
            self.add("hdel", self._key("marks"), name)
        else:
            self.add("hset", self._key("marks"), name, str(value))

    def remember(self, kind: str, member: str) -> None:
        """For ever."""
        self.add("sadd", self._key(kind), member)

    def _stamp(self, key: str, member: str, moment: float) -> None:
        self.add("zadd", key, {member: moment})
        self.add("zremrangebyscore", key, "-inf", time.time() - KEPT_SECONDS)
        self.add("expire", key, KEPT_SECONDS)
