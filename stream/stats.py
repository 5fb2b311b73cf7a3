"""Counts for charts and summaries. Minutes are kept for 8 days, and glossary forms' counts for 32."""

import time
from collections import Counter
from dataclasses import dataclass

from nativelike.stream.connection import Connection


@dataclass(frozen=True, slots=True)
class Minute:
    start: int
    comments: int
    flagged: int
    """Comments with at least one flag."""
    flags: int
    expired: int
    backlog: int
    """The minute's peak."""
    mean_latency: float | None
    max_latency: float | None


class Stats:
    def __init__(self, connection: Connection) -> None:
        self._redis, self._key = connection.redis, connection.key

    def minutes(self, count: int = 60, community: str | None = None, step: int = 1) -> list[Minute]:
        """`count` periods of `step` minutes, oldest first, up to the present one.

        Expiries, backlog and latency are always those of all communities.
        """
        end = (int(time.time() // 60) // step + 1) * step
        first = end - count * step
        pipeline = self._redis.pipeline(transaction=False)
        for minute in range(first, end):
            pipeline.hgetall(self._key("minute", minute))
        rows = pipeline.execute()
        return [_minute(first + at, _merged(rows[at : at + step]), community) for at in range(0, len(rows), step)]

    def top_expressions(self, community: str | None = None, days: int = 7, count: int = 20) -> list[tuple[str, int]]:
        """Glossary forms, by the number of comments in which they were flagged, today (UTC) and on the days before."""
        today = int(time.time() // 86400)
        pipeline = self._redis.pipeline(transaction=False)
        for name in [community] if community else self._redis.smembers(self._key("communities")):
            for day in range(today - days + 1, today + 1):
                pipeline.zrange(self._key("met", day, name), 0, -1, withscores=True)
        totals: Counter[str] = Counter()
        for row in pipeline.execute():
            totals.update({form: int(times) for form, times in row})
        return sorted(totals.items(), key=lambda item: (-item[1], item[0]))[:count]


def _merged(rows: list[dict[str, str]]) -> Counter[str]:
    merged: Counter[str] = Counter()
    for field, value in (item for row in rows for item in row.items()):
        peak = field in ("backlog", "slowest_ms")
        merged[field] = max(merged[field], int(value)) if peak else merged[field] + int(value)
    return merged


def _minute(minute: int, row: Counter[str], community: str | None) -> Minute:
    def total(name: str, of: str | None = community) -> int:
        if of:
            return row[f"{name}:{of}"]
        return sum(value for field, value in row.items() if field.startswith(f"{name}:"))

    scored = total("comments", None)
    return Minute(
        start=minute * 60,
        comments=total("comments"),
        flagged=total("flagged"),
        flags=total("flags"),
        expired=row["expired"],
        backlog=row["backlog"],
        mean_latency=row["latency_ms"] / scored / 1000 if scored else None,
        max_latency=row["slowest_ms"] / 1000 if scored else None,
    )
