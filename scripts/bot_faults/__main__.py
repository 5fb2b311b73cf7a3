"""python -m scripts.bot_faults COMMENTS, from the repository's root. Needs what `scripts/test` installs."""

import argparse
import random
import sys
import tempfile
import time
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path

from nativelike.model import NativelikeError
from nativelike.stream.platforms.files.source import read_records
from nativelike.stream.records import Comment
from nativelike.stream.store.ledger import Ledger
from nativelike.stream.store.results import State
from scripts import bot_faults
from scripts.bot_faults.crowd import Crowd
from scripts.bot_faults.rig import ANSWERER, BOTS, CHATS, Rig
from scripts.bot_faults.verdict import judge
from tests.support.matrix_site import errands
from tests.support.synapse import PROGRAM

TIMING = {"bot_delay_seconds": 1, "bot_doubt_seconds": 2, "claim_after_seconds": 4}
READING = {"reddit_poll_seconds": 1, "reddit_recheck_seconds": 0.25, "device": "cpu"}
ROUNDS_PER_SUBREDDIT = 3


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m scripts.bot_faults", description=bot_faults.__doc__)
    add = parser.add_argument
    add("comments", help="any file that `nativelike ingest file` reads")
    add("--count", type=int, default=5000, help="comments to draw from it (default: %(default)s)")
    add("--kills", type=int, default=20, help="of a bot, and half as many of `ingest matrix` (default: %(default)s)")
    add("--seed", type=int, default=0)
    add("--model", type=lambda path: Path(path).resolve(), help="a model folder (default: the shipped model)")
    add("--keep", type=Path, metavar="FOLDER", help="a new folder for the logs and Redis's files")
    return parser.parse_args()


def at_rest(rig: Rig) -> bool:
    store = rig.store
    ledgers, redis = [Ledger(store.connection, name, 1) for name in rig.sites], store.connection.redis
    planned = all((ledger.mark("cursor") or "0-0") == store.events.latest() for ledger in ledgers)
    (webhook,) = redis.xinfo_groups(store.connection.key("events"))
    delivered = not webhook["pending"] and webhook["last-delivered-id"] == store.events.latest()
    busy = any(redis.zcount(ledger.key("due"), "-inf", time.time() + 120) for ledger in ledgers)
    return planned and delivered and not busy and not store.queue.backlog()


def kill_a_bot(rig: Rig, rng: random.Random) -> None:
    """If no ambush is set, or nothing walks into it, at a random moment."""
    rig.wait(lambda: not rig.ambush or at_rest(rig))
    rig.disarm()
    if not rig.dead():
        time.sleep(rng.uniform(0, 2))
        rig.kill(rng.choice(BOTS))


def kill_the_answerer(rig: Rig, crowd: Crowd, rng: random.Random, *, by_ambush: bool) -> None:
    """Just after the readers have asked."""
    rig.ambush = ANSWERER if by_ambush else ""
    crowd.ask()
    if by_ambush:
        rig.wait(lambda: not rig.ambush)
    else:
        time.sleep(rng.uniform(0, 0.5))
        rig.kill(ANSWERER)


def run(options: argparse.Namespace, stack: ExitStack, folder: Path) -> bool:
    rng, started = random.Random(options.seed), time.monotonic()
    texts = [item.text for item in read_records(options.comments) if isinstance(item, Comment) and item.text.strip()]
    texts, rounds = rng.sample(texts, min(len(texts), options.count)), options.kills + 1
    if len(texts) < rounds:
        raise NativelikeError(f"{options.comments}: too few comments")
    if not PROGRAM.exists():
        raise NativelikeError("Synapse is missing: run scripts/install-synapse")
    # A fresh subreddit every few rounds keeps posts coming after the last one has reached its cap.
    subreddits = [f"auto{number // ROUNDS_PER_SUBREDDIT}" for number in range(rounds)]
    settings = TIMING | READING | {"bot_recheck_seconds": 3600} | ({"model": options.model} if options.model else {})
    rig = Rig(stack, folder, options.seed, [*sorted(set(subreddits)), "watched", "asked"], settings)
    rig.start("score", *(f"ingest {name}" for name in rig.sites), *BOTS)
    crowd = Crowd(rig, rng)
    crowd.write(texts[::rounds], subreddits[0], 0)
    crowd.wait_until_read()
    crowd.summonses.clear()
    rig.wait(lambda: at_rest(rig))
    posted_while_watching = sum(len(site.created) for site in rig.sites.values())

    caps = {"thread_cap": 2, "thread_answer_cap": 2, "daily_answer_cap": max(2, len(texts) // 250), "by": "script"}
    for name in set(subreddits):
        rig.store.communities.configure(name, mode="auto", daily_cap=max(2, len(texts) // rounds // 25), **caps)
    for name in CHATS:
        rig.store.communities.configure(rig.sites[name].community, mode="auto", daily_cap=2 * rounds, **caps)
    rig.store.communities.configure("asked", mode="summoned", **caps)
    targets = cycle(("matrix", "reddit", "discord", "matrix", "slack"))
    for number in range(1, rounds):
        rig.ambush = next(targets) if number % 2 else ""
        crowd.write(texts[number::rounds], subreddits[number], number)
        # Every other round, Matrix's messages, edits and redactions were written while nothing read them.
        rig.start(*{ANSWERER} & {*rig.dead()})
        crowd.wait_until_read()
        kill_a_bot(rig, rng)
        if number % 2:
            kill_the_answerer(rig, crowd, rng, by_ambush=number % 4 == 1)
        else:
            crowd.ask()
        print(f"round {number}: kill -9 {', '.join(rig.dead())}", flush=True)
        rig.start(*(name for name in rig.dead() if name in BOTS or number == rounds - 1))
    # Its commands are accepted in order, so none is still to come once a later message has been read.
    last = rig.sites["matrix"].write("That is all.", None).id
    rig.wait(lambda: rig.store.results.statuses([last])[0].state is not State.UNKNOWN and not errands(rig.store))
    rig.wait(lambda: all(status.state is State.DELETED for status in rig.store.results.statuses(crowd.erased)))
    rig.wait(lambda: at_rest(rig))

    happened, faults = judge(rig, crowd, posted_while_watching)
    bots = sum(rig.kills[name] for name in BOTS)
    print(f"comments {len(texts)}, kills of a bot {bots}, kills of {ANSWERER} {rig.kills[ANSWERER]}")
    ambushes = {f"kills between a post and its answer on {name}": rig.ambushes[name] for name in rig.sites}
    ambushes["between a private answer and its receipt"] = rig.ambushes[ANSWERER]
    for counts in (ambushes, rig.faults, happened, faults):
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
