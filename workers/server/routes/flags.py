import csv
import io
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from itertools import chain, islice
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse
from pydantic import ConfigDict, Field

from nativelike.model.text.spreadsheet import safe_cell
from nativelike.stream.records import normal
from nativelike.workers.server.context import Context, Server
from nativelike.workers.server.schemas import Community, Cursor, FlaggedComment, Input, Name, Output, ReviewedFlag
from nativelike.workers.server.scope import Scoped

MOST_EXAMINED = 2000
"""Comments that one request reads, so that mutes or the filter of verdicts cannot make it slow."""
COLUMNS = ("time", "community", "id", "text", "expression", "meaning", "score", "verdict", "link", "comment")
DOUBTS = ("certainty", "other_meaning")
router = APIRouter(tags=["Flags"])


class Filter(Input):
    model_config = ConfigDict(extra="ignore")

    community: Community | None = None
    expression: Name | None = None
    """Part of a flag's form or text, in any case."""
    min_score: float = Field(0, ge=0, le=1)
    reviewed: bool | None = None
    """Whether the flag has a verdict."""
    before: Cursor | None = None
    """The `next` of the page before."""

    def passes(self, flag: ReviewedFlag) -> bool:
        named = any(normal(self.expression or "") in normal(wording) for wording in (flag.expression, flag.text))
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
def list_flags(query: Annotated[Paging, Query()], server: Server, scope: Scoped) -> Page:
    """Comments, newest first, in which some flag passes every filter. Muted expressions are left out."""
    latest = server.store.events.latest()
    items, further = _page(server, query, scope.narrowed(query.community), query.before, query.limit)
    return Page(items=items, next=further, latest=latest)


def _page(
    server: Context, query: Filter, communities: Collection[str] | None, before: str | None, limit: int
) -> tuple[list[FlaggedComment], str | None]:
    items: list[FlaggedComment] = []
    size, examined, words = limit, 0, query.expression or ""
    while True:
        events, before = server.store.events.flagged(before, size, communities, words, query.min_score)
        items += [item for item in server.feed.present(events) if item and any(map(query.passes, item.flags))]
        if len(items) > limit:
            return items[:limit], items[limit - 1].cursor
        examined += size
        if before is None or len(items) == limit or len(events) < size or examined >= MOST_EXAMINED:
            return items, before
        size = max(size, min(4 * size, 500))


@router.get(
    "/flags.csv",
    response_class=StreamingResponse,
    responses={200: {"content": {"text/csv": {"schema": {"type": "string"}}}}},
)
def export_flags(query: Annotated[Filter, Query()], server: Server, scope: Scoped) -> StreamingResponse:
    """The comments that `GET /v1/flags` gives, with each of their flags as a row. No cell can start a formula."""
    chunks = _chunks(chain([COLUMNS + DOUBTS], _rows(query, server, scope.narrowed(query.community))))
    # The first is made now, while an outage can still be a 503. Excel needs the mark to read UTF-8.
    body = chain(["\ufeff" + next(chunks)], chunks)
    return StreamingResponse(body, 200, {"Content-Disposition": 'attachment; filename="flags.csv"'}, "text/csv")


def _rows(query: Filter, server: Context, communities: Collection[str] | None) -> Iterator[tuple[object, ...]]:
    before, more = query.before, True
    while more:
        items, before = _page(server, query, communities, before, 500)
        more = before is not None
        for item in items:
            time = datetime.fromtimestamp(item.received, UTC).isoformat(timespec="seconds")
            for flag in item.flags:
                found = flag.text, flag.expression, flag.meaning, flag.score, flag.verdict
                yield time, item.community, item.id, *found, item.link, item.text, flag.certainty, flag.other_meaning


def _chunks(rows: Iterator[tuple[object, ...]]) -> Iterator[str]:
    while some := list(islice(rows, 500)):
        text = io.StringIO()
        csv.writer(text).writerows([safe_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in some)
        yield text.getvalue()
