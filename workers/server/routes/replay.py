import time
from collections import Counter
from dataclasses import replace
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query

from nativelike.stream.records import Scored
from nativelike.stream.store import Store
from nativelike.stream.store.communities import CommunitySettings
from nativelike.stream.store.optouts import OptOuts
from nativelike.workers.bot.manners import DAY, Rules, conversation, replay
from nativelike.workers.bot.sensitive import with_surroundings
from nativelike.workers.moderation.normalising import checked_changes
from nativelike.workers.server.context import Context, Server
from nativelike.workers.server.routes.communities import Changes
from nativelike.workers.server.schemas import Community, LineOut, Output

MOST_REPLAYED = 20_000
BINS = 20
router = APIRouter(tags=["Communities"])


class Trial(Changes):
    """Settings to try in place of the saved ones."""

    community: Community


class WouldPost(Output):
    time: float
    link: str | None
    """To the first comment that it explains."""
    lines: list[LineOut]


class Replay(Output):
    level: float
    """The threshold in effect: the one asked for, or the strict level if that is higher."""
    default_level: float
    strict_level: float
    comments: int
    """Flagged comments replayed."""
    complete: bool
    """False if the day had so many that only its latest part was replayed."""
    scores: list[int]
    """How many of their flags scored from 0, from 0.05, and so on."""
    posts: list[WouldPost]
    held: dict[str, int]
    """Comments that would have added nothing to a post, by reason."""


@router.get("/replay")
def replay_the_last_day(
    community: Community,
    server: Server,
    threshold: Annotated[float | None, Query(ge=0, le=1, description="Default: the community's own.")] = None,
) -> Replay:
    """What `auto` would have posted in the last 24 hours, by the bot's own rules. It changes nothing."""
    settings = server.store.communities.settings(community)
    return _replayed(server, community, settings if threshold is None else replace(settings, threshold=threshold))


@router.post("/replay")
def replay_with_other_settings(body: Trial, server: Server) -> Replay:
    """The same, with any caps, channels and exclusions. It changes nothing."""
    changes = checked_changes(body.community, body.model_dump(exclude_unset=True, exclude={"community"}))
    return _replayed(server, body.community, replace(server.store.communities.settings(body.community), **changes))


def _replayed(server: Context, community: str, settings: CommunitySettings) -> Replay:
    store, levels = server.store, server.levels
    rules = Rules.of(settings, levels.strict, store.communities.mutes(community))
    results, complete = _last_day(store, community)
    opted_out = OptOuts(store.connection)
    writers = {(result.comment.platform, result.comment.author) for result in results}
    gone = {writer for writer in writers if opted_out.has(*writer)}
    # An opt-out looks the same here as a sensitive comment, so that neither can be told.
    quiet = [replace(r, sensitive=True) if (r.comment.platform, r.comment.author) in gone else r for r in results]
    held: Counter[str] = Counter()
    posts: dict[str, WouldPost] = {}
    for result, choice in replay(with_surroundings(store, quiet), rules):
        if choice.flags:
            post = WouldPost(time=result.received, link=result.comment.link, lines=[])
            posts.setdefault(conversation(result), post).lines += map(LineOut.model_validate, choice.flags)
        else:
            held[choice.reason] += 1
    scores = Counter(min(round(flag.score * 100) * BINS // 100, BINS - 1) for r in results for flag in r.flags)
    return Replay(
        level=rules.level,
        default_level=levels.default,
        strict_level=levels.strict,
        comments=len(results),
        complete=complete,
        scores=[scores[number] for number in range(BINS)],
        posts=list(posts.values())[::-1],
        held=dict(held.most_common()),
    )


def _last_day(store: Store, community: str) -> tuple[list[Scored], bool]:
    """Flagged comments, oldest first, and whether they are all there."""
    events = list(islice(store.events.latest_flagged(community, time.time() - DAY), MOST_REPLAYED + 1))
    return [event.result for event in events[:MOST_REPLAYED] if event.result][::-1], len(events) <= MOST_REPLAYED
