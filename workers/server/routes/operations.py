from dataclasses import replace
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from pydantic import StrictBool

from nativelike.stream.access import Access
from nativelike.stream.store import Store
from nativelike.stream.store.dead import DeadLetter
from nativelike.stream.store.stats import Minute
from nativelike.workers.server.context import Caller, Moderating, Server, Stored
from nativelike.workers.server.errors import problems
from nativelike.workers.server.schemas import Community, Input, Output
from nativelike.workers.server.scope import Scope, Scoped

PERIODS = 60
Limit = Annotated[int, Query(ge=1, le=1000)]
router = APIRouter(tags=["Operations"])


class Status(Output):
    name: str
    """The caller's token."""
    role: Access
    limited_to: list[str] | None
    """The only communities that the token covers. Null is all."""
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
    """Counted in whole days (UTC): today, and `top_days` less one before it. If that is 0, in the last hour."""
    top_days: int


class LetterOut(Output):
    key: str
    time: float
    place: str
    cause: str
    id: str | None
    community: str
    """Empty if that is not known."""


class ChangeOut(Output):
    time: float
    by: str
    community: str
    """Empty for a change to the whole install."""
    action: str
    detail: str
    glossary: str
    """If entries changed: their glossary, which other communities may share."""


@router.get("/status")
def read_the_status(server: Server, caller: Caller, scope: Scoped) -> Status:
    store = server.store
    names = list(scope.communities or store.communities.names())
    return Status(
        name=caller.name,
        role=caller.role,
        limited_to=names if scope.communities else None,
        paused=store.communities.is_paused(),
        communities=names,
        backlog=store.queue.backlog(),
        dead_letters=store.dead.count(scope.communities),
        suggestions=store.suggestions.count(names),
        revision=store.communities.revision(),
        retention_hours=server.settings.retention_hours,
        persistent=not store.connection.embedded,
        demo=server.demo,
    )


@router.put("/pause", status_code=204)
def pause_the_bot(body: Pause, moderator: Moderating) -> None:
    """Stop or resume posting in every community. Scoring goes on."""
    moderator.pause_all(body.paused)


@router.get("/stats")
def read_the_counts(
    store: Stored,
    scope: Scoped,
    community: Community | None = None,
    hours: Annotated[int, Query(ge=1, le=168, description="How far back to go, in 60 equal periods.")] = 1,
) -> Stats:
    days, names = -(-hours // 24) if hours > 1 else 0, scope.narrowed(community)
    counts = store.stats.top_expressions(names, days) if days else store.stats.top_of_the_hour(names)
    top = [Count(expression=form, comments=n) for form, n in counts]
    periods = store.stats.minutes(PERIODS, names, step=hours)
    return Stats(periods=periods, top=top, top_days=days)


@router.get("/dead-letters")
def list_dead_letters(
    store: Stored, scope: Scoped, community: Community | None = None, limit: Limit = 100
) -> list[LetterOut]:
    """Records that could not be read or scored, newest first."""
    return [LetterOut.model_validate(letter) for letter in islice(store.dead.of(scope.narrowed(community)), limit)]


@router.post("/dead-letters/{key}/replay", status_code=204, responses=problems(404, 409))
def replay_a_dead_letter(key: str, moderator: Moderating, scope: Scoped) -> None:
    ((_, cause),) = moderator.replay_letters([_letter(moderator.store, key, scope)], within=scope.communities)
    if cause:
        raise HTTPException(409, f"it still cannot be queued: {cause}")


@router.delete("/dead-letters/{key}", status_code=204, responses=problems(404))
def discard_a_dead_letter(key: str, moderator: Moderating, scope: Scoped) -> None:
    moderator.discard_letter(_letter(moderator.store, key, scope))


def _letter(store: Store, key: str, scope: Scope) -> DeadLetter:
    if (letter := store.dead.get(key)) and scope.covers(letter.community):
        return letter
    raise HTTPException(404, "there is no such dead letter")


@router.get("/changes")
def list_changes(
    store: Stored,
    scope: Scoped,
    community: Community | None = None,
    limit: Annotated[int, Query(ge=1, le=20_000)] = 100,
) -> list[ChangeOut]:
    """Who changed what, newest first. A change to a shared glossary is listed for all who share it."""
    users = {store.communities.settings(name).glossary: name for name in scope.narrowed(community) or ()}
    changes = store.audit.recent(limit, community, scope.communities, users)
    # A limited token does not learn the name of a community that shares its glossary.
    known = (
        replace(c, community=users[c.glossary]) if c.glossary and not scope.covers(c.community) else c for c in changes
    )
    return list(map(ChangeOut.model_validate, known))
