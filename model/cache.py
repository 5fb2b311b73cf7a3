"""The sentence cache, as the detector sees it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from typing import Protocol

from nativelike.model.windows import Finding

FORMAT = 2
"""Part of every key. Raise it when findings change for the same model files, so that old values go unused."""


class Cache(Protocol):
    def get_many(self, keys: Sequence[str]) -> Sequence[bytes | None]: ...

    def put_many(self, items: Mapping[str, bytes]) -> None: ...


def cache_key(version: str, method: str, tokens: Sequence[str]) -> str:
    return hashlib.blake2b(" ".join((str(FORMAT), version, method, *tokens)).encode(), digest_size=16).hexdigest()


def encode(findings: Sequence[Finding]) -> bytes:
    return json.dumps([astuple(finding) for finding in findings], separators=(",", ":")).encode()


def decode(value: bytes) -> list[Finding]:
    return [Finding(*fields) for fields in json.loads(value)]
