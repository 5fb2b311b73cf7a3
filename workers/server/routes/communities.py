from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path
from pydantic import Field, StrictBool

from nativelike.model import NativelikeError
from nativelike.stream.communities import LIMITS, CommunitySettings, Mode, check_can_post
from nativelike.workers.server.context import Caller, Stored
from nativelike.workers.server.errors import problems
from nativelike.workers.server.schemas import Input, Name, Output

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
    glossary: Name | None = None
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


@router.get("/communities")
def list_communities(store: Stored) -> list[CommunityOut]:
    return [read_a_community(name, store) for name in store.communities.names()]


@router.get("/communities/{name:path}")
def read_a_community(name: Annotated[Name, Path()], store: Stored) -> CommunityOut:
    """One that has not been seen yet has the defaults."""
    return CommunityOut(name=name, **asdict(store.communities.settings(name)))


@router.patch("/communities/{name:path}", responses=problems(409))
def change_a_community(name: Annotated[Name, Path()], body: Changes, store: Stored, caller: Caller) -> CommunityOut:
    defaults, given = CommunitySettings(name), body.model_dump(exclude_unset=True)
    changes = {field: getattr(defaults, field) if value is None else value for field, value in given.items()}
    try:
        check_can_post(store.connection, changes.get("mode", Mode.WATCH))
    except NativelikeError as error:
        raise HTTPException(409, str(error)) from None
    return CommunityOut(name=name, **asdict(store.communities.configure(name, by=caller.name, **changes)))
