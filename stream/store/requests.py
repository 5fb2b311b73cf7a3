"""How often readers asked in private, and about which of the glossary's forms. Kept for 32 days, with no names."""

import time
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from nativelike.stream.store.connection import Connection

KINDS = ("explain", "define", "check")
KEPT_DAYS = 32
_DAY = 86400


@dataclass(frozen=True, slots=True)
class Demand:
    requests: dict[str, int]
    """For each of KINDS."""
    expressions: list[tuple[str, int]]
    """The most asked for first."""


class Requests:
    def __init__(self, connection: Connection) -> None:
        self._redis, self._key = connection.redis, connection.key

    def count(self, community: str, kind: str, forms: Collection[str]) -> None:
        key, pipeline = self._key("asked", _today(), community), self._redis.pipeline()
        for field in (kind, *(f":{form}" for form in forms)):
            pipeline.hincrby(key, field)
        pipeline.expire(key, KEPT_DAYS * _DAY).sadd(self._key("known"), community).execute()

    def demand(self, communities: Sequence[str], days: int = 7, count: int = 20) -> Demand:
        """Today (UTC) and on the days before."""
        pipeline = self._redis.pipeline(transaction=False)
        for community in communities:
            for day in range(_today() - days + 1, _today() + 1):
                pipeline.hgetall(self._key("asked", day, community))
        totals: Counter[str] = Counter()
        for row in pipeline.execute():
            totals.update({field: int(times) for field, times in row.items()})
        forms = [(field[1:], times) for field, times in totals.items() if field.startswith(":")]
        return Demand({kind: totals[kind] for kind in KINDS}, sorted(forms, key=lambda f: (-f[1], f[0]))[:count])

    def may_ask_explainer(self, daily_cap: int) -> bool:
        """Counts the request."""
        key = self._key("explainer", _today())
        return self._redis.pipeline().incr(key).expire(key, 2 * _DAY).execute()[0] <= daily_cap


def _today() -> int:
    return int(time.time() // _DAY)
