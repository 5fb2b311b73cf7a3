"""Scans on request: answered by a scoring worker ahead of the backlog, and neither kept nor cached."""

import json
import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from nativelike.model import MAX_CHARACTERS, Flag, Method, NativelikeError, Result, Sentence, TextTooLongError
from nativelike.model.results import Markup, WordScore
from nativelike.stream.connection import MAX_BLOCK_SECONDS, Connection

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


class Scans:
    def __init__(self, connection: Connection) -> None:
        self._redis, self._key = connection.redis, connection.key

    def scan(self, request: ScanRequest, timeout: float = 10) -> Result:
        """Blocks until the answer comes. Raises TextTooLongError, ScanTimeoutError, or NativelikeError if it failed."""
        if len(request.text) > MAX_CHARACTERS:
            raise TextTooLongError(f"the text has {len(request.text):,} characters; the limit is {MAX_CHARACTERS:,}")
        ticket, deadline = secrets.token_hex(12), time.monotonic() + timeout
        pipeline = self._redis.pipeline()
        pipeline.set(self._key("scan", ticket), json.dumps(asdict(request)), px=max(1, int(timeout * 1000)))
        pipeline.xadd(self._key("scans"), {"ticket": ticket}, maxlen=_MAX_TICKETS).execute()
        while (left := deadline - time.monotonic()) > 0.005:
            if reply := self._redis.blpop([self._key("reply", ticket)], min(left, MAX_BLOCK_SECONDS)):
                return _decode(reply[1])
        raise ScanTimeoutError(f"no scoring worker answered within {timeout:g} seconds")

    def take(self, tickets: Sequence[str]) -> dict[str, ScanRequest]:
        """For scoring workers: the requests whose callers are still waiting."""
        keys = [self._key("scan", ticket) for ticket in tickets]
        found, _ = self._redis.pipeline().mget(keys).delete(*keys).execute()
        requests = {ticket: json.loads(text) for ticket, text in zip(tickets, found, strict=True) if text}
        return {
            ticket: ScanRequest(**data | {"markup": Markup(data["markup"]), "method": Method(data["method"])})
            for ticket, data in requests.items()
        }

    def answer(self, answers: Mapping[str, Result | str]) -> None:
        """For scoring workers: a result, or the cause of a failure, for each ticket."""
        pipeline = self._redis.pipeline()
        for ticket, answer in answers.items():
            reply = answer if isinstance(answer, str) else asdict(answer)
            pipeline.rpush(self._key("reply", ticket), json.dumps(reply))
            pipeline.expire(self._key("reply", ticket), _REPLY_SECONDS)
        pipeline.execute()


def _decode(text: str) -> Result:
    reply = json.loads(text)
    if isinstance(reply, str):
        raise NativelikeError(f"the text could not be scanned: {reply}")
    return Result(
        tuple(Flag.from_dict(flag) for flag in reply["flags"]),
        tuple(Sentence(**sentence) for sentence in reply["sentences"]),
        tuple(WordScore(**word) for word in reply["heat"]),
    )
