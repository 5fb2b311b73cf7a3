from fastapi import APIRouter

from nativelike.stream.platforms.table import POSTING
from nativelike.stream.store.signs import Signs
from nativelike.workers.server.context import Stored
from nativelike.workers.server.schemas import Output
from nativelike.workers.server.scope import Scoped

router = APIRouter(tags=["Operations"])


class FirstSteps(Output):
    platforms: list[str]
    """Those that `nativelike setup` can connect."""
    sources: list[str]
    """Those that were connected in the last five minutes."""
    comment_read: bool
    """Whether any comment has been scored."""
    mode_chosen: bool
    """Whether a moderator has set any community's mode, even to `watch`."""


@router.get("/first-steps")
def read_the_first_steps(store: Stored, scope: Scoped) -> FirstSteps:
    """How far a new install has got."""
    signs, names = Signs(store.connection), scope.communities
    return FirstSteps(
        platforms=list(POSTING),
        sources=signs.connected(),
        # What was scored in format 1 left no sign but its flags.
        comment_read=signs.has_scored(names) or bool(store.events.flagged(None, 1, names)[0]),
        mode_chosen=any(map(store.communities.has_chosen_mode, names or store.communities.names())),
    )
