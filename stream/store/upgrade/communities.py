"""Format 1's communities: names that are now one are merged, and writers' words leave verdicts and the log."""

import json
import logging
import secrets
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import asdict, replace
from functools import cache

from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.entry import LONGEST_MEANING
from nativelike.model.manifest import SHIPPED
from nativelike.stream.records import community_name, normal
from nativelike.stream.store.communities import LIMITS, UNLISTED, Communities, CommunitySettings, Mode, masked
from nativelike.stream.store.connection import Batch
from nativelike.stream.store.upgrade.steps import PAGE, Steps

log = logging.getLogger(__name__)


def convert(steps: Steps) -> None:
    # Settings go first: they tell which glossaries each community had under its old names.
    _settings(steps)
    for kind, merge in _MERGES.items():
        for name, others in _renamed(steps.names(kind)).items():
            for other in others:
                old, batch = steps.key(kind, other), steps.batch()
                merge(steps, batch, old, steps.key(kind, name))
                steps.commit(batch.add("DEL", old))
    _counts(steps)
    _mutes(steps)
    _words(steps)
    steps.commit(steps.batch().add("SET", steps.key("revision"), secrets.token_hex(8)))


def _name(old: str) -> str:
    return community_name(old) or "default"


def _renamed(names: Iterable[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for old in sorted(names):
        if _name(old) != old:
            found[_name(old)].append(old)
    return found


def _settings(steps: Steps) -> None:
    store, known = Communities(steps.connection), steps.redis.smembers(steps.key("known")) | steps.names("settings")
    glossaries = steps.names("glossary")
    for name, others in _renamed(known).items():
        each = [store.settings(old) for old in [name] * (name in known) + others if old.strip()]
        merged, batch = _quietest(name, each or [CommunitySettings(name)]), steps.batch()
        borrowed = {settings.glossary for settings in each} - {merged.glossary}
        for glossary in sorted(old for old in glossaries if _name(old) in borrowed):
            _entries(steps, batch, steps.key("glossary", glossary), steps.key("glossary", name))
        batch.add("DEL", *(steps.key("settings", old) for old in (name, *others)))
        for field, value in asdict(merged).items():
            if value != getattr(CommunitySettings(name), field):
                batch.add("HSET", steps.key("settings", name), field, json.dumps(value))
        steps.commit(batch.add("SREM", steps.key("known"), *others).add("SADD", steps.key("known"), name))


def _quietest(name: str, each: Sequence[CommunitySettings]) -> CommunitySettings:
    """If they had different glossaries, the community's own is to get the entries of all."""
    listed = [set(s.channels) for s in each if s.channels] or [set()]
    return replace(
        each[0],
        glossary=each[0].glossary if len({s.glossary for s in each}) == 1 else name,
        mode=min((s.mode for s in each), key=list(Mode).index),
        threshold=max((s.threshold for s in each if s.threshold is not None), default=None),
        paused=any(s.paused for s in each),
        channels=tuple(sorted(set.intersection(*listed) or listed[0])),
        moderators_channel=next(filter(None, (s.moderators_channel for s in each)), None),
        excluded_flairs=tuple(flair for s in each for flair in s.excluded_flairs),
        excluded_threads=tuple(thread for s in each for thread in s.excluded_threads),
        **{limit: (min if limit.endswith("cap") else max)(getattr(s, limit) for s in each) for limit in LIMITS},
    )


def _entries(steps: Steps, batch: Batch, old: str, new: str) -> None:
    """One form has one entry, so two meanings are joined if there is room. Else the entry that was there stays."""
    kept = steps.redis.hgetall(new)
    for form, row in steps.redis.hgetall(old).items():
        entry = Entry.from_row(json.loads(row))
        if form in kept:
            first = Entry.from_row(json.loads(kept[form]))
            both = first.meaning if entry.meaning in first.meaning else f"{first.meaning}; {entry.meaning}"
            meaning = both if len(both) <= LONGEST_MEANING else first.meaning
            if meaning != both:
                log.warning("no room for a second meaning", extra={"form": form, "meaning": entry.meaning})
            entry = replace(first, meaning=meaning, tags=tuple(sorted({*first.tags, *entry.tags})))
        batch.add("HSET", new, form, json.dumps(entry.to_row()))


def _fields(steps: Steps, batch: Batch, old: str, new: str) -> None:
    for field, value in steps.redis.hgetall(old).items():
        batch.add("HSETNX", new, field, value)


def _members(steps: Steps, batch: Batch, old: str, new: str) -> None:
    batch.add("SUNIONSTORE", new, new, old)


def _sums(steps: Steps, batch: Batch, old: str, new: str) -> None:
    batch.add("ZUNIONSTORE", new, 2, new, old)
    if (ends := steps.redis.pexpiretime(old)) > 0:
        batch.add("PEXPIREAT", new, max(ends, steps.redis.pexpiretime(new)))


_MERGES: dict[str, Callable[[Steps, Batch, str, str], None]] = {
    "glossary": _entries,
    "mutes": _members,
    "dismissed": _members,
    "verdicts": _fields,
    "suggestions": _fields,
    "suggested": _sums,
    "bot:log": _sums,
}


def _counts(steps: Steps) -> None:
    for day, old in (name.split(":", 1) for name in sorted(steps.names("met"))):
        if _name(old) != old:
            _sums(steps, batch := steps.batch(), steps.key("met", day, old), steps.key("met", day, _name(old)))
            steps.commit(batch.add("DEL", steps.key("met", day, old)))
    for minutes in steps.pages("minute"):
        batch = steps.batch()
        for key in (steps.key("minute", minute) for minute in minutes):
            for field, value in steps.redis.hgetall(key).items():
                kind, _, old = field.partition(":")
                if old and _name(old) != old:
                    batch.add("HINCRBY", key, f"{kind}:{_name(old)}", value).add("HDEL", key, field)
        steps.commit(batch)


def _mutes(steps: Steps) -> None:
    for key in (steps.key("mutes", name) for name in steps.names("mutes")):
        batch = steps.batch()
        for mute in (mute for mute in steps.redis.smembers(key) if normal(mute) != mute):
            batch.add("SADD", key, normal(mute)).add("SREM", key, mute)
        steps.commit(batch)


def _words(steps: Steps) -> None:
    """An expression that no glossary has is a writer's own words."""

    @cache
    def forms() -> Collection[str]:
        own = (form for name in steps.names("glossary") for form in steps.redis.hkeys(steps.key("glossary", name)))
        return {*own, *(normal(entry.form) for entry in Glossary.load(SHIPPED).entries)}

    for key in (steps.key("verdicts", name) for name in steps.names("verdicts")):
        batch = steps.batch()
        for id_, verdict in ((id_, json.loads(text)) for id_, text in steps.redis.hgetall(key).items()):
            if not (words := verdict["expression"]).startswith("\0") and normal(words) not in forms():
                batch.add("HSET", key, id_, json.dumps(verdict | {"expression": masked(words)}))
        steps.commit(batch)
    old = steps.key("upgrade", "audit")
    while entries := steps.redis.xrange(old, count=PAGE):
        batch = steps.batch().add("XDEL", old, *(entry for entry, _ in entries))
        for entry, change in entries:
            change["community"] = change["community"] and _name(change["community"])
            if change["action"] in ("right", "wrong", "undo") and normal(change["detail"]) not in forms():
                change["detail"] = UNLISTED
            batch.add("XADD", steps.key("changes"), entry, *(word for pair in change.items() for word in pair))
        steps.commit(batch)
    steps.commit(steps.batch().add("DEL", old))
