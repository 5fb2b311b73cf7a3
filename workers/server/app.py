"""The routes, behind the gate."""

import mimetypes
from importlib.metadata import version

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles

from nativelike.workers.server.context import Context
from nativelike.workers.server.errors import STATIC, handle_errors, problems
from nativelike.workers.server.gate import Gate
from nativelike.workers.server.routes import (
    answers,
    comments,
    communities,
    first_steps,
    flags,
    glossary,
    live,
    operations,
    pages,
    posts,
    replay,
    review,
    scan,
    suggestions,
)
from nativelike.workers.server.scope import confine

GROUPS = (
    *(scan, answers, comments, flags, live, review, glossary, suggestions),
    *(communities, replay, posts, operations, first_steps),
)


def build_app(context: Context) -> FastAPI:
    app = FastAPI(
        title="nativelike",
        version=version("nativelike"),
        summary="Finds the idioms and slang that trip up second-language readers, and says what they mean.",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.context = context
    # The gate checks the token. This only says so in the schema.
    bearer = Depends(HTTPBearer(scheme_name="token", auto_error=False))
    for group in GROUPS:
        refusals = problems(400, 401, 403, 413, 422, 429, 503)
        app.include_router(group.router, prefix="/v1", dependencies=[bearer, Depends(confine)], responses=refusals)
    app.include_router(pages.router)
    # Windows's registry may call it text/plain, which browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=STATIC))
    app.add_middleware(Gate, context=context)
    handle_errors(app)
    return app
