"""What moderators decide: each community's settings, glossary, mutes and verdicts. None of it expires."""

import json
import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any

from nativelike.model import Flag, NativelikeError
from nativelike.model.community import Community, Verdict
from nativelike.model.glossary import Entry
from nativelike.model.text.folding import fold
from nativelike.stream.audit import AuditLog
from nativelike.stream.connection import Connection


class Mode(StrEnum):
    WATCH = "watch"
    DIGEST = "digest"
    SUMMONED = "summoned"
    AUTO = "auto"


LIMITS = {
    "thread_cap": (1, 25),
    "daily_cap": (0, 1000),
    "cooldown_hours": (0, 720),
    "thread_answer_cap": (0, 100),
    "daily_answer_cap": (0, 10_000),
    "digest_hours": (1, 48),
}


def check_can_post(connection: Connection, mode: Mode | str) -> None:
    """Raise NativelikeError if `mode` posts and the store would forget what was posted."""
    if connection.embedded and mode != Mode.WATCH:
        raise NativelikeError(
            f"the mode {mode} posts, and the in-memory store would forget replies and opt-outs at a restart;"
            " start with `nativelike run --data-dir DIR`, or set NATIVELIKE_REDIS_URL"
        )


@dataclass(frozen=True, slots=True)
class CommunitySettings:
    """These govern what is posted. Scoring goes on whatever they say."""

    glossary: str
    """The name of its own glossary: its own name, unless it shares another."""
    mode: Mode = Mode.WATCH
    threshold: float | None = None
    """The least Flag.score worth posting; None is the model's own level. Unasked posts never go below strict."""
    paused: bool = False
    channels: tuple[str, ...] = ()
    """The only chat channels in which the bot may post unasked. Empty means all that it reads."""
    moderators_channel: str | None = None
    """The chat channel for digests, summaries and alerts."""
    excluded_flairs: tuple[str, ...] = ()
    excluded_threads: tuple[str, ...] = ()
    """Ids of threads, or of whole chat channels."""
    thread_cap: int = 8
    """The most expressions in one thread's glossary."""
    daily_cap: int = 10
    """The most unasked posts in any 24 hours."""
    cooldown_hours: float = 24
    """How long before an expression is explained unasked again."""
    thread_answer_cap: int = 5
    """The most public answers in one thread."""
    daily_answer_cap: int = 100
    digest_hours: float = 24

    def __post_init__(self) -> None:
        if self.mode not in tuple(Mode):
            raise NativelikeError(f"the mode must be one of {', '.join(Mode)}")
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise NativelikeError("the threshold must be between 0 and 1")
        if not self.glossary:
            raise NativelikeError("a glossary needs a name")
        for name, (least, most) in LIMITS.items():
            if not least <= getattr(self, name) <= most:
                raise NativelikeError(f"{name} must be between {least} and {most}")
        object.__setattr__(self, "mode", Mode(self.mode))
        for name in ("channels", "excluded_flairs", "excluded_threads"):
            object.__setattr__(self, name, tuple(dict.fromkeys(filter(None, getattr(self, name)))))


@dataclass(frozen=True, slots=True)
class StoredVerdict:
    id: str
    time: float
    by: str
    expression: str
    right: bool
    score: float
    features: Mapping[str, float]


def normal(expression: str) -> str:
    return " ".join(fold(expression).split())


