import json
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, HTTPException, Path
from fastapi.responses import JSONResponse
from pydantic import ConfigDict, Discriminator, Field, StrictBool, StrictInt, Tag

from nativelike.model import MAX_CHARACTERS
from nativelike.model.results import Markup
from nativelike.stream.parsing import Parser
from nativelike.stream.queue import Outcome
from nativelike.stream.records import Comment, Unreadable, digest
from nativelike.stream.results import State
from nativelike.workers import metrics
from nativelike.workers.server.context import Stored
from nativelike.workers.server.errors import problems
from nativelike.workers.server.schemas import Input, Name, Output, ResultOut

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


@router.post("/comments", status_code=202)
def submit_comments(body: Submission, store: Stored) -> Receipts:
    """Queue one comment, or an array of up to 1,000. If any is invalid, none is queued. Safe to send again."""
    records = body if isinstance(body, list) else [body]
    if len(records) > MOST_COMMENTS:
        raise HTTPException(413, f"there are {len(records):,} comments; the limit is {MOST_COMMENTS:,} a request")
    comments = [_comment(record, f"comment {number}") for number, record in enumerate(records, 1)]
    receipts = store.queue.submit(comments)
    taken = [receipt for receipt in receipts if receipt.outcome is not Outcome.FULL]
    for receipt in taken:
        metrics.INGESTED.labels(PLATFORM, receipt.outcome.value).inc()
    if len(taken) < len(receipts):
        raise HTTPException(503, f"the queue is full, and took {len(taken)} of {len(receipts)}; send them all again")
    return Receipts.model_validate({"receipts": receipts})


def _comment(record: CommentIn, place: str) -> Comment:
    if (length := len(record.text or record.body or "")) > MAX_CHARACTERS:
        raise HTTPException(413, f"{place}: the text has {length:,} characters; the limit is {MAX_CHARACTERS:,}")
    data = dict(record)
    own_id = None if record.deleted else f"{PLATFORM}:{digest(json.dumps(data, sort_keys=True))}"
    comment = Parser(PLATFORM).from_object(data, place, own_id)
    if isinstance(comment, Unreadable):
        raise HTTPException(422, str(comment))
    return comment


@router.get(
    "/comments/{id:path}",
    response_model=ResultOut,
    responses={202: {"model": Waiting, "description": "Not scored yet"}} | problems(404, 409),
)
def read_a_result(id: Id, store: Stored) -> Any:
    """A comment's result, with or without flags, as `export` gives it."""
    (status,) = store.results.statuses([id])
    if status.result:
        return status.result.to_dict()
    if status.state is State.QUEUED:
        return JSONResponse({"id": id, "state": status.state}, 202)
    if status.state is State.DEAD:
        raise HTTPException(409, "the comment could not be scored, and is among the dead letters")
    raise HTTPException(404, "the comment was deleted" if status.state is State.DELETED else "unknown or expired id")


@router.delete("/comments/{id:path}", status_code=204)
def delete_a_comment(id: Id, store: Stored) -> None:
    """Purge a comment's text and result for good, even if it has yet to arrive."""
    (receipt,) = store.queue.submit([Comment(id, platform=PLATFORM, deleted=True)])
    metrics.INGESTED.labels(PLATFORM, receipt.outcome.value).inc()
