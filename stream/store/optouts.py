"""Writers who asked not to have their comments explained in public. Kept for ever, as hashes."""

import hashlib

from nativelike.stream.store.connection import Connection


class OptOuts:
    def __init__(self, connection: Connection) -> None:
        self._redis, self._key = connection.redis, connection.key("bot", "optouts")
        self._batch = connection.batch

    def has(self, platform: str, author: str | None) -> bool:
        return bool(author and self._redis.sismember(self._key, mark(platform, author)))

    def set(self, platform: str, author: str, out: bool) -> None:
        self._batch().add("SADD" if out else "SREM", self._key, mark(platform, author)).run()


def mark(platform: str, author: str) -> str:
    return hashlib.sha256(f"{platform}:{author.lower()}".encode(errors="replace")).hexdigest()[:32]
