from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import AliasChoices, Field, StrictBool

from nativelike.workers.server.context import Moderating, Stored
from nativelike.workers.server.errors import expect, problems
from nativelike.workers.server.schemas import Community, Input, Name, Output
from nativelike.workers.server.scope import Scoped

router = APIRouter(tags=["Review"])


class VerdictIn(Input):
    comment: Name
    """The comment's id."""
    community: Community | None = None
    """Needed if several communities have a comment with this id."""
    flag: Name
    """The flag's id, from `GET /v1/flags`."""
    right: StrictBool


class VerdictOut(Output):
    id: str
    """The id of the flag that was judged."""
    time: float
    by: str
    expression: str = Field(validation_alias=AliasChoices("shown", "expression"))
    """A glossary's form. Other words are a writer's own, so only their hash is kept."""
    right: bool
    score: float


class Mute(Input):
    community: Community
    expression: Name


@router.get("/verdicts")
def list_verdicts(
    community: Community, store: Stored, limit: Annotated[int, Query(ge=1, le=10_000)] = 100
) -> list[VerdictOut]:
    """Newest first."""
    return [VerdictOut.model_validate(verdict) for verdict in store.communities.verdicts(community)[::-1][:limit]]


@router.put("/verdicts", responses=problems(404, 409))
def judge_a_flag(body: VerdictIn, moderator: Moderating, scope: Scoped) -> VerdictOut:
    """Say whether a flag was right, which moves that expression's later scores in its community.

    A later verdict on it replaces this one. It keeps the form and the score, and not the comment's text or id.
    """
    comment = expect(scope.find(moderator.store, body.comment, body.community), "comment")
    return VerdictOut.model_validate(moderator.judge(comment, body.flag, body.right))


@router.delete("/verdicts", status_code=204, responses=problems(404))
def undo_a_verdict(community: Community, id: Name, moderator: Moderating) -> None:
    """The community's scores become what they would have been without it."""
    moderator.undo_verdict(community, id)


@router.get("/mutes")
def list_mutes(community: Community, store: Stored) -> list[str]:
    return sorted(store.communities.mutes(community))


@router.put("/mutes", status_code=204)
def mute_an_expression(body: Mute, moderator: Moderating) -> None:
    """The community will not see it flagged again, and its earlier flags leave the feed."""
    moderator.mute(body.community, body.expression)


@router.delete("/mutes", status_code=204, responses=problems(404))
def unmute_an_expression(community: Community, expression: Name, moderator: Moderating) -> None:
    moderator.unmute(community, expression)
