import asyncio
import time
from collections.abc import AsyncIterator, Collection
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException, Query, Request
from fastapi.responses import StreamingResponse
from prometheus_client import Gauge

from nativelike.stream.store.connection import OUTAGES
from nativelike.stream.store.events import position
from nativelike.workers.server.context import Context, Server
from nativelike.workers.server.schemas import Community, Cursor
from nativelike.workers.server.scope import Scoped

PING_SECONDS = 5
STREAMS = Gauge("nativelike_http_streams", "Event streams now open.")
router = APIRouter(tags=["Flags"])


@router.get(
    "/flags/stream",
    response_class=StreamingResponse,
    responses={200: {"content": {"text/event-stream": {"schema": {"type": "string"}}}}},
)
async def follow_flags(
    request: Request,
    server: Server,
    scope: Scoped,
    community: Annotated[Community | None, Query()] = None,
    after: Annotated[Cursor | None, Query(description="Where to start; `0-0` is the oldest. Default: now.")] = None,
    last_event_id: Annotated[Cursor | None, Header(description="Where to resume. It overrides `after`.")] = None,
) -> StreamingResponse:
    """Server-sent events, in order.

    A `flagged` event's data is an item of `GET /v1/flags`, and comes again when the comment is edited. `cleared` and
    `deleted` have `id`, `community`, `cursor` and empty `flags`: forget that comment.
    """
    if server.hub.streams >= server.settings.server_max_streams:
        raise HTTPException(503, f"this server already has its limit of {server.hub.streams} open streams")
    latest = await asyncio.to_thread(server.store.events.latest)
    # A cursor from the future, as after a change of Redis, would otherwise silence the stream.
    cursor = min(last_event_id or after or latest, latest, key=position)
    events = _follow(request, server, cursor, scope.narrowed(community))
    return StreamingResponse(events, headers={"X-Accel-Buffering": "no"}, media_type="text/event-stream")


async def _follow(
    request: Request, server: Context, cursor: str, communities: Collection[str] | None
) -> AsyncIterator[bytes]:
    server.hub.streams += 1
    STREAMS.inc()
    try:
        # The id lets a client resume from here even if it is cut off before its first event.
        yield f"retry: 1000\nid: {cursor}\n\n".encode()
        pinged = time.monotonic()
        with suppress(HTTPException, *OUTAGES):
            while not server.runtime.stop.is_set():
                if frames := await server.hub.after(cursor, patience=1):
                    cursor = frames[-1].cursor
                    own = (f for f in frames if communities is None or f.comment.community in communities)
                    if data := b"".join(frame.data for frame in own):
                        yield data
                if time.monotonic() - pinged > PING_SECONDS:
                    if not await server.keys.identify(request):
                        return
                    pinged = time.monotonic()
                    yield b": ping\n\n"
    finally:
        server.hub.streams -= 1
        STREAMS.dec()
