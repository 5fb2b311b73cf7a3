"""One signed POST for each flagged comment, and for any other event that the receiver wants."""

import asyncio
import hashlib
import hmac
import json
import time
from contextlib import suppress
from typing import Any

import httpx

from nativelike.model import NativelikeError
from nativelike.stream.platforms.destination import RefusedError, UnavailableError, idempotency_key, retry_after
from nativelike.stream.platforms.webhook.settings import WebhookSettings
from nativelike.stream.settings import reveal
from nativelike.stream.store.events import FlagEvent, Kind

AT_ONCE = 4
_BODY_SECONDS = 0.1
_PASSING = (408, 423, 425)


def signature(secret: str, timestamp: str, body: bytes) -> str:
    return "sha256=" + hmac.new(secret.encode(), timestamp.encode() + b"." + body, hashlib.sha256).hexdigest()


class Webhook:
    """Use from one thread."""

    name, batch = "webhook", AT_ONCE

    def __init__(self, settings: WebhookSettings) -> None:
        try:
            self._url = httpx.URL(settings.need("webhook_url"))
        except httpx.InvalidURL:
            self._url = httpx.URL()
        if self._url.scheme not in ("http", "https") or not self._url.host:
            raise NativelikeError("NATIVELIKE_WEBHOOK_URL must look like https://HOST/PATH")
        self._secret, self._wanted = reveal(settings.webhook_secret), settings.webhook_events
        self._timeout, self._runner = settings.webhook_timeout_seconds, asyncio.Runner()
        # httpx's own limits are for each read, which a receiver that answers a byte at a time never reaches.
        self._client = httpx.AsyncClient(timeout=None, headers={"User-Agent": "nativelike"})

    def wants(self, event: FlagEvent) -> bool:
        return event.kind in self._wanted

    def deliver(self, events: list[FlagEvent]) -> list[Exception | None]:
        async def post_all() -> list[Exception | None]:
            return await asyncio.gather(*map(self._post, events))

        return self._runner.run(post_all())

    def close(self) -> None:
        self._runner.run(self._client.aclose())
        self._runner.close()

    async def _post(self, event: FlagEvent) -> Exception | None:
        body = json.dumps(_body(event)).encode()
        headers = {"Content-Type": "application/json", "Idempotency-Key": idempotency_key(event)}
        headers["Nativelike-Event"] = str(event.kind)
        if self._secret:
            now = str(int(time.time()))
            headers |= {"Nativelike-Timestamp": now, "Nativelike-Signature": signature(self._secret, now, body)}
        request = self._client.build_request("POST", self._url, content=body, headers=headers)
        try:
            async with asyncio.timeout(self._timeout):
                response = await self._client.send(request, stream=True)
        except TimeoutError:
            return UnavailableError(f"no answer within {self._timeout:g} s")
        except httpx.HTTPError as error:
            return UnavailableError(type(error).__name__)
        await _discard_body(response)
        status, asked = response.status_code, response.headers.get("Retry-After")
        if response.is_success:
            return None
        if status == 429 or (status == 503 and asked):
            return UnavailableError(f"HTTP {status}", wait=retry_after(asked, 1))
        return (UnavailableError if response.is_server_error or status in _PASSING else RefusedError)(f"HTTP {status}")


def _body(event: FlagEvent) -> dict[str, Any]:
    if event.kind is Kind.FLAGGED and event.result:
        return event.result.to_dict()
    place = {"community": event.community, "platform": event.platform, "thread": event.thread}
    return {"event": event.kind, "id": event.id, "flags": []} | place


async def _discard_body(response: httpx.Response) -> None:
    """The status says it all, but a connection can be used again only once its answer has been read."""
    with suppress(TimeoutError, httpx.HTTPError):
        async with asyncio.timeout(_BODY_SECONDS):
            async for _ in response.aiter_raw():
                pass
    await response.aclose()
