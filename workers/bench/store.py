"""What the store costs. Times are processor time, here and in Redis, so that a busy machine does not distort them."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle, islice

from nativelike.model import Flag, Result
from nativelike.model.glossary import Entry
from nativelike.stream.records import Comment
from nativelike.stream.store import Store
from nativelike.stream.store.events import START
from nativelike.stream.store.live import LiveCommunities
from nativelike.workers.bench.figures import Storage
from nativelike.workers.server.feed import Feed

Pair = tuple[Comment, Result]
BATCH = 64
READERS = 5
"""Of the stream of flags: the bot's four desks, and a server."""
SHARERS, SHARED_ENTRIES = 100, 500
RARE = Flag(0, 9, "xylotomous", "xylotomous", "able to bore into wood", 0.9, 4.0)


def measure_store(store: Store, scored: Sequence[Pair], flags: int) -> Storage:
    """`scored` are comments with their real results. Pages are timed among so many `flags`."""
    warm, rest = scored[: len(scored) // 20], scored[len(scored) // 20 :]
    _store(store, warm)
    memory, seconds = _memory(store), _redis_seconds(store)
    _store(store, rest)
    for _ in range(READERS):
        cursor = START
        while events := store.events.after(cursor, 50):
            cursor = events[-1].cursor
    rate, each = len(rest) / (_redis_seconds(store) - seconds), (_memory(store) - memory) / len(rest)

    # The oldest, so that a page must pass over all the others.
    _store(store, [(Comment(f"rare-{n}", RARE.text, "bench-quiet"), Result((RARE,))) for n in range(50)])
    flagged = [pair for pair in scored if pair[1].flags] or [(Comment("", "x"), Result((replace(RARE, form="x"),)))]
    copies = ((replace(c, id=f"copy-{n}"), result) for n, (c, result) in enumerate(islice(cycle(flagged), flags)))
    while some := list(islice(copies, 1000)):
        _store(store, some, 1000)
    feed = Feed(store)
    pages = {
        "community": _page_ms(store, lambda: feed.present(store.events.flagged(None, 50, ["bench-quiet"])[0])),
        "expression": _page_ms(store, lambda: feed.present(store.events.flagged(None, 50, words=RARE.text)[0])),
    }
    share = sum(bool(result.flags) for _, result in rest) / len(rest)
    return Storage(len(rest), share, each, rate, flags, pages, *_sharing(store))


def _store(store: Store, pairs: Sequence[Pair], size: int = BATCH) -> None:
    consumer = store.queue.consumer(3600)
    for start in range(0, len(pairs), size):
        results = {comment.ref: result for comment, result in pairs[start : start + size]}
        store.queue.submit([comment for comment, _ in pairs[start : start + size]])
        jobs = consumer.take(size).jobs
        consumer.finish([(job, results[job.comment.ref] if job.comment else None) for job in jobs], "0" * 12)


def _memory(store: Store) -> int:
    info = store.connection.redis.info("memory")
    return int(info["used_memory"] - info["mem_clients_normal"] - info["mem_aof_buffer"])


def _redis_seconds(store: Store) -> float:
    info = store.connection.redis.info("cpu")
    return float(info["used_cpu_sys"] + info["used_cpu_user"])


def _page_ms(store: Store, page: Callable[[], object]) -> float:
    times = []
    for _ in range(7):
        before = _redis_seconds(store) + time.process_time()
        page()
        times.append(time.process_time() + _redis_seconds(store) - before)
    return 1000 * statistics.median(times)


def _sharing(store: Store) -> tuple[int, int]:
    """How often a shared glossary is built, and how many of its communities a mute in one reloads."""
    own, names = store.communities, [f"bench-sharer-{n}" for n in range(SHARERS)]
    for name in names:
        own.configure(name, glossary=names[0], by="bench")
    own.add_entries(names[0], [Entry(f"term{n}", "a meaning") for n in range(SHARED_ENTRIES)], by="bench")
    before = (live := LiveCommunities(own)).get_many(names)
    own.mute(names[1], "term1", by="bench")
    after = live.get_many(names)
    built = {id(taught.glossary) for taught in (*before, *after) if taught}
    return len(built), sum(old is not new for old, new in zip(before, after, strict=True))
