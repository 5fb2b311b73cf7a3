"""Who is asking: the token behind a request's header or cookie."""

import hmac
import logging
from collections.abc import Mapping

from fastapi import HTTPException
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection

from nativelike.stream.access import Access
from nativelike.stream.store.connection import Connection
from nativelike.stream.store.sessions import Sessions
from nativelike.stream.store.tokens import PREFIX, Token, Tokens, secret_hash
from nativelike.workers.server.limits import RateLimit

COOKIE = "nativelike_session"
GUESSES = 10
"""Wrong tokens that one address may send at once. After that it may send one a second."""
_MOST_KNOWN = 10_000
log = logging.getLogger(__name__)


class Keys:
    def __init__(self, connection: Connection, own: Mapping[str, str]) -> None:
        """`own` holds, by name, the secrets of moderators' tokens that this process knows without asking Redis."""
        self.tokens, self.sessions = Tokens(connection), Sessions(connection)
        self._own = {name: Token(name, Access.MODERATOR, secret_hash(secret)) for name, secret in own.items()}
        self._guesses, self._logged = RateLimit(1, GUESSES), RateLimit(1 / 60, GUESSES)
        self._known: set[tuple[str, str]] = set()

    async def identify(self, request: HTTPConnection) -> Token | None:
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        # Any other scheme is meant for a proxy in front.
        if scheme.lower() == "bearer":
            return await self.verify(request, secret.encode("latin-1").strip().decode(errors="replace"))
        if cookie := request.cookies.get(COOKIE):
            return await run_in_threadpool(self.sessions.resume, cookie, self._named)
        return None

    async def verify(self, request: HTTPConnection, secret: str) -> Token | None:
        """Raises 429 for an address that has sent too many wrong tokens.

        A guess must then fail even if it is right. Those who share the address, as behind a proxy, carry on with a
        token that it has already used, or with a named one, which is too long to guess.
        """
        address = request.client.host if request.client else ""
        room, pair = self._guesses.has_room(address), (address, secret_hash(secret))
        found = _match(secret, list(self._own.values())) if room or pair in self._known else None
        if found and len(self._known) < _MOST_KNOWN:
            self._known.add(pair)
        if not found and secret.startswith(PREFIX):
            found = _match(secret, await run_in_threadpool(self.tokens.all))
        if found:
            return found
        if self._logged.allows(address):
            log.warning("a wrong token was refused", extra={"address": address, "throttled": not room})
        if not self._guesses.allows(address):
            raise HTTPException(429, "too many wrong tokens came from this address")
        return None

    def _named(self, name: str) -> Token | None:
        return self._own.get(name) or self.tokens.get(name)


def _match(secret: str, tokens: list[Token]) -> Token | None:
    wanted = secret_hash(secret)
    return next((token for token in tokens if hmac.compare_digest(token.hash, wanted)), None)
