"""What moderators decide: each community's settings, glossary, mutes and verdicts. None of it expires."""

import json
import secrets
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any, TypeVar

from nativelike.model import Flag, NativelikeError
from nativelike.model.glossary import Entry
from nativelike.model.glossary.corrections import is_correction
from nativelike.stream.records import community_name, digest, normal
from nativelike.stream.store.audit import AuditLog
from nativelike.stream.store.connection import Batch, Connection
from nativelike.stream.store.layout import parse

UNLISTED = "(words that the glossary lacks)"
T = TypeVar("T")
_READ_AT: ContextVar[str | None] = ContextVar("read_at", default=None)
"""Within `atomically`: the revision that the next change must still find."""


class _OvertakenError(Exception):
    pass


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
        object.__setattr__(self, "glossary", community_name(self.glossary))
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
    """A glossary's form, or else `masked`."""
    right: bool
    score: float
    features: Mapping[str, float]

    @property
    def shown(self) -> str:
        return UNLISTED if self.expression.startswith("\0") else self.expression


def masked(expression: str) -> str:
    """Stands for a writer's own words, which must not outlive their comment."""
    return "\0" + digest(normal(expression))


def _field(form: str, sense: str) -> str:
    return f"{normal(form)}\t{sense}" if sense else normal(form)


def _setting_in_words(value: object) -> str:
    return ("; ".join(value) if isinstance(value, tuple) else "" if value is None else str(value)) or "(none)"


def _entries_in_words(entries: Sequence[Entry]) -> str:
    if len(entries) > 1:
        return f"{len(entries)} entries: {', '.join(entry.form for entry in entries[:20])}{', …' * (len(entries) > 20)}"
    (entry,) = entries
    more = "; ".join(filter(None, [entry.plain and f"plain words: {entry.plain}", *entry.tags]))
    return f"{entry.form}: {entry.meaning}" + f" ({more})" * bool(more)


