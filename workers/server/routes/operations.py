from itertools import islice
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from pydantic import StrictBool

from nativelike.stream.access import Access
from nativelike.stream.dead import DeadLetter
from nativelike.stream.stats import Minute
from nativelike.stream.store import Store
from nativelike.workers.server.context import Caller, Server, Stored
from nativelike.workers.server.errors import problems
from nativelike.workers.server.schemas import Input, Name, Output

PERIODS = 60
Limit = Annotated[int, Query(ge=1, le=1000)]
router = APIRouter(tags=["Operations"])


class Status(Output):
    name: str
    """The caller's token."""
    role: Access
    paused: bool
    communities: list[str]
    backlog: int
    dead_letters: int
    suggestions: int
    revision: str | None
    """Differs after any change to a community."""
    retention_hours: float
    persistent: bool
    """False on the in-memory store, which keeps nothing once the process ends."""
    demo: bool


class Pause(Input):
    paused: StrictBool


class Count(Output):
    expression: str
    comments: int


class Stats(Output):
    periods: list[Minute]
    """`flagged` counts comments with flags. Peak `backlog`, and latencies in seconds, are those of all communities."""
    top: list[Count]
    """Counted in whole days (UTC): today, and `top_days` less one before it."""
    top_days: int


class LetterOut(Output):
    key: str
    time: float
    place: str
    cause: str
    id: str | None


class ChangeOut(Output):
    time: float
    by: str
    community: str
    """Empty for a change to the whole install."""
    action: str
    detail: str


@router.get("/status")
def read_the_status(server: Server, caller: Caller) -> Status:
    store, names = server.store, server.store.communities.names()
    return Status(
        name=caller.name,
        role=caller.role,
        paused=store.communities.is_paused(),
        communities=names,
        backlog=store.queue.backlog(),
        dead_letters=store.dead.count(),
        suggestions=store.suggestions.count(names),
        revision=store.communities.revision(),
        retention_hours=server.settings.retention_hours,
        persistent=not store.connection.embedded,
        demo=server.demo,
    )


@router.put("/pause", status_code=204)
def pause_the_bot(body: Pause, store: Stored, caller: Caller) -> None:
    """Stop or resume posting in every community. Scoring goes on."""
    store.communities.pause_all(body.paused, by=caller.name)


@router.get("/stats")
def read_the_counts(
    store: Stored,
    community: Name | None = None,
    hours: Annotated[int, Query(ge=1, le=168, description="How far back to go, in 60 equal periods.")] = 1,
) -> Stats:
    days = -(-hours // 24)
    top = [Count(expression=form, comments=n) for form, n in store.stats.top_expressions(community, days)]
    periods = store.stats.minutes(PERIODS, community, step=hours)
    return Stats(periods=periods, top=top, top_days=days)


@router.get("/dead-letters")
def list_dead_letters(store: Stored, limit: Limit = 100) -> list[LetterOut]:
    """Records that could not be read or scored, newest first."""
    return [LetterOut.model_validate(letter) for letter in islice(store.dead, limit)]


@router.post("/dead-letters/{key}/replay", status_code=204, responses=problems(404, 409))
def replay_a_dead_letter(key: str, store: Stored, caller: Caller) -> None:
    letter = _letter(store, key)
    if cause := store.dead.replay(letter):
        raise HTTPException(409, f"it still cannot be queued: {cause}")
    store.audit.record("", "replay dead letter", letter.place, by=caller.name)


@router.delete("/dead-letters/{key}", status_code=204, responses=problems(404))
def discard_a_dead_letter(key: str, store: Stored, caller: Caller) -> None:
    letter = _letter(store, key)
    store.dead.discard(letter)
    store.audit.record("", "discard dead letter", letter.place, by=caller.name)


def _letter(store: Store, key: str) -> DeadLetter:
    if letter := store.dead.get(key):
        return letter
    raise HTTPException(404, "there is no such dead letter")


@router.get("/changes")
def list_changes(store: Stored, community: Name | None = None, limit: Limit = 100) -> list[ChangeOut]:
    """Who changed what, newest first."""
    return [ChangeOut.model_validate(change) for change in store.audit.recent(limit, community)]
