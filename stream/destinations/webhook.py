"""One signed POST for each flagged comment."""

import hashlib
import hmac
import json
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from nativelike.model import NativelikeError
from nativelike.stream.destinations import RefusedError, UnavailableError, idempotency_key, retry_after
from nativelike.stream.events import FlagEvent, Kind

AT_ONCE = 4
TIMEOUT_SECONDS = 10


def signature(secret: str, timestamp: str, body: bytes) -> str:
    return "sha256=" + hmac.new(secret.encode(), timestamp.encode() + b"." + body, hashlib.sha256).hexdigest()


class Webhook:
    name = "webhook"

    def __init__(self, url: str, secret: str | None) -> None:
        try:
            self._url = httpx.URL(url)
        except httpx.InvalidURL:
            self._url = httpx.URL()
        if self._url.scheme not in ("http", "https") or not self._url.host:
            raise NativelikeError("NATIVELIKE_WEBHOOK_URL must look like https://HOST/PATH")
        self._secret, self._pool = secret, ThreadPoolExecutor(AT_ONCE)
        self._client = httpx.Client(timeout=TIMEOUT_SECONDS, headers={"User-Agent": "nativelike"})

    def deliver(self, events: list[FlagEvent]) -> list[Exception | None]:
        return list(self._pool.map(self._post, events))

    def close(self) -> None:
        self._pool.shutdown()
        self._client.close()

    def _post(self, event: FlagEvent) -> Exception | None:
        if event.kind is not Kind.FLAGGED or event.result is None:
            return None
        body = json.dumps(event.result.to_dict()).encode()
        headers = {"Content-Type": "application/json", "Idempotency-Key": idempotency_key(event)}
        if self._secret:
            now = str(int(time.time()))
            headers |= {"Nativelike-Timestamp": now, "Nativelike-Signature": signature(self._secret, now, body)}
        try:
            response = self._client.post(self._url, content=body, headers=headers)
        except httpx.HTTPError as error:
            return UnavailableError(type(error).__name__)
        status, asked = response.status_code, response.headers.get("Retry-After")
        if response.is_success:
            return None
        if status == 429 or (status == 503 and asked):
            return UnavailableError(f"HTTP {status}", wait=retry_after(asked, 1))
        return (UnavailableError if response.is_server_error else RefusedError)(f"HTTP {status}")