class Communities:
    """Every change names who made it, for the audit log."""

    def __init__(self, connection: Connection) -> None:
        self._redis, self._key, self._audit = connection.redis, connection.key, AuditLog(connection)

    def names(self) -> list[str]:
        """Those that have had a comment scored or a change made."""
        return sorted(self._redis.smembers(self._key("communities")))

    def settings(self, name: str) -> CommunitySettings:
        stored = self._redis.hgetall(self._key("settings", name))
        return replace(CommunitySettings(name), **{field: json.loads(value) for field, value in stored.items()})

    def configure(self, name: str, /, *, by: str, **changes: Any) -> CommunitySettings:
        """Change the given fields of CommunitySettings and no others."""
        settings = replace(self.settings(name), **changes)
        if changes:
            detail = ", ".join(f"{field} = {value}" for field, value in changes.items())
            with self._change(name, "configure", detail, by) as change:
                change.hset(self._key("settings", name), mapping={f: json.dumps(v) for f, v in changes.items()})
        return settings

    def pause_all(self, paused: bool, *, by: str) -> None:
        with self._change("", "pause" if paused else "resume", "", by) as change:
            change.set(self._key("paused"), int(paused))

    def is_paused(self, name: str | None = None) -> bool:
        """Whether everything is paused, or else the named community."""
        return self._redis.get(self._key("paused")) == "1" or (name is not None and self.settings(name).paused)

    def entries(self, name: str) -> list[Entry]:
        rows = self._redis.hgetall(self._glossary(name))
        return [Entry.from_row(json.loads(rows[form])) for form in sorted(rows)]

    def add_entries(self, name: str, entries: Sequence[Entry], *, by: str) -> None:
        """Add to the community's glossary, replacing any entry of the same form."""
        if entries:
            detail = f"{entries[0].form}: {entries[0].meaning}" if len(entries) == 1 else f"{len(entries)} entries"
            with self._change(name, "define", detail, by) as change:
                change.hset(self._glossary(name), mapping={normal(e.form): json.dumps(e.to_row()) for e in entries})

    def remove_entry(self, name: str, form: str, *, by: str) -> bool:
        if found := bool(self._redis.hexists(self._glossary(name), normal(form))):
            with self._change(name, "undefine", form, by) as change:
                change.hdel(self._glossary(name), normal(form))
        return found

    def mutes(self, name: str) -> frozenset[str]:
        return frozenset(self._redis.smembers(self._key("mutes", name)))

    def mute(self, name: str, expression: str, *, by: str) -> None:
        """`expression` is a Flag.expression. Results that are already stored keep their flags."""
        with self._change(name, "mute", expression, by) as change:
            change.sadd(self._key("mutes", name), expression)

    def unmute(self, name: str, expression: str, *, by: str) -> bool:
        if found := bool(self._redis.sismember(self._key("mutes", name), expression)):
            with self._change(name, "unmute", expression, by) as change:
                change.srem(self._key("mutes", name), expression)
        return found

    def verdicts(self, name: str) -> list[StoredVerdict]:
        """Oldest first."""
        stored = (StoredVerdict(**json.loads(text)) for text in self._redis.hvals(self._key("verdicts", name)))
        return sorted(stored, key=lambda verdict: (verdict.time, verdict.id))

    def judge(self, name: str, flag: Flag, right: bool, *, by: str, id_: str | None = None) -> StoredVerdict:
        """A verdict with the same `id_` is replaced, so that one flag judged twice counts once."""
        id_ = id_ or secrets.token_hex(8)
        verdict = StoredVerdict(id_, time.time(), by, flag.expression, right, flag.score, dict(flag.features))
        with self._change(name, "right" if right else "wrong", flag.expression, by) as change:
            change.hset(self._key("verdicts", name), id_, json.dumps(asdict(verdict)))
        return verdict

    def undo_verdict(self, name: str, id_: str, *, by: str) -> bool:
        if found := self._redis.hget(self._key("verdicts", name), id_):
            with self._change(name, "undo", json.loads(found)["expression"], by) as change:
                change.hdel(self._key("verdicts", name), id_)
        return bool(found)

    def revision(self) -> str | None:
        """Differs after any change to any community."""
        return self._redis.get(self._key("revision"))

    def _glossary(self, name: str) -> str:
        return self._key("glossary", self.settings(name).glossary)

    @contextmanager
    def _change(self, name: str, action: str, detail: str, by: str) -> Iterator[Any]:
        pipeline = self._redis.pipeline()
        yield pipeline
        if name:
            pipeline.sadd(self._key("communities"), name)
        self._audit.record(name, action, detail, by=by, pipeline=pipeline)
        pipeline.set(self._key("revision"), secrets.token_hex(8)).execute()


class LiveCommunities:
    """The detector's view of each community, rebuilt only when it changes. Use from one thread."""

    _KEPT = 5000

    def __init__(self, communities: Communities) -> None:
        self._communities = communities
        self._known: dict[str, tuple[str | None, object, Community | None]] = {}

    def get_many(self, names: Sequence[str | None]) -> list[Community | None]:
        """As of now, for one round trip if nothing has changed. None for a community with nothing of its own."""
        revision = self._communities.revision()
        if len(self._known) > self._KEPT:
            self._known.clear()
        return [self._get(name, revision) if name and revision else None for name in names]

    def _get(self, name: str, revision: str) -> Community | None:
        seen, parts, community = self._known.get(name, (None, None, None))
        if seen != revision:
            store = self._communities
            entries, mutes, verdicts = now = store.entries(name), store.mutes(name), store.verdicts(name)
            if now != parts:
                judged = tuple(Verdict(v.expression, v.right, v.score, v.features) for v in verdicts)
                community = Community(entries=tuple(entries), mutes=mutes, verdicts=judged) if any(now) else None
            self._known[name] = (revision, now, community)
        return community
