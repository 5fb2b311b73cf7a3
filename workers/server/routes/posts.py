from typing import Annotated

from fastapi import APIRouter, Query

from nativelike.stream.store.posts import PostKind, PostLog, PostState
from nativelike.workers.server.context import Moderating
from nativelike.workers.server.errors import problems
from nativelike.workers.server.schemas import Community, LineOut, Name, Output
from nativelike.workers.server.scope import Scoped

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
    moderator: Moderating,
    scope: Scoped,
    community: Community | None = None,
    ref: Annotated[Name | None, Query(description="Only the post with this Ref, which is its `id`.")] = None,
    before: Annotated[float | None, Query(ge=0, le=1e12, description="The last post's `created`, to page.")] = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> list[PostOut]:
    """What the bot said, is about to say, or would have said, newest first."""
    if ref:
        found = moderator.post(ref, scope.narrowed(community))
        return [PostOut.model_validate(found)] if found else []
    log, names = PostLog(moderator.store.connection), scope.narrowed(community) or [""]
    posts = sorted((post for name in names for post in log.recent(limit, name, before)), key=lambda post: -post.created)
    return [PostOut.model_validate(post) for post in posts[:limit]]


@router.post("/posts/{id}/retract", status_code=204, responses=problems(404, 409))
def retract_a_post(id: str, moderator: Moderating, scope: Scoped) -> None:
    """Ask the bot to delete a post, or not to send it. The post is `retracting` until the bot has done so."""
    moderator.retract(id, scope.communities)
