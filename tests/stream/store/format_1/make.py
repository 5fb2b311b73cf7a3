"""Writes dump.json: what release c265dff stores in Redis for some made-up traffic, and what it then reports.

    git archive c265dff --prefix released/ | tar -x -C /tmp
    python tests/stream/store/format_1/make.py /tmp/released

Everything is written by that release's own code, with its own model, and its bot posts to its own loopback Reddit.
"""

import json
import sys
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

HARD = "Honestly, they fobbed us off with a ballpark figure."


def write(store, site, released):
    from nativelike.model import Detector, Flag, Result
    from nativelike.model.glossary import Entry
    from nativelike.stream.cache import SentenceCache
    from nativelike.stream.optouts import OptOuts
    from nativelike.stream.parsing import Parser
    from nativelike.stream.records import Comment, Unreadable
    from nativelike.stream.sources.reddit_watch import WatchList
    from nativelike.stream.suggestions import Suggestion
    from nativelike.stream.tokens import Access, Tokens
    from nativelike.workers.server.feed import flag_id
    from tests.support.bots import Bot

    assert Path(sys.modules[Comment.__module__].__file__).resolve().is_relative_to(released)
    detector, consumer, own = Detector.load(device="cpu", threads=1), store.queue.consumer(60), store.communities

    def score(*comments):
        store.queue.submit(comments, keep_both=True)
        jobs = consumer.take(100).jobs
        results = detector.scan([job.comment.text for job in jobs], cache=SentenceCache(store.connection))
        consumer.finish(list(zip(jobs, results, strict=True)), detector.version)

    bot = Bot(site, store)
    bot.configure(mode="auto", cooldown_hours=0)
    bot.hear(answered := site.write("I was gobsmacked.", "first"))
    bot.read(waiting := site.write("I am knackered.", "second"))
    WatchList(store.connection, 10).add([answered, waiting])
    OptOuts(store.connection).set("reddit", "shy-writer", True)

    place = {"thread": "t3_a", "link": "https://example.com/1", "author": "a-writer", "created": 1700000000.0}
    score(Comment("1", HARD, "AskUK", **place), Comment("plain", "The bus was late today.", "askuk", **place))
    score(Comment("2", "Ünïcode 🙂\tand a ballpark figure.", "r/AskUK"), Comment("edited", HARD, "bakers"))
    score(Comment("edited", "They gave us a rough number.", "bakers", version=5), Comment("erased", HARD, "bakers"))
    score(Comment("twin", HARD, "bakers"), Comment("twin", "Zebras gave a ballpark figure.", "bakers"))
    store.queue.submit([Comment("erased", deleted=True), Comment("early", deleted=True)])
    store.queue.submit([Comment("odd", "That is so blorptastic.", "bakers"), Comment("poison", "Unlucky.", "Bakers")])
    odd, poison = consumer.take(2).jobs
    unlisted = Flag(11, 22, "blorptastic", None, None, 0.7, 4.0)
    store.dead.add([Unreadable("scoring", "it made the detector raise", id="poison")])
    consumer.finish([(odd, Result((unlisted,))), (poison, None)], detector.version)
    raws = ('{"id": "misnamed", "message": "A pipe dream."}', '{"id": "cut", "text": "Giraffes were', "not a record")
    store.dead.add([Parser().from_json(raw, f"in.jsonl:{line}") for line, raw in enumerate(raws, 1)])

    own.configure("askuk", mode="auto", daily_cap=3, excluded_threads=["t3_x"], by="mod-1")
    own.configure("AskUK", mode="summoned", threshold=0.9, excluded_threads=["t3_y"], by="mod-2")
    own.configure("r/Solo", mode="digest", glossary="AskUK", by="mod-2")
    own.configure("slack:T01AB", mode="auto", by="mod-2")
    own.add_entries("askuk", [Entry("cuppa", "a cup of tea"), Entry("brew", "tea")], by="mod-1")
    own.add_entries("AskUK", [Entry("butty", "a sandwich"), Entry("brew", "a beer")], by="mod-2")
    own.mute("askuk", "dodgy", by="mod-1")
    own.mute("r/AskUK", "Pipe  Dream", by="mod-2")
    first = store.results.get("1")
    own.judge("AskUK", first.flags[-1], True, by="mod-1", id_=flag_id(first.comment, first.flags[-1]))
    own.judge("bakers", unlisted, False, by="mod-1")
    for name in ("askuk", "AskUK"):
        store.suggestions.add(name, Suggestion("ginnel", count=2))
    secret = Tokens(store.connection).create("mod-1", Access.MODERATOR, by="command line")

    delivered, *_ = (webhook := store.events.subscribe("webhook", 60)).take(2)
    webhook.acknowledge([delivered])
    store.queue.submit([Comment("taken", HARD, "Bakers"), Comment("queued", HARD, "bakers")])
    consumer.take(1)
    return {
        "secret": secret,
        "results": [result.to_dict(text=True) for result in store.results],
        "events": [[event.cursor, event.kind, event.id] for event in store.events.since(0)],
        "letters": [asdict(letter) for letter in store.dead],
        "changes": [[change.by, change.action] for change in store.audit.recent()],
        "posts": [[post.id, post.state] for post in bot.log],
        "things": site.things,
    }


def dump(client):
    def stream(key):
        groups = client.xinfo_groups(key)
        pending = {group["name"]: client.xpending_range(key, group["name"], "-", "+", 100) for group in groups}
        ends = {g["name"]: [g["last-delivered-id"], [p["message_id"] for p in pending[g["name"]]]] for g in groups}
        return {"entries": client.xrange(key), "groups": ends}

    readers = {
        "string": client.get,
        "hash": client.hgetall,
        "set": lambda key: sorted(client.smembers(key)),
        "zset": lambda key: dict(client.zrange(key, 0, -1, withscores=True)),
        "stream": stream,
    }
    return [[key, client.type(key), client.pttl(key), readers[client.type(key)](key)] for key in sorted(client.keys())]


def main():
    released = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        (package := Path(folder, "nativelike")).mkdir()
        for part in ("model", "stream", "workers"):
            (package / part).symlink_to(released / part)
        sys.path[:0] = [folder, str(released)]
        from nativelike.stream.store import Store
        from tests.support.posting import PostingReddit
        from tests.support.stores import RedisServer

        server = RedisServer(folder)
        try:
            with PostingReddit() as site:
                (store := Store(server.url)).connection.check()
                seen = write(store, site, released)
                rows = [{"made": time.time()}, seen, *dump(store.connection.redis)]
        finally:
            server.kill()
    Path(__file__).with_name("dump.json").write_text("[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n")


if __name__ == "__main__":
    main()
