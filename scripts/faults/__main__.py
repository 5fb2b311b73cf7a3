"""python -m scripts.faults COMMENTS, from the repository's root. Needs redis-server and the `test` extra."""

import argparse
import random
import shutil
import signal
import sys
import tempfile
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from nativelike.model import NativelikeError
from nativelike.stream.platforms.files.source import read_records
from nativelike.stream.records import Comment
from scripts import faults
from scripts.faults.rig import Rig
from scripts.faults.trials import Records, disturb, feed, judge

FLAT = 1.1
"""The most that a worker's memory may grow, as a ratio, when the input is repeated."""
REPEATED = 1000
"""How many texts the repeats use: few enough for a scorer's cache, so that they try the queue and the store."""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m scripts.faults", description=faults.__doc__)
    add = parser.add_argument
    add("comments", help="any file that `nativelike ingest file` reads")
    add("--count", type=int, default=20_000, help="comments to use, at most (default: %(default)s)")
    add("--kills", type=int, default=20, help="of random workers (default: %(default)s)")
    add("--restarts", type=int, default=3, help="of Redis, also by kill -9 (default: %(default)s)")
    add("--times", type=int, default=10, help="the input's multiple in the memory check; 1 skips it (default: 10)")
    add("--seed", type=int, default=0)
    add("--model", type=lambda path: Path(path).resolve(), help="a model folder (default: the shipped model)")
    add("--device", default="cpu")
    add("--brokers", metavar="HOST:PORT", help="a real broker that creates topics on demand (default: a mock)")
    add("--keep", type=Path, metavar="FOLDER", help="a new folder for the logs and Redis's files")
    return parser.parse_args()


def load(path: str, count: int) -> Records:
    """Ids are replaced by positions, so that any file has distinct ones."""
    comments = (item for item in read_records(path) if isinstance(item, Comment) and not item.deleted)
    return [
        {"id": str(number), "text": c.text, "community": c.community, "markup": c.markup}
        for number, c in enumerate(islice(comments, max(0, count)))
    ]


def run(options: argparse.Namespace, folder: Path) -> bool:
    records, started = load(options.comments, options.count), time.monotonic()
    if len(records) < (least := 10 * (options.kills + options.restarts + 1)):
        raise NativelikeError(f"{options.comments}: these faults need {least} comments, and there are {len(records)}")
    # A short queue keeps the ingest worker waiting with a batch that it has not committed.
    settings: dict[str, Any] = {"queue_limit": min(256, len(records) // 10), "claim_after_seconds": 10, "threads": 1}
    settings |= {"model": options.model, "device": options.device, "batch_size": min(64, len(records) // 40 + 1)}

    def say(text: str) -> None:
        print(f"[{time.monotonic() - started:4.0f} s] {text}")

    def measure(rig: Rig) -> dict[str, float]:
        memory = rig.memory()
        say(f"undisturbed, {rig.sent:,} scored: " + ", ".join(f"{name} {mb:.0f} MB" for name, mb in memory.items()))
        return memory

    def undisturbed(rig: Rig) -> bool:
        for part in (records[: len(records) // 10], records[len(records) // 10 :]):
            feed(rig, part)
            before = measure(rig)
        expected.set_result(rig.export())
        flat = True
        for lap in range(1, options.times):
            again = zip(records, cycle(records[-REPEATED:]))
            feed(rig, [text | {"id": f"{lap}:{record['id']}"} for record, text in again])
            flat &= all(megabytes <= FLAT * before[name] for name, megabytes in measure(rig).items())
        return flat

    say(f"{len(records):,} comments, {options.kills} kills, {options.restarts} Redis restarts, seed {options.seed}")
    expected: Future[Records] = Future()
    # Side by side, as the disturbed run spends much of its time waiting for workers to start.
    with (
        ThreadPoolExecutor(1) as pool,
        Rig(folder / "undisturbed", options.brokers, settings) as calm,
        Rig(folder / "disturbed", options.brokers, settings) as rig,
    ):
        memory = pool.submit(undisturbed, calm)
        disturb(rig, records, options.kills, options.restarts, random.Random(options.seed))
        wait([expected, memory], return_when=FIRST_COMPLETED)
        if memory.done():
            memory.result()
        verdict = judge(rig, expected.result())
        say(", ".join(f"{name} {value:,}" for name, value in vars(verdict).items()))
        return memory.result() and verdict.passed


def main() -> None:
    options = parse_arguments()
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    # So that the workers are stopped too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if not shutil.which("redis-server"):
            raise NativelikeError("redis-server is not on the PATH")
        if options.keep:
            options.keep.mkdir(parents=True)
        with tempfile.TemporaryDirectory() as temporary:
            passed = run(options, options.keep or Path(temporary))
    except (NativelikeError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("stopped")
    print("passed" if passed else "FAILED")
    sys.exit(not passed)


if __name__ == "__main__":
    main()
