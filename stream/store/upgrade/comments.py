"""Format 1's comments, results and dead letters. Its ids were unique, so each is its own slot."""

import json
import re
from dataclasses import asdict, replace

from nativelike.model import Flag
from nativelike.stream.records import FINAL, Comment, community_name
from nativelike.stream.store import layout
from nativelike.stream.store.connection import Batch
from nativelike.stream.store.dead import SCORING, DeadLetter, traceable
from nativelike.stream.store.events import START, Events, Kind
from nativelike.stream.store.layout import Record, parse
from nativelike.stream.store.results import Results
from nativelike.stream.store.upgrade.steps import PAGE, Steps

_STATES = {"queued": "q", "done": "d", "dead": "x"}


def convert(steps: Steps) -> None:
    for kind in ("sentence", "letters"):
        for names in steps.pages(kind):
            steps.commit(steps.batch().add("DEL", *(steps.key(kind, name) for name in names)))
    _records(steps)
    _order(steps)
    _listing(steps)
    _letters(steps)


def _records(steps: Steps) -> None:
    for ids in steps.pages("comment"):
        pipeline, batch = steps.redis.pipeline(transaction=False), steps.batch()
        for id_ in ids:
            pipeline.pexpiretime(steps.key("comment", id_)).hgetall(steps.key("comment", id_))
        found = pipeline.execute()
        for id_, ends, old in zip(ids, found[::2], found[1::2], strict=True):
            if old:
                _record(steps, batch.add("DEL", steps.key("comment", id_)), id_, old, ends)
        steps.commit(batch)


def _record(steps: Steps, batch: Batch, id_: str, old: dict[str, str], ends: int) -> None:
    expiry, version = ("PXAT", ends) if ends > 0 else (), layout.version_text(float(old["version"]))
    if old["state"] == "deleted":
        batch.add("SET", steps.key("gone", id_), version, *expiry)
        return
    comment, state = parse(Comment, old["comment"]), _STATES[old["state"]]
    flags = [parse(Flag, flag) for flag in json.loads(old["flags"])]
    marks = "c" * ("model" in old) + {"now": "fo", "once": "o"}.get(old.get("flagged", ""), "")
    record = Record(
        state,
        comment.community,
        version,
        old["digest"],
        old["entry"],
        marks + "p" * (float(version) >= FINAL),
        old.get("attempts", ""),
        old.get("twins", ""),
        about=layout.about(comment),
        model=old.get("model", ""),
        flags=layout.flag_rows(flags, comment.text),
        body=layout.body(comment, text=state != "d" or bool(comment.text)),
    )
    batch.add("SET", steps.key("c", id_), "\t".join(record), *expiry)
    if expiry and (twin := re.fullmatch(r"(.+)~([0-9a-f]{16})", id_)):
        # Its id may have been taken by another community's comment, which a deletion in this one never reads.
        twins = steps.key("twins", f"{comment.community}\n{twin[1]}")
        batch.add("APPEND", twins, f" {twin[2]}").add("PEXPIRE", twins, steps.connection.retention_ms)
    milliseconds, sequence = old["entry"].split("-")
    batch.add("ZADD", steps.key("upgrade", "order"), 0, f"{milliseconds:0>15}-{sequence:0>9} {id_}")


def _order(steps: Steps) -> None:
    order, received = steps.key("upgrade", "order"), steps.key("received")
    while members := steps.redis.zrange(order, 0, PAGE):
        batch = steps.batch().add("ZREM", order, *members)
        for entry, id_ in (member.split(" ", 1) for member in members):
            batch.add("XADD", received, "-".join(str(int(part)) for part in entry.split("-")), "id", id_)
        steps.commit(batch)


def _listing(steps: Steps) -> None:
    """This alone needs no guard: it is safe to repeat, and does nothing to a comment that has changed."""
    events, relist, cursor = Events(steps.connection), steps.connection.script("relist"), START
    while entries := steps.redis.xrange(steps.key("events"), f"({cursor}", "+", PAGE):
        args = []
        for (cursor, fields), event in zip(entries, events.join(entries), strict=True):
            if event.kind is Kind.FLAGGED and event.result:
                args += [fields["id"], fields["entry"], cursor, *layout.listing(event.result.flags)]
        relist(args)
        steps.commit(steps.batch())


def _letters(steps: Steps) -> None:
    index = steps.key("upgrade", "dead")
    while keys := steps.redis.zrange(index, 0, PAGE):
        batch = steps.batch().add("ZREM", index, *keys)
        for key in (steps.key("letter", key) for key in keys):
            ends, text = steps.redis.pexpiretime(key), steps.redis.get(key)
            if not text:
                continue
            letter, ids = traceable(old := parse(DeadLetter, text))
            letter = replace(letter, raw=old.raw)
            if letter.place == SCORING and (record := Results(steps.connection).records(ids)[0]):
                letter = replace(letter, community=community_name(record.community))
            if not letter.id and any(steps.redis.exists(steps.key("gone", id_)) for id_ in ids):
                batch.add("DEL", key)
                continue
            batch.add("SET", key, json.dumps(asdict(letter)), "PXAT", ends)
            batch.add("ZADD", steps.key("letters"), letter.time, letter.member)
            for id_ in ids:
                batch.add("SADD", steps.key("naming", id_), letter.member)
                batch.add("PEXPIREAT", steps.key("naming", id_), ends)
        steps.commit(batch)
