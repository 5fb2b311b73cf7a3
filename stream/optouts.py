"""Writers who asked not to have their comments explained in public. Kept for ever, as hashes."""

import hashlib

from nativelike.stream.connection import Connection


class OptOuts:
    def __init__(self, connection: Connection) -> None:
        self._redis, self._key = connection.redis, connection.key("bot", "optouts")

    def has(self, platform: str, author: str | None) -> bool:
        return bool(author and self._redis.sismember(self._key, _mark(platform, author)))

    def set(self, platform: str, author: str, out: bool) -> None:
        (self._redis.sadd if out else self._redis.srem)(self._key, _mark(platform, author))


def _mark(platform: str, author: str) -> str:
    return hashlib.sha256(f"{platform}:{author.lower()}".encode(errors="replace")).hexdigest()[:32]
