"""The cache of scored passages, as the detector sees it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from typing import Protocol

from nativelike.model.scanning.windows import Finding, Found
from nativelike.model.text.passages import Passage

FORMAT = 4
"""Part of every key. Raise it when findings change for the same model files, so that old values go unused."""


class Cache(Protocol):
    def get_many(self, keys: Sequence[str]) -> Sequence[bytes | None]: ...

    def put_many(self, items: Mapping[str, bytes]) -> None: ...


def cache_key(version: str, method: str, passage: Passage) -> str:
    parts = (str(FORMAT), version, method, *map(str, map(len, passage.sentences)), "", *passage.written)
    return hashlib.blake2b("\n".join(parts).encode(), digest_size=16).hexdigest()


def encode(found: Found) -> bytes:
    return json.dumps([int(found.sensitive), *map(astuple, found.findings)], separators=(",", ":")).encode()


def decode(value: bytes) -> Found:
    sensitive, *findings = json.loads(value)
    return Found([Finding(*fields) for fields in findings], bool(sensitive))
