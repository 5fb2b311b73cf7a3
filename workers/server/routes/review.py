from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from pydantic import StrictBool

from nativelike.stream.communities import normal
from nativelike.workers.server.context import Caller, Stored
from nativelike.workers.server.errors import expect, problems
from nativelike.workers.server.feed import flag_id
from nativelike.workers.server.schemas import Input, Name, Output

router = APIRouter(tags=["Review"])


class VerdictIn(Input):
    comment: Name
    """The comment's id."""
    flag: Name
    """The flag's id, from `GET /v1/flags`."""
    right: StrictBool


class VerdictOut(Output):
    id: str
    """The id of the flag that was judged."""
    time: float
    by: str
    expression: str
    right: bool
    score: float


class Mute(Input):
    community: Name
    expression: Name


@router.get("/verdicts")
def list_verdicts(
    community: Name, store: Stored, limit: Annotated[int, Query(ge=1, le=10_000)] = 100
) -> list[VerdictOut]:
    """Newest first."""
    return [VerdictOut.model_validate(verdict) for verdict in store.communities.verdicts(community)[::-1][:limit]]


@router.put("/verdicts", responses=problems(404))
def judge_a_flag(body: VerdictIn, store: Stored, caller: Caller) -> VerdictOut:
    """Say whether a flag was right, which moves its community's scores. A later verdict on it replaces this one.

    The verdict keeps the expression and the ranker's features, and not the comment's text or id.
    """
    result = store.results.get(body.comment)
    flag = result and next((flag for flag in result.flags if flag_id(result.comment, flag) == body.flag), None)
    if not result or not flag:
        raise HTTPException(404, "there is no such flag: its comment may have been edited or deleted, or have expired")
    verdict = store.communities.judge(result.comment.community, flag, body.right, by=caller.name, id_=body.flag)
    return VerdictOut.model_validate(verdict)


@router.delete("/verdicts", status_code=204, responses=problems(404))
def undo_a_verdict(community: Name, id: Name, store: Stored, caller: Caller) -> None:
    """The community's scores become what they would have been without it."""
    expect(store.communities.undo_verdict(community, id, by=caller.name), "verdict")


@router.get("/mutes")
def list_mutes(community: Name, store: Stored) -> list[str]:
    return sorted(store.communities.mutes(community))


@router.put("/mutes", status_code=204)
def mute_an_expression(body: Mute, store: Stored, caller: Caller) -> None:
    """The community will not see it flagged again, and its earlier flags leave the feed."""
    if not any(map(str.isalnum, body.expression)):
        raise HTTPException(422, "an expression needs a word")
    store.communities.mute(body.community, normal(body.expression), by=caller.name)


@router.delete("/mutes", status_code=204, responses=problems(404))
def unmute_an_expression(community: Name, expression: Name, store: Stored, caller: Caller) -> None:
    names = (expression, normal(expression))
    expect(any(store.communities.unmute(community, name, by=caller.name) for name in names), "mute")
