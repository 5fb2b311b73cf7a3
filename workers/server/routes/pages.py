"""Pages, signing in and out, and the health checks."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, RedirectResponse
from starlette.concurrency import run_in_threadpool

from nativelike.stream.store.tokens import Token
from nativelike.workers.runtime import health
from nativelike.workers.server.context import Caller, Context, Server
from nativelike.workers.server.errors import STATIC
from nativelike.workers.server.keys import COOKIE

router = APIRouter(include_in_schema=False)


@router.get("/")
async def dashboard() -> Response:
    return FileResponse(STATIC / "index.html")


@router.get("/docs")
async def reference() -> Response:
    return FileResponse(STATIC / "reference.html")


@router.get("/sign-in")
async def sign_in_page(request: Request, server: Server, token: str = "") -> Response:
    if not token:
        return FileResponse(STATIC / "sign-in.html")
    if found := await server.keys.verify(request, token):
        return await run_in_threadpool(_signed_in, RedirectResponse("/", 303), request, server, found)
    return RedirectResponse("/sign-in?expired", 303)


@router.post("/v1/session")
def sign_in(request: Request, server: Server, caller: Caller) -> Response:
    return _signed_in(Response(status_code=204), request, server, caller)


@router.delete("/v1/session", status_code=204)
def sign_out(request: Request, response: Response, server: Server) -> None:
    server.keys.sessions.close(request.cookies.get(COOKIE, ""))
    response.delete_cookie(COOKIE)


def _signed_in(response: Response, request: Request, server: Context, token: Token) -> Response:
    seconds = server.settings.server_session_days * 86400
    secure = request.headers.get("x-forwarded-proto", "").startswith("https")
    cookie = server.keys.sessions.open(token, seconds)
    response.set_cookie(COOKIE, cookie, int(seconds), secure=secure, httponly=True, samesite="lax")
    return response


def check(request: Request, server: Server) -> Response:
    status, content_type, body = server.runtime.health.respond(request.scope["path"])
    return Response(body, status, {"Content-Type": content_type})


for _path in health.PATHS:
    router.get(_path)(check)
