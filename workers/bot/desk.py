"""What the parts of the bot share, for one platform."""

import logging
import time
from dataclasses import dataclass, replace

from nativelike.stream.platforms.destination import Destination
from nativelike.stream.platforms.table import CHAT, POSTING
from nativelike.stream.store import Store
from nativelike.stream.store.communities import Mode
from nativelike.stream.store.ledger import Ledger
from nativelike.stream.store.optouts import OptOuts
from nativelike.stream.store.posts import NOTICES, Post, PostKind, PostState, post_id
from nativelike.workers.bot import metrics
from nativelike.workers.bot.manners import DAY, Rules
from nativelike.workers.settings import Settings

OTHER = "other"
"""Every source that has nobody to reply to."""
PATIENCE_SECONDS = 3600
"""A public post that is this late is no longer of use."""
SOURCE_GONE = "its comment was edited or deleted"

_MODES = {
    PostKind.GLOSSARY: (Mode.AUTO,),
    PostKind.ANSWER: (Mode.SUMMONED, Mode.AUTO),
    PostKind.DIGEST: (Mode.DIGEST,),
}
log = logging.getLogger(__name__)


def tally(name: str, community: str, *, live: bool = True) -> str:
    """What the bot only would have said uses up none of the real caps."""
    return f"{name}:{community}" if live else f"watched-{name}:{community}"


@dataclass(frozen=True)
class Desk:
    platform: str
    settings: Settings
    store: Store
    ledger: Ledger
    destination: Destination | None
    strict: float

    @property
    def opt_outs(self) -> OptOuts:
        return OptOuts(self.store.connection)

    def rules(self, community: str) -> Rules:
        communities = self.store.communities
        return Rules.of(communities.settings(community), self.strict, communities.mutes(community))

    def obstacle(self, community: str, kind: PostKind) -> str:
        """Why a post of this kind may not be sent now, or "" if it may."""
        settings = self.store.communities.settings(community)
        if settings.mode is Mode.WATCH or settings.mode not in _MODES.get(kind, tuple(Mode)):
            return f"the mode is {settings.mode}"
        if self.store.communities.is_paused(community):
            return "the bot is paused"
        if self.store.connection.embedded:
            return "the in-memory store would forget what was posted"
        if self.platform == OTHER:
            return "this source has nowhere to reply"
        if self.destination is None:
            return f"the bot has no credentials to post on {self.platform.title()}"
        if kind in NOTICES and self.platform in CHAT and not settings.moderators_channel:
            keyword = POSTING[self.platform].keyword(self.settings)
            return f"there is no moderators' channel: use {keyword} reports in one"
        return ""

    def notice(self, kind: PostKind, community: str, occasion: object, heading: str) -> Post:
        """A message for the moderators, which is only logged if it cannot be sent."""
        channel = self.store.communities.settings(community).moderators_channel if self.platform in CHAT else None
        post = Post(post_id(kind, community, occasion), kind, community, self.platform, time.time(), channel=channel)
        note = self.obstacle(community, kind)
        return replace(post, heading=heading, note=note, state=PostState.WATCHED if note else PostState.WAITING)

    def alert(self, community: str, cause: str, message: str) -> None:
        """At most one a day for each cause."""
        if cause in self.ledger.tally(tally("alerts", community), DAY):
            return
        post = self.notice(PostKind.ALERT, community, (cause, int(time.time() // DAY)), message)
        with self.ledger.change() as change:
            change.count(tally("alerts", community), cause)
            change.save(post, None if post.note else post.created)
        metrics.ALERTS.labels(cause).inc()
        log.error("the moderators need to act", extra={"community": community, "alert": message})

    def alert_no_access(self, community: str, error: Exception) -> None:
        self.alert(community, "access", f"The bot has lost access: {error}. Check its account and its permissions.")
