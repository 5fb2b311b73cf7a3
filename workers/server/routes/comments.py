import json
from dataclasses import replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, HTTPException, Path, Query
from fastapi.responses import JSONResponse
from pydantic import ConfigDict, Discriminator, Field, StrictBool, StrictInt, Tag

from nativelike.model import MAX_CHARACTERS
from nativelike.model.results import Markup
from nativelike.stream.parsing import TOO_DEEP, Parser, is_too_deep
from nativelike.stream.records import DEFAULT_COMMUNITY, Comment, Unreadable, digest
from nativelike.stream.store import Store
from nativelike.stream.store.queue import Outcome
from nativelike.stream.store.results import State, Status
from nativelike.workers.runtime import metrics
from nativelike.workers.server.context import Stored
from nativelike.workers.server.errors import problems
from nativelike.workers.server.schemas import Community, Input, Name, Output, ResultOut
from nativelike.workers.server.scope import Scope, Scoped

MOST_COMMENTS = 1000
PLATFORM = "http"
router = APIRouter(tags=["Comments"])


class CommentIn(Input):
    """A record as `ingest file` reads it, so a Reddit dump's other fields are understood too."""

    model_config = ConfigDict(extra="allow")

    id: Annotated[str | StrictInt | None, Field(examples=["c1"])] = None
    """The same id with other text is an edit. Default: one made from the record."""
    text: Annotated[str | None, Field(examples=["They fobbed us off again."])] = None
    body: str | None = None
    """Another name for `text`."""
    community: str | None = None
    """Default: the token's, if it has only one, and else `default`."""
    markup: Markup | None = None
    link: str | None = None
    deleted: StrictBool | None = None
    """True deletes the comment with this id."""


class ReceiptOut(Output):
    id: str
    outcome: Outcome


class Receipts(Output):
    receipts: list[ReceiptOut]


class Waiting(Output):
    id: str
    state: Literal["queued"]


Submission = Annotated[
    Annotated[CommentIn, Tag("comment")] | Annotated[list[CommentIn], Tag("comments")],
    Discriminator(lambda body: "comments" if isinstance(body, list) else "comment"),
    Body(),
]
Id = Annotated[Name, Path()]
Whose = Annotated[Community | None, Query(description="Needed if several communities have a comment with this id.")]


@router.post("/comments", status_code=202, responses=problems(409))
def submit_comments(body: Submission, store: Stored, scope: Scoped) -> Receipts:
    """Queue one comment, or an array of up to 1,000. If any is invalid, none is queued. Safe to send again."""
    records = body if isinstance(body, list) else [body]
    if len(records) > MOST_COMMENTS:
        raise HTTPException(413, f"there are {len(records):,} comments; the limit is {MOST_COMMENTS:,} a request")
    own = scope.communities[0] if scope.communities and len(scope.communities) == 1 else DEFAULT_COMMUNITY
    comments = [_comment(record, f"comment {number}", own) for number, record in enumerate(records, 1)]
    comments = [comment if comment.community else _aimed(comment, store, scope) for comment in comments]
    for comment in comments:
        scope.check(comment.community)
    receipts = store.queue.submit(comments)
    taken = [receipt for receipt in receipts if receipt.outcome is not Outcome.FULL]
    for receipt in taken:
        metrics.INGESTED.labels(PLATFORM, receipt.outcome.value).inc()
    if len(taken) < len(receipts):
        raise HTTPException(503, f"the queue is full, and took {len(taken)} of {len(receipts)}; send them all again")
    return Receipts.model_validate({"receipts": receipts})


def _aimed(deletion: Comment, store: Store, scope: Scope) -> Comment:
    """A deletion that names no community, with that of its comment if the comment has come."""
    if found := scope.find(store, deletion.id, None):
        return replace(deletion, community=found.community)
    if scope.communities and len(scope.communities) > 1:
        raise HTTPException(409, "none of this token's communities has a comment with this id yet: add `community`")
    return replace(deletion, community=scope.communities[0]) if scope.communities else deletion


def _comment(record: CommentIn, place: str, community: str) -> Comment:
    if (length := len(record.text or record.body or "")) > MAX_CHARACTERS:
        raise HTTPException(413, f"{place}: the text has {length:,} characters; the limit is {MAX_CHARACTERS:,}")
    if is_too_deep(data := dict(record)):
        raise HTTPException(422, f"{place}: {TOO_DEEP}")
    own_id = None if record.deleted else f"{PLATFORM}:{digest(json.dumps(data, sort_keys=True))}"
    comment = Parser(PLATFORM, community).from_object(data, place, own_id)
    if isinstance(comment, Unreadable):
        raise HTTPException(422, str(comment))
    return comment


@router.get(
    "/comments/{id:path}",
    response_model=ResultOut,
    responses={202: {"model": Waiting, "description": "Not scored yet"}} | problems(404, 409),
)
def read_a_result(id: Id, store: Stored, scope: Scoped, community: Whose = None) -> Any:
    """A comment's result, with or without flags, as `export` gives it."""
    found = scope.find(store, id, community)
    (status,) = store.results.statuses([found]) if found else (Status(State.UNKNOWN),)
    if status.result:
        return status.result.to_dict()
    if status.state is State.QUEUED:
        return JSONResponse({"id": id, "state": status.state}, 202)
    if status.state is State.DEAD:
        raise HTTPException(409, "the comment could not be scored, and is among the dead letters")
    raise HTTPException(
        404, "the comment was deleted" if status.state is State.DELETED else "unknown, deleted or expired id"
    )


@router.delete("/comments/{id:path}", status_code=204, responses=problems(409))
def delete_a_comment(id: Id, store: Stored, scope: Scoped, community: Whose = None) -> None:
    """Purge a comment's text and result for good, even if it has yet to arrive."""
    deletion = Comment(id, community=community or "", platform=PLATFORM, deleted=True)
    (receipt,) = store.queue.submit([deletion if community else _aimed(deletion, store, scope)])
    metrics.INGESTED.labels(PLATFORM, receipt.outcome.value).inc()
