"""What every request passes before its body is read. A path is closed unless it is listed here as open."""

import time

from fastapi import HTTPException
from prometheus_client import Counter, Histogram
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nativelike.stream.access import Access
from nativelike.stream.store.connection import OUTAGES
from nativelike.workers.runtime import health, metrics
from nativelike.workers.server.context import Context
from nativelike.workers.server.errors import PAGES, REDIS_AWAY, refusal
from nativelike.workers.server.limits import RateLimit, limited, too_large

OPEN = {*health.PATHS, "/sign-in", "/static/sign-in.js", "/static/away.js", "/static/css/base.css", "/static/icon.svg"}
HARMLESS = {"/v1/scan", "/v1/scans", "/v1/explain", "/v1/replay", "/v1/session"}
"""Open to read-only tokens whatever the method."""
SUBMITTING = {"/v1/scan", "/v1/scans", "/v1/comments"}
"""All that a submitter may do is POST to these."""
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}

REQUESTS = Counter("nativelike_http_requests_total", "Requests answered.", ["route", "status"])
SECONDS = Histogram("nativelike_http_seconds", "From a request to its first byte.", ["route"], buckets=metrics.SECONDS)


class Gate:
    def __init__(self, app: ASGIApp, context: Context) -> None:
        self._app, self._keys, self._largest = app, context.keys, context.settings.server_max_body_bytes
        self._rate, self._connection = RateLimit(context.settings.server_rate_limit), context.store.connection
        self._headers = HEADERS | ({"Nativelike-Persistent": "false"} if self._connection.embedded else {})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = time.perf_counter()

        async def stamped(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
                route = getattr(scope.get("route"), "name", None) or "other"
                REQUESTS.labels(route, message["status"]).inc()
                SECONDS.labels(route).observe(time.perf_counter() - started)
            await send(message)

        app, request = self._app, Request(scope)
        try:
            if scope["path"] not in OPEN:
                await self._admit(request)
        except HTTPException as error:
            lost = error.status_code == 401 and scope["path"] in PAGES
            app = RedirectResponse("/sign-in", 303) if lost else refusal(request, error.status_code, error.detail)
        except OUTAGES:
            self._connection.reconnect()
            app = refusal(request, 503, REDIS_AWAY)
        return await app(scope, limited(receive, self._largest), stamped)

    async def _admit(self, request: Request) -> None:
        token, headers, path = await self._keys.identify(request), request.headers, request.scope["path"]
        if token is None:
            raise HTTPException(401, "a valid token is needed, sent as `Authorization: Bearer TOKEN`")
        if token.role is Access.SUBMITTER and (request.method != "POST" or path not in SUBMITTING):
            raise HTTPException(403, "this token can only submit comments and scan")
        if not self._connection.checked:
            raise HTTPException(503, "the store is not ready yet; try again shortly")
        if not path.startswith("/static/") and not self._rate.allows(token.name):
            raise HTTPException(429, f"too fast: the limit is {self._rate.per_second:g} requests a second")
        if request.method not in ("GET", "HEAD"):
            # Another site can make a browser send its cookie, but cannot add a header without CORS, which is off.
            if not headers.get("authorization", "").lower().startswith("bearer ") and "x-requested-with" not in headers:
                raise HTTPException(403, "a change made with a cookie needs an `X-Requested-With` header")
            if token.role is Access.READER and path not in HARMLESS:
                raise HTTPException(403, "this token is read-only")
        if int(headers.get("content-length", 0)) > self._largest:
            raise too_large(self._largest)
        request.state.token = token
