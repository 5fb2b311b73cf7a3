"""The bounded queue of comments.

A queue entry holds only an id. The text is in one key that expires, so one deletion purges it from everywhere.
"""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from nativelike.model import Result
from nativelike.stream.connection import Connection
from nativelike.stream.group import Entry, Member, entry_time
from nativelike.stream.records import FINAL, Comment, digest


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


@dataclass(frozen=True, slots=True)
class Receipt:
    id: str
    outcome: Outcome


@dataclass(frozen=True, slots=True)
class Job:
    entry: str
    id: str
    comment: Comment | None
    """None if it was edited, deleted or expired while it waited. It must still be finished."""
    waited: float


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
        """One receipt for each comment, at once. Safe to repeat. Deletions apply even when the queue is full."""
        args: list[Any] = [self.limit, int(keep_both)]
        for c in comments:
            about = json.dumps([c.community, c.platform, c.channel, c.thread])
            version = float(c.version or (FINAL if c.deleted else 0))
            args += [c.id, repr(version), digest(c.text), about, "" if c.deleted else c.to_json()]
        reply = self._submit(args) if comments else []
        return [Receipt(id_, Outcome(outcome)) for outcome, id_ in zip(reply[::2], reply[1::2], strict=True)]

    def backlog(self) -> int:
        """Comments waiting or being scored."""
        return int(self._connection.redis.xlen(self._connection.key("queue")))

    def consumer(self, claim_after: float) -> "Consumer":
        return Consumer(self._connection, claim_after)


class Consumer:
    """A scoring worker's end of the queue."""

    def __init__(self, connection: Connection, claim_after: float) -> None:
        self._connection = connection
        self._queue, self._scans = connection.key("queue"), connection.key("scans")
        self._member = Member(connection, "score", [self._scans, self._queue], claim_after)
        self._finish, self._attempt = connection.script("finish"), connection.script("attempt")
        self.forget_departed = self._member.forget_departed

    def take(self, size: int, *, wait: float = 0, block: float = 0) -> Work:
        """A batch closes when it has `size` comments, or its first has waited `wait`, or a scan is waiting."""
        if entries := self._member.claim(self._queue, size):
            return Work(self._jobs(entries), reclaimed=True)
        found = self._member.read(size, block)
        scans = [fields["ticket"] for _, fields in found.get(self._scans, ())]
        if scans:
            # A scan is not worth taking over: its caller will have given up by then.
            ids = [entry for entry, _ in found[self._scans]]
            self._connection.redis.pipeline().xack(self._scans, "score", *ids).xdel(self._scans, *ids).execute()
        jobs = self._jobs(found.get(self._queue, []))
        if jobs and not scans and len(jobs) < size and jobs[0].waited < wait:
            # Sleeping, as an idle Redis notices a blocked read's timeout only ten times a second.
            time.sleep(wait - jobs[0].waited)
            jobs += self._jobs(self._member.read(size - len(jobs), streams=[self._queue]).get(self._queue, []))
        return Work(jobs, scans)

    def count_attempt(self, job: Job) -> int:
        """Call before scoring a reclaimed job alone. Returns how many such attempts there have now been."""
        return int(self._attempt([job.id, job.entry]))

    def finish(self, done: Sequence[tuple[Job, Result | None]], model: str = "") -> list[Finished]:
        """Store and acknowledge. Safe to repeat. A live job with no result is marked dead."""
        args: list[Any] = []
        for job, result in done:
            args += [job.entry, job.id]
            if job.comment is None or result is None:
                args += ["", "", "", 0, "", "", 0, model]
                continue
            comment, flags = job.comment, result.flags
            args += [
                comment.community,
                "" if flags or comment.summons else replace(comment, text="", author=None).to_json(),
                json.dumps([flag.to_dict(features=True) for flag in flags]),
                len(flags),
                "\n".join({flag.form for flag in flags if flag.form}),
                " ".join(result.cache_keys),
                int(comment.summons),
                model,
            ]
        if not args:
            return []
        now, *outcomes = self._finish(args)
        return [
            Finished(outcome, max(0, int(now) / 1000 - entry_time(job.entry)))
            for (job, _), outcome in zip(done, outcomes, strict=True)
        ]

    def _jobs(self, entries: list[Entry]) -> list[Job]:
        if not entries:
            return []
        pipeline = self._connection.redis.pipeline(transaction=False).time()
        for _, fields in entries:
            pipeline.hmget(self._connection.key("comment", fields["id"]), "state", "entry", "comment")
        (seconds, micros), *rows = pipeline.execute()
        return [
            Job(
                entry,
                fields["id"],
                Comment.from_json(comment) if (state, current) == ("queued", entry) else None,
                max(0, seconds + micros / 1e6 - entry_time(entry)),
            )
            for (entry, fields), (state, current, comment) in zip(entries, rows, strict=True)
        ]
