"""Limits that refuse at once, and never make a caller wait."""

import time

from fastapi import HTTPException
from starlette.types import Message, Receive


class RateLimit:
    """A token bucket for each name. Use from one thread."""

    def __init__(self, per_second: float) -> None:
        self.per_second = per_second
        self._buckets: dict[str, tuple[float, float]] = {}

    def allows(self, name: str) -> bool:
        now, most = time.monotonic(), 2 * self.per_second
        left, then = self._buckets.get(name, (most, now))
        left = min(most, left + (now - then) * self.per_second)
        self._buckets[name] = (left - 1 if left >= 1 else left, now)
        return left >= 1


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
