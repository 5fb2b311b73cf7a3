"""One member of a Redis consumer group."""

import os
import secrets
import socket
import time
from collections.abc import Callable
from typing import Any

import redis

from nativelike.stream.store.connection import MAX_BLOCK_SECONDS, Connection

Entry = tuple[str, dict[str, str]]
_FORGET_MEMBER_MS = 3_600_000


def block_ms(seconds: float) -> int | None:
    return max(1, int(min(seconds, MAX_BLOCK_SECONDS) * 1000)) if seconds > 0 else None


def entry_time(entry: str) -> float:
    return int(entry.partition("-")[0]) / 1000


class Member:
    """Use from one thread. The group is made on demand, so a Redis that comes back empty does no harm."""

    def __init__(self, connection: Connection, group: str, streams: list[str], claim_after: float) -> None:
        self._redis, self._group, self._streams, self._claim_after = connection.redis, group, streams, claim_after
        self._name = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(3)}"
        self._cursor, self._next_claim = "0-0", 0.0

    def read(self, count: int, block: float = 0, streams: list[str] | None = None) -> dict[str, list[Entry]]:
        """Entries that no member has had, by stream."""
        wanted = dict.fromkeys(streams or self._streams, ">")
        reply = self._call(lambda: self._redis.xreadgroup(self._group, self._name, wanted, count, block_ms(block)))
        return dict(reply or ())

    def claim(self, stream: str, count: int) -> list[Entry]:
        """Entries that some member took `claim_after` ago and has not acknowledged. Cheap to call often."""
        if time.monotonic() < self._next_claim:
            return []
        idle = int(self._claim_after * 1000)
        reply = self._call(lambda: self._redis.xautoclaim(stream, self._group, self._name, idle, self._cursor, count))
        self._cursor = reply[0]
        entries = [(entry, fields) for entry, fields in reply[1] if fields]
        if not entries and self._cursor == "0-0":
            self._next_claim = time.monotonic() + min(self._claim_after / 2, 5)
        return entries

    def renew(self, stream: str, entries: list[str]) -> None:
        """Any that have been acknowledged stay so."""
        self._call(lambda: self._redis.xclaim(stream, self._group, self._name, 0, entries, justid=True))

    def forget_departed(self) -> None:
        """Every restart leaves a member's name behind."""
        for stream in self._streams:
            for member in self._call(lambda key=stream: self._redis.xinfo_consumers(key, self._group)):
                if not member["pending"] and member["idle"] > _FORGET_MEMBER_MS:
                    self._redis.xgroup_delconsumer(stream, self._group, member["name"])

    def _call(self, command: Callable[..., Any]) -> Any:
        try:
            return command()
        except redis.ResponseError as error:
            if not any(sign in str(error) for sign in ("NOGROUP", "no such key", "key to exist")):
                raise
        for stream in self._streams:
            try:
                self._redis.xgroup_create(stream, self._group, "0", mkstream=True)
            except redis.ResponseError as error:
                if "BUSYGROUP" not in str(error):
                    raise
        return command()
