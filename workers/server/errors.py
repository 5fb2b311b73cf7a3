"""Every refusal is JSON with a one-line `detail`, but a page that cannot be served just now is still a page."""

from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any, TypeVar

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response
from pydantic import BaseModel, Field
from redis import OutOfMemoryError
from starlette.routing import compile_path

from nativelike.model import NativelikeError, TextTooLongError
from nativelike.stream.store.connection import OUTAGES
from nativelike.stream.store.scans import ScanTimeoutError
from nativelike.workers.moderation.errors import ConflictError, FieldError, NotFoundError
from nativelike.workers.server.invalid import describe, sentence

T = TypeVar("T")
STATIC = Path(__file__).parent / "static"
PAGES = {"/", "/docs", "/sign-in"}
REDIS_AWAY = "Redis is not answering; try again shortly"
_MEANINGS = {
    400: "The body cannot be read",
    401: "No valid token",
    403: "The token's role or communities do not allow it, or the request came from another site",
    404: "Not found",
    409: "It cannot be done in its present state",
    412: "It has changed since the `ETag` in `If-Match` was read",
    413: "Too large",
    422: "Invalid input",
    429: "Too fast, or too many wrong tokens: wait for `Retry-After` seconds",
    503: "The queue is full, or Redis or the scoring workers are away: wait for `Retry-After` seconds",
}


class Problem(BaseModel):
    detail: str
    fields: dict[str, str] = Field(default_factory=dict, description="A sentence to show beside each field at fault.")


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`."""
    return {status: {"model": Problem, "description": _MEANINGS[status]} for status in statuses}


def refusal(request: Request, status: int, detail: str, fields: Mapping[str, str] | None = None) -> Response:
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "1"}}
    if status in (429, 503) and request.scope["path"] in PAGES:
        page = (STATIC / "away.html").read_text("utf-8").replace("{cause}", escape(sentence(detail)))
        return HTMLResponse(page, status, headers[status])
    more = {"fields": {_encodable(name): _encodable(text) for name, text in fields.items()}} if fields else {}
    return JSONResponse({"detail": _encodable(detail), **more}, status, headers.get(status))


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def expect(found: T | None, what: str) -> T:
    if not found:
        raise HTTPException(404, f"there is no such {what}")
    return found


def handle_errors(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, NativelikeError, *OUTAGES):
        app.add_exception_handler(kind, _handle)
    app.add_exception_handler(405, _wrong_method)


async def _wrong_method(request: Request, error: Any) -> JSONResponse:
    """The router names only the first route on a path, and here each method has its own."""
    paths = request.app.openapi()["paths"]
    own = (methods for path, methods in paths.items() if compile_path(path)[0].match(request.scope["path"]))
    allowed = ", ".join(next(own, ())).upper() or (error.headers or {}).get("Allow", "GET")
    return JSONResponse({"detail": f"this path takes only {allowed}"}, 405, {"Allow": allowed})


async def _handle(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return refusal(request, error.status_code, error.detail)
        case RequestValidationError():
            return refusal(request, 422, *describe(error))
        case FieldError():
            return refusal(request, 422, str(error), {error.field: sentence(str(error))})
        case NotFoundError():
            return refusal(request, 404, str(error))
        case ConflictError():
            return refusal(request, 409, str(error))
        case TextTooLongError():
            return refusal(request, 413, str(error))
        case ScanTimeoutError():
            return refusal(request, 503, f"{error}; is `nativelike score` running?")
        case NativelikeError():
            return refusal(request, 422, str(error))
        case OutOfMemoryError():
            return refusal(request, 503, "Redis is full; try again once comments have expired, or raise its maxmemory")
    request.app.state.context.store.connection.reconnect()
    return refusal(request, 503, REDIS_AWAY)
