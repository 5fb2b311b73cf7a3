from typing import Annotated

from fastapi import APIRouter, HTTPException, Query

from nativelike.stream.posts import PostKind, PostLog, PostState
from nativelike.workers.server.context import Caller, Stored
from nativelike.workers.server.errors import expect, problems
from nativelike.workers.server.schemas import LineOut, Name, Output

router = APIRouter(tags=["The bot's log"])


class PostOut(Output):
    id: str
    kind: PostKind
    state: PostState
    """`watched` was never sent; `hidden` was, but readers can no longer see it."""
    community: str
    platform: str
    created: float
    link: str | None
    heading: str
    lines: list[LineOut]
    note: str
    """Why it is in this state."""
    retracting: bool
    can_retract: bool


@router.get("/posts")
def list_posts(
    store: Stored,
    community: Name | None = None,
    before: Annotated[float | None, Query(ge=0, le=1e12, description="The last post's `created`, to page.")] = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> list[PostOut]:
    """What the bot said, is about to say, or would have said, newest first."""
    return [PostOut.model_validate(post) for post in PostLog(store.connection).recent(limit, community, before)]


@router.post("/posts/{id}/retract", status_code=204, responses=problems(404, 409))
def retract_a_post(id: str, store: Stored, caller: Caller) -> None:
    """Ask the bot to delete a post, or not to send it. The post is `retracting` until the bot has done so."""
    log = PostLog(store.connection)
    expect(log.get(id), "post")
    if not log.retract(id, by=caller.name):
        raise HTTPException(409, "there is nothing to take back: it was never sent, or has already gone")