class Communities:
    """Every change names who made it, for the audit log. Names are as `community_name` gives them."""

    def __init__(self, connection: Connection) -> None:
        self._redis, self._key, self._audit = connection.redis, connection.key, AuditLog(connection)
        self._batch = connection.batch

    def names(self) -> list[str]:
        """Those that have had a comment scored or a change made."""
        return sorted(self._redis.smembers(self._key("known")))

    def settings(self, name: str) -> CommunitySettings:
        stored = self._redis.hgetall(self._key("settings", name))
        settings = CommunitySettings(name)
        for field, value in stored.items():
            # What only a later release understands is left at its default, which for the mode is silence.
            with suppress(TypeError, ValueError, NativelikeError):
                settings = replace(settings, **{field: json.loads(value)})
        return settings

    def has_chosen_mode(self, name: str) -> bool:
        return bool(self._redis.hexists(self._key("settings", name), "mode"))

    def sharing(self, glossary: str) -> list[str]:
        """The communities that use a glossary."""
        names, pipeline = self.names(), self._redis.pipeline(transaction=False)
        for name in names:
            pipeline.hget(self._key("settings", name), "glossary")
        chosen = zip(names, pipeline.execute(), strict=True)
        return [name for name, own in chosen if (json.loads(own) if own else name) == glossary]

    def atomically(self, action: Callable[[], T]) -> T:
        """Call `action`, which reads and then makes a change, until no other change comes between the two."""
        while True:
            token = _READ_AT.set(self.revision() or "")
            try:
                with suppress(_OvertakenError):
                    return action()
            finally:
                _READ_AT.reset(token)

    def configure(self, name: str, /, *, by: str, **changes: Any) -> CommunitySettings:
        """Change the given fields of CommunitySettings and no others."""
        settings = replace(self.settings(name), **changes)
        if changes:
            detail = ", ".join(f"{field} = {_setting_in_words(getattr(settings, field))}" for field in changes)
            with self._change(name, "configure", detail, by) as change:
                for field in changes:
                    change.add("HSET", self._key("settings", name), field, json.dumps(getattr(settings, field)))
        return settings

    def pause_all(self, paused: bool, *, by: str) -> None:
        with self._change("", "pause" if paused else "resume", "", by) as change:
            change.add("SET", self._key("paused"), int(paused))

    def is_paused(self, name: str | None = None) -> bool:
        """Whether everything is paused, or else the named community."""
        return self._redis.get(self._key("paused")) == "1" or (name is not None and self.settings(name).paused)

    def entries(self, name: str) -> list[Entry]:
        return self.glossary(self.settings(name).glossary)

    def glossary(self, glossary: str) -> list[Entry]:
        rows = self._redis.hgetall(self._key("glossary", glossary))
        return [Entry.from_row(json.loads(rows[form])) for form in sorted(rows)]

    def add_entries(self, name: str, entries: Sequence[Entry], *, by: str) -> None:
        """Each replaces any own entry of its form, or any correction of its sense."""
        if entries:
            action = "correct" if all(map(is_correction, entries)) else "define"
            glossary = self.settings(name).glossary
            with self._change(name, action, _entries_in_words(entries), by, glossary) as change:
                for entry in entries:
                    field = _field(entry.form, entry.id if is_correction(entry) else "")
                    change.add("HSET", self._key("glossary", glossary), field, json.dumps(entry.to_row()))

    def remove_entry(self, name: str, form: str, sense: str = "", *, by: str) -> bool:
        """The own entry of this form, or with `sense` the correction of that one."""
        glossary = self.settings(name).glossary
        if found := bool(self._redis.hexists(self._key("glossary", glossary), _field(form, sense))):
            with self._change(name, "undefine", form, by, glossary) as change:
                change.add("HDEL", self._key("glossary", glossary), _field(form, sense))
        return found

    def mutes(self, name: str) -> frozenset[str]:
        return frozenset(self._redis.smembers(self._key("mutes", name)))

    def mute(self, name: str, expression: str, *, by: str) -> None:
        """`expression` is a Flag.expression. Results that are already stored keep their flags."""
        with self._change(name, "mute", expression, by) as change:
            change.add("SADD", self._key("mutes", name), normal(expression))

    def unmute(self, name: str, expression: str, *, by: str) -> bool:
        if found := bool(self._redis.sismember(self._key("mutes", name), normal(expression))):
            with self._change(name, "unmute", expression, by) as change:
                change.add("SREM", self._key("mutes", name), normal(expression))
        return found

    def verdicts(self, name: str) -> list[StoredVerdict]:
        """Oldest first."""
        stored = (parse(StoredVerdict, text) for text in self._redis.hvals(self._key("verdicts", name)))
        return sorted(stored, key=lambda verdict: (verdict.time, verdict.id))

    def judge(self, name: str, flag: Flag, right: bool, *, by: str, id_: str | None = None) -> StoredVerdict:
        """A verdict with the same `id_` is replaced, so that one flag judged twice counts once."""
        id_ = id_ or secrets.token_hex(8)
        expression = flag.expression if flag.form else masked(flag.text)
        verdict = StoredVerdict(id_, time.time(), by, expression, right, flag.score, dict(flag.features))
        with self._change(name, "right" if right else "wrong", verdict.shown, by) as change:
            change.add("HSET", self._key("verdicts", name), id_, json.dumps(asdict(verdict)))
        return verdict

    def undo_verdict(self, name: str, id_: str, *, by: str) -> bool:
        if found := self._redis.hget(self._key("verdicts", name), id_):
            with self._change(name, "undo", parse(StoredVerdict, found).shown, by) as change:
                change.add("HDEL", self._key("verdicts", name), id_)
        return bool(found)

    def revision(self) -> str | None:
        """Differs after any change to any community."""
        return self._redis.get(self._key("revision"))

    def revisions(self, name: str, glossary: str) -> tuple[str | None, str | None]:
        """Marks of the last change to a community's settings, mutes or verdicts, and of the last to a glossary."""
        own, shared = self._redis.hmget(self._key("revisions"), f"community:{name}", f"glossary:{glossary}")
        return own, shared

    @contextmanager
    def _change(self, name: str, action: str, detail: str, by: str, glossary: str = "") -> Iterator[Batch]:
        batch, revision = self._batch(), secrets.token_hex(8)
        yield batch
        if name:
            batch.add("SADD", self._key("known"), name)
            batch.add(
                "HSET", self._key("revisions"), f"glossary:{glossary}" if glossary else f"community:{name}", revision
            )
        self._audit.added(batch.add("SET", self._key("revision"), revision), name, action, detail, by, glossary)
        if (read_at := _READ_AT.get()) is None:
            batch.run()
        elif batch.run(guard=(self._key("revision"), read_at)) is None:
            raise _OvertakenError
        else:
            _READ_AT.set(revision)
