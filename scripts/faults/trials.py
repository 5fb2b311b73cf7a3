"""Feeding a rig, with or without faults, and judging what it stored."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from scripts.faults.rig import WORKERS, Rig

Records = Sequence[dict[str, Any]]
SLICE = 1000
"""How far sending may run ahead, as the mock broker keeps little."""
SCORE_TOLERANCE = 0.011
"""Scores are rounded, and a comment's neighbours in its batch can move the last digit."""


@dataclass(frozen=True)
class Verdict:
    comments: int
    flags: int
    missing: int
    doubled: int
    """Results exported, announced or counted more than once."""
    different: int
    rounded: int
    """Results that differ only in a score's last digit."""
    dead: int

    @property
    def passed(self) -> bool:
        return not (self.missing or self.doubled or self.different or self.dead)


def feed(rig: Rig, records: Records) -> None:
    for name in WORKERS:
        rig.wait_until_ready(name)
    for start in range(0, len(records), SLICE):
        rig.send(records[start : start + SLICE])
        rig.wait_until_scored(rig.sent - SLICE)
    rig.wait_until_scored(rig.sent)


def disturb(rig: Rig, records: Records, kills: int, restarts: int, rng: random.Random) -> None:
    """Each fault has a share of the input to itself, and strikes a running process part of the way through it."""
    victims = [*rng.choices(list(WORKERS), k=kills), *["redis"] * restarts]
    rng.shuffle(victims)
    share = len(records) // (len(victims) + 1)
    for number, victim in enumerate(victims):
        for name in ("ingest", "score-1", "score-2") if victim == "redis" else (victim,):
            rig.wait_until_ready(name)
        rig.send(records[rig.sent : (number + 1) * share])
        rig.wait_until_scored(number * share + rng.randint(1, max(1, share // 2)))
        if victim.startswith("score"):
            rig.wait_until_busy(victim)
        scored, held = rig.scored(), rig.kill(victim)
        print(f"  kill -9 {victim} at {scored:,} of {rig.sent:,} sent" + (f", holding {held}" if held else ""))
    feed(rig, records[rig.sent :])


def judge(rig: Rig, expected: Records) -> Verdict:
    results = rig.export()
    found, exported = {r["id"]: r["flags"] for r in results}, Counter(r["id"] for r in results)
    announced = Counter(event.id for event in rig.store.events.since(0))
    # The charts count a comment once however often it is stored, so they would hide a second scoring.
    client, minutes = rig.store.connection.redis, rig.store.connection.key("minute", "*")
    counted = sum(int(client.hget(key, "scored") or 0) for key in client.keys(minutes))
    pairs = [(r["id"], r["flags"], found[r["id"]]) for r in expected if r["id"] in found]
    different = sum(not _alike(ours, theirs) or bool(ours) != (id_ in announced) for id_, ours, theirs in pairs)
    return Verdict(
        comments=len(expected),
        flags=sum(map(len, found.values())),
        missing=len(expected) - len(pairs),
        doubled=sum(n - 1 for n in (*exported.values(), *announced.values())) + abs(counted - len(pairs)),
        different=different,
        rounded=sum(ours != theirs and _alike(ours, theirs) for _, ours, theirs in pairs),
        dead=rig.store.dead.count(),
    )


def _alike(ours: Records, theirs: Records) -> bool:
    def same(a: Any, b: Any) -> bool:
        return abs(a - b) <= SCORE_TOLERANCE if isinstance(a, float) and isinstance(b, float) else a == b

    return len(ours) == len(theirs) and all(same(a[k], b.get(k)) for a, b in zip(ours, theirs, strict=True) for k in a)
