"""python -m scripts.bot_faults COMMENTS, from the repository's root. Needs redis-server and the `test` extra."""

import argparse
import random
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from nativelike.model import NativelikeError
from nativelike.stream.platforms.files.source import read_records
from nativelike.stream.records import Comment
from nativelike.stream.store.ledger import Ledger
from nativelike.stream.store.results import State
from scripts import bot_faults
from scripts.bot_faults.rig import BOTS, Rig
from scripts.bot_faults.verdict import judge
from tests.support.services import wait_for

TIMING = {"bot_delay_seconds": 1, "bot_doubt_seconds": 0.5, "claim_after_seconds": 2}
READING = {"reddit_poll_seconds": 0.3, "reddit_recheck_seconds": 0.1, "device": "cpu"}
ROUNDS_PER_SUBREDDIT = 3


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m scripts.bot_faults", description=bot_faults.__doc__)
    add = parser.add_argument
    add("comments", help="any file that `nativelike ingest file` reads")
    add("--count", type=int, default=5000, help="comments to draw from it (default: %(default)s)")
    add("--kills", type=int, default=20, help="of bot processes (default: %(default)s)")
    add("--seed", type=int, default=0)
    add("--model", type=lambda path: Path(path).resolve(), help="a model folder (default: the shipped model)")
    add("--keep", type=Path, metavar="FOLDER", help="a new folder for the logs and Redis's files")
    return parser.parse_args()


class Crowd:
    """Writes the comments, summons the bot now and then, and edits or deletes some of what it wrote."""

    def __init__(self, rig: Rig, rng: random.Random) -> None:
        self._rig, self._rng = rig, rng
        self._recent: list[tuple[Any, Comment]] = []
        self.erased: list[str] = []

    def write(self, texts: list[str], subreddit: str, round_: int) -> None:
        rng, sites, written = self._rng, self._rig.sites, []
        for site, comment in self._recent:
            if (luck := rng.random()) < 0.05:
                self.erased.append(site.erase(comment).id)
            elif luck < 0.08:
                site.rewrite(comment, rng.choice(texts)[:2000])
        for text in texts:
            place = rng.choices([subreddit, "watched", "asked", "discord", "slack"], [5, 1.5, 1, 1.25, 1.25])[0]
            site, thread = sites.get(place, sites["reddit"]), f"{place} {round_} {rng.randrange(len(texts) // 40 + 1)}"
            if place in sites:
                comment = site.write(text[:2000], rng.choice([thread, thread, None]))
            else:
                site.thread(thread, subreddit=place)
                comment = site.write(text, thread)
                for _ in range(rng.choices([0, 1, 2], [90, 8, 2])[0]):
                    site.write(rng.choice(["!explain", f"u/{site.username}"]), parent=comment)
            written.append((site, comment))
        self._recent, ids = written, [comment.id for _, comment in written]
        unread = (State.UNKNOWN, State.QUEUED)
        wait_for(lambda: not any(s.state in unread for s in self._rig.store.results.statuses(ids)), 600)


def at_rest(rig: Rig) -> bool:
    store = rig.store
    ledgers, redis = [Ledger(store.connection, name, 1) for name in rig.sites], store.connection.redis
    planned = all((ledger.mark("cursor") or "0-0") == store.events.latest() for ledger in ledgers)
    (webhook,) = redis.xinfo_groups(store.connection.key("events"))
    delivered = not webhook["pending"] and webhook["last-delivered-id"] == store.events.latest()
    busy = any(redis.zcount(ledger.key("due"), "-inf", time.time() + 120) for ledger in ledgers)
    return planned and delivered and not busy and not store.queue.backlog()


def run(options: argparse.Namespace, stack: ExitStack, folder: Path) -> bool:
    rng, started = random.Random(options.seed), time.monotonic()
    texts = [item.text for item in read_records(options.comments) if isinstance(item, Comment) and item.text.strip()]
    texts, rounds = rng.sample(texts, min(len(texts), options.count)), options.kills + 1
    if len(texts) < rounds:
        raise NativelikeError(f"{options.comments}: too few comments")
    # A fresh subreddit every few rounds keeps posts coming after the last one has reached its cap.
    subreddits = [f"auto{number // ROUNDS_PER_SUBREDDIT}" for number in range(rounds)]
    settings = TIMING | READING | {"bot_recheck_seconds": 3600} | ({"model": options.model} if options.model else {})
    rig = Rig(stack, folder, options.seed, [*sorted(set(subreddits)), "watched", "asked"], settings)
    rig.start("score", "ingest reddit", "ingest discord", "ingest slack", *BOTS)
    crowd = Crowd(rig, rng)
    crowd.write(texts[::rounds], subreddits[0], 0)
    wait_for(lambda: at_rest(rig), 600)
    posted_while_watching = sum(len(site.created) for site in rig.sites.values())

    caps = {"thread_cap": 2, "thread_answer_cap": 2, "daily_answer_cap": max(2, len(texts) // 250), "by": "script"}
    for name in set(subreddits):
        rig.store.communities.configure(name, mode="auto", daily_cap=max(2, len(texts) // rounds // 25), **caps)
    for name in ("discord", "slack"):
        rig.store.communities.configure(rig.sites[name].community, mode="auto", daily_cap=rounds, **caps)
    rig.store.communities.configure("asked", mode="summoned", **caps)
    for number in range(1, rounds):
        if number % 2:
            rig.ambush.set()
        crowd.write(texts[number::rounds], subreddits[number], number)
        if rig.ambush.is_set():
            wait_for(lambda: not rig.ambush.is_set() or at_rest(rig), 600)
            rig.ambush.clear()
        if not rig.dead():
            time.sleep(rng.uniform(0, 2))
            rig.kill(rng.choice(BOTS))
        print(f"round {number}: kill -9 {', '.join(rig.dead())}", flush=True)
        rig.start(*rig.dead())
    wait_for(lambda: all(status.state is State.DELETED for status in rig.store.results.statuses(crowd.erased)), 600)
    wait_for(lambda: at_rest(rig), 900)

    happened, faults = judge(rig, posted_while_watching)
    print(f"comments {len(texts)}, kills {options.kills}, of them between a post and its answer {rig.ambushes}")
    for counts in (rig.faults, happened, faults):
        print(", ".join(f"{name} {count}" for name, count in counts.items()))
    passed = not rig.dead() and not any(faults.values()) and all(site.created for site in rig.sites.values())
    print(f"{'passed' if passed else 'FAILED'} in {time.monotonic() - started:.0f} s")
    return passed


def main() -> None:
    options = parse_arguments()
    with ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.mkdir(exist_ok=True)
        try:
            sys.exit(not run(options, stack, folder.resolve()))
        except NativelikeError as error:
            sys.exit(f"error: {error}")


main()
