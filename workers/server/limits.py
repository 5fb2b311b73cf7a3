"""Limits that refuse at once, and never make a caller wait."""

import time

from fastapi import HTTPException
from starlette.types import Message, Receive

_MOST_BUCKETS = 100_000


class RateLimit:
    """A token bucket for each name. Use from one thread."""

    def __init__(self, per_second: float, burst: float | None = None) -> None:
        self.per_second, self._most = per_second, burst or 2 * per_second
        self._buckets: dict[str, tuple[float, float]] = {}

    def has_room(self, name: str) -> bool:
        return self._left(name) >= 1

    def allows(self, name: str) -> bool:
        left = self._left(name)
        self._buckets.pop(name, None)
        self._buckets[name] = (left - 1 if left >= 1 else left, time.monotonic())
        if len(self._buckets) > _MOST_BUCKETS:
            del self._buckets[next(iter(self._buckets))]
        return left >= 1

    def _left(self, name: str) -> float:
        left, then = self._buckets.get(name, (self._most, 0))
        return min(self._most, left + (time.monotonic() - then) * self.per_second)


def too_large(limit: int) -> HTTPException:
    return HTTPException(413, f"the request is larger than the limit of {limit:,} bytes")


def limited(receive: Receive, limit: int) -> Receive:
    """For a body that does not state its length."""
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > limit:
            raise too_large(limit)
        return message

    return counting
