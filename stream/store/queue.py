"""The bounded queue of comments.

A queue entry holds only a slot. The text is in one key that expires, so one deletion purges it from everywhere.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import redis

from nativelike.model import Result
from nativelike.stream.records import FINAL, Comment, Ref, digest
from nativelike.stream.store import layout
from nativelike.stream.store.connection import Connection
from nativelike.stream.store.group import Entry, Member, entry_time
from nativelike.stream.store.layout import Record

AMBIGUOUS = 'several communities have a comment with this id: add "community"'


class Outcome(StrEnum):
    QUEUED = "queued"
    RENAMED = "renamed"
    """Queued under another id, as its own was taken by other text."""
    DUPLICATE = "duplicate"
    STALE = "stale"
    """A later version, or a deletion, is already known."""
    DELETED = "deleted"
    FULL = "full"
    """Not taken: submit it again later."""
    AMBIGUOUS = "ambiguous"
    """A deletion that must name its community. Nothing was deleted."""


@dataclass(frozen=True, slots=True)
class Receipt:
    id: str
    outcome: Outcome
    community: str

    @property
    def ref(self) -> Ref:
        return Ref(self.community, self.id)


@dataclass(frozen=True, slots=True)
class Job:
    entry: str
    slot: str
    comment: Comment | None
    """None if it was edited, deleted or expired while it waited. It must still be finished."""
    waited: float
    community: str = ""
    fault: str | None = None
    """Why this release cannot read it, if so. It has no `comment`, and is to be set aside."""

    @property
    def id(self) -> str:
        return layout.id_in(self.slot)


@dataclass(frozen=True, slots=True)
class Work:
    jobs: Sequence[Job] = ()
    scans: Sequence[str] = ()
    """Tickets for `Scans.take`, to be answered first."""
    reclaimed: bool = False
    """The jobs come from a worker that died, perhaps of one of them."""


@dataclass(frozen=True, slots=True)
class Finished:
    outcome: str
    """stored, dead, expired or superseded."""
    latency: float


class Queue:
    def __init__(self, connection: Connection, limit: int) -> None:
        self._connection, self.limit = connection, limit
        self._submit = connection.script("submit")

    def submit(self, comments: Sequence[Comment], *, keep_both: bool = False) -> list[Receipt]:
        """One receipt for each comment, at once. Safe to repeat. Deletions apply even if the queue or Redis is full.

        A deletion that names no community takes the one comment that has its id. Among several it takes that of its
        own platform, then that of the default community, and is otherwise AMBIGUOUS. If there is none, it takes the
        first to arrive.

        For a source with tombstones, give each record its `key`, which is stored as it is, and `offset`. Then
        `Comment("", deleted=True, key=key, offset=offset)` deletes every comment and dead letter that was stored
        under that key up to that offset, in any community, and spares later ones even if it is delivered again. Give
        it an id too if keys are ids, so that it also finds a comment that came without the key, or has yet to come.
        """
        try:
            reply = self._submit(self._arguments(comments, keep_both)) if comments else []
        except redis.OutOfMemoryError:
            if urgent := [comment for comment in comments if comment.deleted or comment.placeholder]:
                self._submit(self._arguments(urgent, keep_both))
            raise
        return [Receipt(id_, Outcome(outcome), community) for outcome, community, id_ in reply]

    def _arguments(self, comments: Sequence[Comment], keep_both: bool) -> list[Any]:
        args: list[Any] = [self.limit, int(keep_both)]
        for c in comments:
            kind = "deletion" if c.deleted else "placeholder" if c.placeholder else "comment"
            version = layout.version_text(c.version or (FINAL if c.deleted else 0))
            args += [kind, c.community, c.id, version, digest(c.text), layout.about(c)]
            args += ["" if c.deleted else layout.body(c), c.key or "", c.offset]
        return args

    def backlog(self) -> int:
        """Comments waiting or being scored."""
        return int(self._connection.redis.xlen(self._connection.key("jobs")))

    def consumer(self, claim_after: float) -> "Consumer":
        return Consumer(self._connection, claim_after)


class Consumer:
    """A scoring worker's end of the queue."""

    def __init__(self, connection: Connection, claim_after: float) -> None:
        self._connection = connection
        self._queue, self._scans = connection.key("jobs"), connection.key("scans")
        self._member = Member(connection, "score", [self._scans, self._queue], claim_after)
        self._finish, self._attempt = connection.script("finish"), connection.script("attempt")
        self.forget_departed = self._member.forget_departed

    def take(self, size: int, *, wait: float = 0, block: float = 0) -> Work:
        """A batch closes when it has `size` comments, or its first has waited `wait`, or a scan is waiting."""
        if entries := self._member.claim(self._queue, size):
            return Work(self._jobs(entries), reclaimed=True)
        found = self._member.read(size, block)
        scans = self._tickets(found.get(self._scans, []))
        jobs = self._jobs(found.get(self._queue, []))
        if jobs and not scans and len(jobs) < size and jobs[0].waited < wait:
            # Sleeping, as an idle Redis notices a blocked read's timeout only ten times a second.
            time.sleep(wait - jobs[0].waited)
            jobs += self._jobs(self._member.read(size - len(jobs), streams=[self._queue]).get(self._queue, []))
        return Work(jobs, scans)

    def take_scans(self, size: int) -> Work:
        """Only the scans that are waiting now."""
        return Work(scans=self._tickets(self._member.read(size, streams=[self._scans]).get(self._scans, [])))

    def _tickets(self, entries: list[Entry]) -> list[str]:
        # A scan is not worth taking over: its caller will have given up by then.
        if ids := [entry for entry, _ in entries]:
            self._connection.batch().add("XACK", self._scans, "score", *ids).add("XDEL", self._scans, *ids).run()
        return [fields["ticket"] for _, fields in entries]

    def renew(self, jobs: Sequence[Job]) -> None:
        """Say that these are still in hand, so that `claim_after` starts again for them."""
        self._member.renew(self._queue, [job.entry for job in jobs])

    def count_attempt(self, job: Job) -> int:
        """Call before scoring a reclaimed job alone. Returns how many such attempts there have now been."""
        return int(self._attempt([job.slot, job.entry]))

    def finish(self, done: Sequence[tuple[Job, Result | None]], model: str = "") -> list[Finished]:
        """Store and acknowledge. Safe to repeat. A live job with no result is marked dead."""
        if not done:
            return []
        args: list[Any] = [model]
        for job, result in done:
            args += [job.entry, job.slot]
            if job.comment is None or result is None:
                args += ["", "", "", 0, "", "", 0]
                continue
            comment, flags = job.comment, result.flags
            args += [
                "d" + "s" * result.sensitive + "u" * comment.summons,
                "" if flags or comment.summons else layout.body(comment, text=False),
                layout.flag_rows(flags, comment.text),
                len(flags),
                "\n".join({flag.form for flag in flags if flag.form}),
                *layout.listing(flags),
            ]
        now, *outcomes = self._finish(args)
        return [
            Finished(outcome, max(0, int(now) / 1000 - entry_time(job.entry)))
            for (job, _), outcome in zip(done, outcomes, strict=True)
        ]

    def _jobs(self, entries: list[Entry]) -> list[Job]:
        if not entries:
            return []
        keys = [self._connection.key("c", fields["id"]) for _, fields in entries]
        (seconds, micros), texts = self._connection.redis.pipeline(transaction=False).time().mget(keys).execute()
        return [
            _job(entry, fields["id"], Record.split(text), max(0, seconds + micros / 1e6 - entry_time(entry)))
            for (entry, fields), text in zip(entries, texts, strict=True)
        ]


def _job(entry: str, slot: str, record: Record | None, waited: float) -> Job:
    if record is None or (record.state, record.entry) != ("q", entry):
        return Job(entry, slot, None, waited)
    try:
        return Job(entry, slot, record.comment(layout.id_in(slot)), waited, record.community)
    except (ValueError, TypeError):
        fault = "this release cannot read the stored comment, which a later one may have queued"
        return Job(entry, slot, None, waited, record.community, fault)
