"""Every refusal is JSON with a one-line `detail`."""

from typing import Any, TypeVar

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.routing import compile_path

from nativelike.model import NativelikeError, TextTooLongError
from nativelike.stream.store.connection import OUTAGES
from nativelike.stream.store.scans import ScanTimeoutError
from nativelike.workers.moderation import ConflictError, NotFoundError

T = TypeVar("T")
REDIS_AWAY = "Redis is not answering; try again shortly"
_MEANINGS = {
    400: "The body cannot be read",
    401: "No valid token",
    403: "The token's role or communities do not allow it, or the request came from another site",
    404: "Not found",
    409: "It cannot be done in its present state",
    413: "Too large",
    422: "Invalid input",
    429: "Too fast, or too many wrong tokens: wait for `Retry-After` seconds",
    503: "The queue is full, or Redis or the scoring workers are away: wait for `Retry-After` seconds",
}


class Problem(BaseModel):
    detail: str


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`."""
    return {status: {"model": Problem, "description": _MEANINGS[status]} for status in statuses}


def refusal(status: int, detail: str) -> JSONResponse:
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "1"}}
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status, headers.get(status))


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


async def _handle(request: Request, error: Exception) -> JSONResponse:
    match error:
        case HTTPException():
            return refusal(error.status_code, error.detail)
        case RequestValidationError():
            return refusal(422, _describe(error))
        case NotFoundError():
            return refusal(404, str(error))
        case ConflictError():
            return refusal(409, str(error))
        case TextTooLongError():
            return refusal(413, str(error))
        case ScanTimeoutError():
            return refusal(503, f"{error}; is `nativelike score` running?")
        case NativelikeError():
            return refusal(422, str(error))
    request.app.state.context.store.connection.reconnect()
    return refusal(503, REDIS_AWAY)


def _describe(error: RequestValidationError) -> str:
    if isinstance(error.body, bytes):
        return "the body must be JSON, sent with `Content-Type: application/json`"
    fault = error.errors()[0]
    if fault["type"] == "json_invalid":
        return f"the body is not valid JSON: {fault['ctx']['error']} at character {fault['loc'][-1]}"
    return f"{'.'.join(map(str, fault['loc']))[:200]}: {fault['msg'].removeprefix('Value error, ')}"
