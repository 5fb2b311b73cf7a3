"""Counts for charts and summaries. Minutes are kept for 8 days, and glossary forms' counts for 32."""

import time
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from nativelike.stream.store.connection import Connection

Names = str | Collection[str] | None


@dataclass(frozen=True, slots=True)
class Minute:
    start: int
    comments: int
    """Each counts once, however often it is edited."""
    flagged: int
    """Comments with at least one flag."""
    flags: int
    expired: int
    backlog: int
    """The minute's peak."""
    mean_latency: float | None
    max_latency: float | None


class Stats:
    """`communities` is one name, several, or None for all."""

    def __init__(self, connection: Connection) -> None:
        self._redis, self._key = connection.redis, connection.key

    def minutes(self, count: int = 60, communities: Names = None, step: int = 1) -> list[Minute]:
        """`count` periods of `step` minutes, oldest first, up to the present one.

        Expiries, backlog and latency are always those of all communities.
        """
        end = (int(time.time() // 60) // step + 1) * step
        first = end - count * step
        pipeline = self._redis.pipeline(transaction=False)
        for minute in range(first, end):
            pipeline.hgetall(self._key("minute", minute))
        *rows, backlog = pipeline.xlen(self._key("jobs")).execute()
        # In a minute in which nothing came or went, the backlog was what the next busy minute found.
        for row in reversed(rows[: int(time.time() // 60) - first + 1]):
            row.setdefault("backlog", backlog)
            backlog = row.pop("opening", backlog)
        names = _names(communities)
        return [_minute(first + at, _merged(rows[at : at + step]), names) for at in range(0, len(rows), step)]

    def top_of_the_hour(self, communities: Names = None, count: int = 20) -> list[tuple[str, int]]:
        """As `top_expressions`, for the last 60 minutes."""
        now, names, pipeline = int(time.time() // 60), _names(communities), self._redis.pipeline(transaction=False)
        for minute in range(now - 59, now + 1):
            pipeline.hgetall(self._key("lately", minute))
        totals: Counter[str] = Counter()
        for field, times in (item for row in pipeline.execute() for item in row.items()):
            community, _, form = field.partition("\t")
            if names is None or community in names:
                totals[form] += int(times)
        return _top(totals, count)

    def top_expressions(self, communities: Names = None, days: int = 7, count: int = 20) -> list[tuple[str, int]]:
        """Glossary forms, by the number of comments in which they were flagged, today (UTC) and on the days before."""
        today = int(time.time() // 86400)
        pipeline = self._redis.pipeline(transaction=False)
        names = _names(communities)
        for name in self._redis.smembers(self._key("known")) if names is None else names:
            for day in range(today - days + 1, today + 1):
                pipeline.zrange(self._key("met", day, name), 0, -1, withscores=True)
        totals: Counter[str] = Counter()
        for row in pipeline.execute():
            totals.update({form: int(times) for form, times in row})
        return _top(totals, count)


def _names(communities: Names) -> Collection[str] | None:
    return [communities] if isinstance(communities, str) else communities


def _top(totals: Counter[str], count: int) -> list[tuple[str, int]]:
    return sorted(totals.items(), key=lambda item: (-item[1], item[0]))[:count]


def _merged(rows: list[dict[str, str]]) -> Counter[str]:
    merged: Counter[str] = Counter()
    for field, value in (item for row in rows for item in row.items()):
        peak = field in ("backlog", "slowest_ms")
        merged[field] = max(merged[field], int(value)) if peak else merged[field] + int(value)
    return merged


def _minute(minute: int, row: Counter[str], communities: Collection[str] | None) -> Minute:
    def total(name: str, of: Collection[str] | None = communities) -> int:
        if of is not None:
            return sum(row[f"{name}:{community}"] for community in of)
        return sum(value for field, value in row.items() if field.startswith(f"{name}:"))

    scored = max(row["scored"], total("comments", None))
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
