import csv
import io
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain, islice
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse
from pydantic import ConfigDict, Field

from nativelike.model.spreadsheet import safe_cell
from nativelike.stream.communities import normal
from nativelike.workers.server.context import Context, Server
from nativelike.workers.server.schemas import Cursor, FlaggedComment, Input, Name, Output, ReviewedFlag

MOST_EXAMINED = 10_000
"""Events that one request looks through, so that a rare filter cannot make it slow."""
COLUMNS = ("time", "community", "id", "text", "expression", "meaning", "score", "verdict", "link", "comment")
router = APIRouter(tags=["Flags"])


class Filter(Input):
    model_config = ConfigDict(extra="ignore")

    community: Name | None = None
    expression: Name | None = None
    """Part of a flag's form or text, in any case."""
    min_score: float = Field(0, ge=0, le=1)
    reviewed: bool | None = None
    """Whether the flag has a verdict."""
    before: Cursor | None = None
    """The `next` of the page before."""

    def passes(self, flag: ReviewedFlag) -> bool:
        named = not self.expression or normal(self.expression) in normal(f"{flag.expression} | {flag.text}")
        return named and flag.score >= self.min_score and self.reviewed in (None, flag.verdict is not None)


class Paging(Filter):
    limit: int = Field(50, ge=1, le=1000)


class Page(Output):
    items: list[FlaggedComment]
    next: str | None
    """Pass it as `before` for older comments. A page may be short and still have a next; null is the end."""
    latest: str
    """Pass it as the stream's `after`, to miss nothing that came after this page was read."""


@router.get("/flags")
def list_flags(query: Annotated[Paging, Query()], server: Server) -> Page:
    """Comments, newest first, in which some flag passes every filter. Muted expressions are left out."""
    page = Page(items=[], next=None, latest=server.store.events.latest())
    for examined, (cursor, item) in enumerate(server.feed.walk(query.before, query.community), 1):
        if item and any(map(query.passes, item.flags)):
            page.items.append(item)
        if len(page.items) == query.limit or examined == MOST_EXAMINED:
            page.next = cursor
            break
    return page


@router.get(
    "/flags.csv",
    response_class=StreamingResponse,
    responses={200: {"content": {"text/csv": {"schema": {"type": "string"}}}}},
)
def export_flags(query: Annotated[Filter, Query()], server: Server) -> StreamingResponse:
    """Every flag that passes the filters, one a row. No cell can start a formula."""
    chunks = _chunks(chain([COLUMNS], _rows(query, server)))
    # The first is made now, while an outage can still be a 503. Excel needs the mark to read UTF-8.
    body = chain(["\ufeff" + next(chunks)], chunks)
    return StreamingResponse(body, 200, {"Content-Disposition": 'attachment; filename="flags.csv"'}, "text/csv")


def _rows(query: Filter, server: Context) -> Iterator[tuple[object, ...]]:
    for item in filter(None, (item for _, item in server.feed.walk(query.before, query.community))):
        time = datetime.fromtimestamp(item.received, UTC).isoformat(timespec="seconds")
        for flag in filter(query.passes, item.flags):
            found = flag.text, flag.expression, flag.meaning, flag.score, flag.verdict
            yield time, item.community, item.id, *found, item.link, item.text


def _chunks(rows: Iterator[tuple[object, ...]]) -> Iterator[str]:
    while some := list(islice(rows, 500)):
        text = io.StringIO()
        csv.writer(text).writerows([safe_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in some)
        yield text.getvalue()
