"""Who is asking: the token behind a request's header or cookie."""

import hmac
from collections.abc import Mapping

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection

from nativelike.stream.access import Access
from nativelike.stream.connection import Connection
from nativelike.stream.sessions import Sessions
from nativelike.stream.tokens import PREFIX, Token, Tokens, secret_hash

COOKIE = "nativelike_session"


class Keys:
    def __init__(self, connection: Connection, own: Mapping[str, str]) -> None:
        """`own` holds, by name, the secrets of moderators' tokens that this process knows without asking Redis."""
        self.tokens, self.sessions = Tokens(connection), Sessions(connection)
        self._own = {name: Token(name, Access.MODERATOR, secret_hash(secret)) for name, secret in own.items()}

    async def identify(self, request: HTTPConnection) -> Token | None:
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        # Any other scheme is meant for a proxy in front.
        if scheme.lower() == "bearer":
            return await self.verify(secret.encode("latin-1").strip().decode(errors="replace"))
        if cookie := request.cookies.get(COOKIE):
            return await run_in_threadpool(self.sessions.resume, cookie, self._named)
        return None

    async def verify(self, secret: str) -> Token | None:
        found = _match(secret, list(self._own.values()))
        if found or not secret.startswith(PREFIX):
            return found
        return _match(secret, await run_in_threadpool(self.tokens.all))

    def _named(self, name: str) -> Token | None:
        return self._own.get(name) or self.tokens.get(name)


def _match(secret: str, tokens: list[Token]) -> Token | None:
    wanted = secret_hash(secret)
    return next((token for token in tokens if hmac.compare_digest(token.hash, wanted)), None)
