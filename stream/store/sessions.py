"""Signed-in browsers. A session lasts only as long as the token that opened it."""

import hmac
import secrets
from collections.abc import Callable

from nativelike.stream.store.connection import Connection
from nativelike.stream.store.tokens import Token, secret_hash


class Sessions:
    def __init__(self, connection: Connection) -> None:
        self._redis, self._key = connection.redis, connection.key
        self._batch = connection.batch

    def open(self, token: Token, seconds: float) -> str:
        """The value for the browser's cookie, which is not stored."""
        cookie = secrets.token_urlsafe(32)
        stored = f"{token.name} {_proof(cookie, token)}"
        self._batch().add(
            "SET", self._key("session", secret_hash(cookie)), stored, "PX", max(1, int(seconds * 1000))
        ).run()
        return cookie

    def resume(self, cookie: str, token_named: Callable[[str], Token | None]) -> Token | None:
        stored = self._redis.get(self._key("session", secret_hash(cookie)))
        if not stored:
            return None
        name, proof = stored.split()
        token = token_named(name)
        return token if token and hmac.compare_digest(proof, _proof(cookie, token)) else None

    def close(self, cookie: str) -> None:
        self._redis.delete(self._key("session", secret_hash(cookie)))


def _proof(cookie: str, token: Token) -> str:
    """Keyed by the cookie, so that Redis holds nothing against which to guess a short NATIVELIKE_TOKEN."""
    return hmac.digest(cookie.encode(), token.hash.encode(), "sha256").hex()
