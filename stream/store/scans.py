"""Scans on request: answered by a scoring worker ahead of the backlog, and neither kept nor cached."""

import json
import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from nativelike.model import MAX_CHARACTERS, Method, NativelikeError, Result, TextTooLongError
from nativelike.model.results import Markup
from nativelike.stream.store.connection import MAX_BLOCK_SECONDS, Connection
from nativelike.stream.store.layout import parse

_REPLY_SECONDS = 10
_MAX_TICKETS = 10_000


class ScanTimeoutError(NativelikeError):
    """No scoring worker answered in time."""


@dataclass(frozen=True, slots=True)
class ScanRequest:
    text: str
    markup: Markup = Markup.REDDIT
    community: str | None = None
    method: Method = Method.DEFAULT
    strict: bool = False
    explain: bool = False
    asked: bool = False


class Scans:
    def __init__(self, connection: Connection) -> None:
        self._redis, self._key = connection.redis, connection.key
        self._batch = connection.batch

    def scan(self, request: ScanRequest, timeout: float = 10) -> Result:
        """Blocks until the answer comes. Raises TextTooLongError, ScanTimeoutError, or NativelikeError if it failed."""
        return self.scan_many([request], timeout)[0]

    def scan_many(self, requests: Sequence[ScanRequest], timeout: float = 10) -> list[Result]:
        """As `scan`. They are sent together, so that a worker scores them in batches."""
        for number, request in enumerate(requests, 1):
            if (size := len(request.text)) > MAX_CHARACTERS:
                which = f"text {number}" if len(requests) > 1 else "the text"
                raise TextTooLongError(f"{which} has {size:,} characters; the limit is {MAX_CHARACTERS:,}")
        tickets, deadline = [secrets.token_hex(12) for _ in requests], time.monotonic() + timeout
        pipeline = self._redis.pipeline()
        for ticket, request in zip(tickets, requests, strict=True):
            pipeline.set(self._key("scan", ticket), json.dumps(asdict(request)), px=max(1, int(timeout * 1000)))
            pipeline.xadd(self._key("scans"), {"ticket": ticket}, maxlen=_MAX_TICKETS)
        pipeline.execute()
        keys = [self._key("reply", ticket) for ticket in tickets]
        replies: dict[str, str] = {}
        while waiting := [key for key in keys if key not in replies]:
            if (left := deadline - time.monotonic()) <= 0.005:
                raise ScanTimeoutError(f"no scoring worker answered within {timeout:g} seconds")
            if reply := self._redis.blpop(waiting, min(left, MAX_BLOCK_SECONDS)):
                replies[reply[0]] = reply[1]
        return [_decode(replies[key]) for key in keys]

    def take(self, tickets: Sequence[str]) -> dict[str, ScanRequest]:
        """For scoring workers: the requests whose callers are still waiting."""
        keys = [self._key("scan", ticket) for ticket in tickets]
        found, _ = self._redis.pipeline(transaction=False).mget(keys).delete(*keys).execute()
        requests: dict[str, ScanRequest] = {}
        for ticket, text in zip(tickets, found, strict=True):
            try:
                requests |= {ticket: parse(ScanRequest, text)} if text else {}
            except ValueError:
                self.answer({ticket: "the scoring worker's release cannot read this request"})
        return requests

    def answer(self, answers: Mapping[str, Result | str]) -> None:
        """For scoring workers: a result, or the cause of a failure, for each ticket."""
        # A scorer that waited here for room would stop draining the queue, which is what makes room.
        batch = self._batch()
        for ticket, answer in answers.items():
            reply = answer if isinstance(answer, str) else asdict(answer)
            batch.add("RPUSH", self._key("reply", ticket), json.dumps(reply))
            batch.add("EXPIRE", self._key("reply", ticket), _REPLY_SECONDS)
        batch.run()


def _decode(text: str) -> Result:
    reply = json.loads(text)
    if isinstance(reply, str):
        raise NativelikeError(f"the text could not be scanned: {reply}")
    return parse(Result, reply)
