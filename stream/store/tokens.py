"""Named, revocable tokens for the API and the dashboard. Only their hashes are stored."""

import hashlib
import json
import re
import secrets
import time
from collections.abc import Collection
from dataclasses import asdict, dataclass, field

from nativelike.model import NativelikeError
from nativelike.stream.access import Access
from nativelike.stream.records import community_name
from nativelike.stream.store.audit import AuditLog
from nativelike.stream.store.connection import Connection
from nativelike.stream.store.layout import parse

PREFIX = "nl_"
ADMIN, LOCAL = "admin", "local"
"""The names, in the audit log, of the token in the settings and of the one in a printed sign-in link."""


@dataclass(frozen=True, slots=True)
class Token:
    name: str
    role: Access
    hash: str = field(repr=False)
    created: float = 0
    communities: tuple[str, ...] | None = None
    """The only ones that it covers. None is all."""


def secret_hash(secret: str) -> str:
    """A fast hash will do: what is stored is always the hash of something long and random."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def new_secret() -> str:
    return PREFIX + secrets.token_urlsafe(24)


class Tokens:
    def __init__(self, connection: Connection) -> None:
        self._redis, self._key, self._audit = connection.redis, connection.key("tokens"), AuditLog(connection)
        self._batch = connection.batch

    def create(self, name: str, role: Access, communities: Collection[str] = (), *, by: str) -> str:
        """The new token's secret, which cannot be had again."""
        if not re.fullmatch(r"\w[\w.@-]{0,63}", name):
            raise NativelikeError("a token's name is 1 to 64 letters, digits, dots, hyphens, underscores or @")
        secret, names = new_secret(), tuple(sorted({community_name(each) for each in communities}))
        if "" in names:
            raise NativelikeError("a community needs a name")
        stored = json.dumps(asdict(Token(name, role, secret_hash(secret), time.time(), names or None)))
        if name in (ADMIN, LOCAL) or self._batch().add("HSETNX", self._key, name, stored).run() != [1]:
            raise NativelikeError(f"the name {name!r} is taken")
        self._audit.record("", "create token", f"{name} ({', '.join([role, *names])})", by=by)
        return secret

    def revoke(self, name: str, *, by: str) -> None:
        """Browsers that signed in with it are signed out too."""
        if not self._redis.hdel(self._key, name):
            raise NativelikeError(f"there is no token named {name!r}")
        self._audit.record("", "revoke token", name, by=by)

    def get(self, name: str) -> Token | None:
        stored = self._redis.hget(self._key, name)
        return _decode(stored) if stored else None

    def all(self) -> list[Token]:
        return sorted(filter(None, map(_decode, self._redis.hvals(self._key))), key=lambda token: token.name)


def _decode(stored: str) -> Token | None:
    """A role that only a later release knows allows nothing here."""
    try:
        return parse(Token, stored)
    except ValueError:
        return None
