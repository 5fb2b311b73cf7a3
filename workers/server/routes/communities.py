from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Path, Response
from pydantic import Field, StrictBool

from nativelike.stream.store.communities import LIMITS, CommunitySettings, Mode
from nativelike.workers.server.context import Moderating, Stored
from nativelike.workers.server.errors import problems
from nativelike.workers.server.schemas import Community, Input, Name, Output
from nativelike.workers.server.scope import Scoped
from nativelike.workers.server.versions import IfMatch, etag

Names = Annotated[list[Name], Field(max_length=500)]
router = APIRouter(tags=["Communities"])


def _within_limits(name: str) -> Any:
    least, most = LIMITS[name]
    return Field(None, ge=least, le=most, strict=True)


class Changes(Input):
    """Only the fields that are given change. Null returns one to its default."""

    mode: Mode | None = None
    threshold: float | None = Field(None, ge=0, le=1, strict=True)
    """The least score worth posting. Unasked posts never go below the model's strict level."""
    paused: StrictBool | None = None
    glossary: Community | None = None
    """Communities that name the same glossary share their entries."""
    channels: Names | None = None
    """The chat channels in which the bot may post unasked."""
    moderators_channel: Name | None = None
    excluded_flairs: Names | None = None
    excluded_threads: Names | None = None
    thread_cap: int | None = _within_limits("thread_cap")
    daily_cap: int | None = _within_limits("daily_cap")
    cooldown_hours: float | None = _within_limits("cooldown_hours")
    thread_answer_cap: int | None = _within_limits("thread_answer_cap")
    daily_answer_cap: int | None = _within_limits("daily_answer_cap")
    digest_hours: float | None = _within_limits("digest_hours")


class CommunityOut(Output):
    name: str
    mode: Mode
    threshold: float | None
    paused: bool
    glossary: str
    channels: list[str]
    moderators_channel: str | None
    excluded_flairs: list[str]
    excluded_threads: list[str]
    thread_cap: int
    daily_cap: int
    cooldown_hours: float
    thread_answer_cap: int
    daily_answer_cap: int
    digest_hours: float


def _shown(name: str, settings: CommunitySettings) -> CommunityOut:
    return CommunityOut(name=name, **asdict(settings))


@router.get("/communities")
def list_communities(store: Stored, scope: Scoped) -> list[CommunityOut]:
    return [_shown(name, store.communities.settings(name)) for name in store.communities.names() if scope.covers(name)]


@router.get("/communities/{community:path}")
def read_a_community(community: Annotated[Community, Path()], store: Stored, response: Response) -> CommunityOut:
    """One that has not been seen yet has the defaults. The `ETag` is for `If-Match`."""
    response.headers["ETag"] = etag(settings := store.communities.settings(community))
    return _shown(community, settings)


@router.patch("/communities/{community:path}", responses=problems(409, 412))
def change_a_community(
    community: Annotated[Community, Path()],
    body: Changes,
    moderator: Moderating,
    scope: Scoped,
    condition: IfMatch,
    response: Response,
) -> CommunityOut:
    # To share a glossary is to read and write it.
    if body.glossary and body.glossary != moderator.store.communities.settings(community).glossary:
        scope.check(body.glossary)
    settings = condition.change(
        lambda: etag(moderator.store.communities.settings(community)),
        lambda: moderator.configure(community, **body.model_dump(exclude_unset=True)),
    )
    response.headers["ETag"] = etag(settings)
    return _shown(community, settings)
