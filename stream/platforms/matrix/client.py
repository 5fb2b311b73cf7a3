"""The mautrix client, for use from threads, and what its errors mean."""

import asyncio
import itertools
import json
import re
from collections.abc import Coroutine, Iterator
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from functools import cached_property
from threading import Event, Thread
from typing import Any, TypeVar

import aiohttp
from mautrix.api import HTTPAPI, Method, Path, PathBuilder
from mautrix.errors import MatrixError

from nativelike.model import NativelikeError
from nativelike.stream.platforms.destination import NoAccessError, RefusedError, UnavailableError, retry_after
from nativelike.stream.platforms.matrix.settings import MatrixSettings
from nativelike.stream.platforms.platform import UnreachableError
from nativelike.stream.settings import reveal

T = TypeVar("T")
TIMEOUT_SECONDS = 60


class TokenError(UnavailableError):
    """Only whoever runs the bot can mend this, and then the request will work."""


class GoneError(RefusedError):
    """There is no such thing, or none that the bot may see."""


class StoppedError(Exception):
    """The process is stopping, and the request may or may not have been made."""


class Homeserver:
    """Safe to share between threads. A call raises the errors of `destination.py`, which quote no request or answer."""

    def __init__(self, settings: MatrixSettings, stop: Event | None = None, attempts: int = 1) -> None:
        """With more than one attempt, a call also waits out rate limits. Setting `stop` ends any call."""
        url, self._stop, self._attempts = settings.need("matrix_homeserver"), stop or Event(), attempts
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, name="matrix", daemon=True)
        self._thread.start()
        self._api = asyncio.run_coroutine_threadsafe(_open(url, reveal(settings.matrix_token)), self._loop).result()

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._api.session.close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    @cached_property
    def user(self) -> str:
        return self.get(Path.v3.account.whoami)["user_id"]

    def get(self, path: PathBuilder, /, **query: Any) -> Any:
        given = {name: v if isinstance(v, str) else json.dumps(v) for name, v in query.items() if v is not None}
        return self._call(Method.GET, path, query_params=given)

    def find(self, path: PathBuilder, /, **query: Any) -> Any:
        """Empty if it is not there."""
        with suppress(GoneError):
            return self.get(path, **query)
        return {}

    def put(self, path: PathBuilder, content: dict[str, Any]) -> Any:
        return self._call(Method.PUT, path, content=content, sensitive=True)

    def post(self, path: PathBuilder, content: dict[str, Any]) -> Any:
        return self._call(Method.POST, path, content=content, sensitive=True)

    def _call(self, method: Method, path: PathBuilder, **options: Any) -> Any:
        failures = itertools.count(1)
        while True:
            try:
                return self._run(self._api.request(method, path, retry_count=0, **options))
            except UnavailableError as error:
                failed = next(failures) if error.wait is None else 0
                if self._attempts == 1 or failed >= self._attempts or isinstance(error, TokenError):
                    raise
                if self._stop.wait(max(error.wait or 0, 0.25 * 2**failed)):
                    raise StoppedError from None

    def _run(self, request: Coroutine[Any, Any, T]) -> T:
        future = asyncio.run_coroutine_threadsafe(request, self._loop)
        while not wait([future], 0.2).done:
            if self._stop.is_set():
                future.cancel()
                raise StoppedError
        try:
            return future.result()
        except (MatrixError, aiohttp.ClientError, OSError, ValueError) as error:
            cause = type(error.__cause__ or error).__name__
            raise UnavailableError(f"cannot reach a Matrix homeserver at matrix_homeserver ({cause})") from None


async def _open(url: str, token: str | None) -> HTTPAPI:
    session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(TIMEOUT_SECONDS), raise_for_status=_raise)
    return HTTPAPI(url, token or "", client_session=session)


async def _raise(response: aiohttp.ClientResponse) -> None:
    """Before mautrix does, as its errors lose the time that a rate limit asks for."""
    if (status := response.status) < 400:
        return
    data: dict[str, Any] = {}
    with suppress(ValueError, TypeError):
        data = dict(await response.json(content_type=None))
    code = data["errcode"] if re.fullmatch(r"M_[A-Z_]{1,40}", str(data.get("errcode"))) else ""
    cause = f"the homeserver answered {code or f'with status {status}'}"
    if status == 429:
        seconds = data["retry_after_ms"] / 1000 if isinstance(data.get("retry_after_ms"), int) else None
        raise UnavailableError(cause, wait=retry_after(seconds or response.headers.get("Retry-After")))
    if status == 401:
        raise TokenError(f"the homeserver refused matrix_token ({code or status})")
    # Without a code it is a proxy's answer, and its 404 does not mean that a message has gone.
    if status < 500 and not code:
        raise UnavailableError(f"no Matrix homeserver answers at matrix_homeserver (status {status})")
    if status >= 500:
        raise UnavailableError(cause)
    raise {403: NoAccessError, 404: GoneError}.get(status, RefusedError)(cause)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turns what waiting cannot mend into NativelikeError, and a call's other errors into UnreachableError."""
    try:
        yield
    except TokenError as error:
        raise NativelikeError(f"{error}: `nativelike setup` gets a new one") from None
    except UnavailableError as error:
        raise UnreachableError(str(error)) from None
    except RefusedError as error:
        raise NativelikeError(str(error)) from None
