"""Makes the platform match the ledger.

Nothing is sent twice because of this order: look for the post, record the attempt (which only the ledger's holder
can do), send once, record the answer. An attempt with no recorded answer is left for `bot_doubt_seconds`, and then
starts again from the look.
"""

import logging
import time
from dataclasses import replace

from nativelike.stream.platforms.destination import (
    ClosedError,
    Destination,
    NoAccessError,
    RefusedError,
    Sent,
    UnavailableError,
)
from nativelike.stream.platforms.table import POSTING
from nativelike.stream.records import digest
from nativelike.stream.store.connection import OUTAGES
from nativelike.stream.store.ledger import NotHolderError
from nativelike.stream.store.posts import KEPT_SECONDS, NOTICES, Post, PostKind, PostState
from nativelike.workers.bot import metrics, wording
from nativelike.workers.bot.desk import PATIENCE_SECONDS, SOURCE_GONE, Desk, tally
from nativelike.workers.bot.review import explain_subject, review
from nativelike.workers.runtime.logs import describe

log = logging.getLogger(__name__)


class Courier:
    def __init__(self, desk: Desk, destination: Destination) -> None:
        self._desk, self._ledger, self._destination = desk, desk.ledger, destination
        self._hold_until = 0.0

    def step(self) -> bool:
        """Attend to one post. False if none needed it."""
        if time.monotonic() < self._hold_until or (post := self._ledger.next_due()) is None:
            return False
        try:
            self._tend(post)
        except (UnavailableError, RefusedError) as error:
            self._failed(self._ledger.posts.get(post.id) or post, error)
        except (NotHolderError, *OUTAGES):
            raise
        except Exception as error:
            # One answer of a shape that we did not expect must not stop the bot for every other post.
            self._failed(self._ledger.posts.get(post.id) or post, UnavailableError(describe(error)))
        return True

    def _tend(self, post: Post) -> None:
        desk, destination, now = self._desk, self._destination, time.time()
        if post.state is PostState.WATCHED:
            return self._save(explain_subject(desk, post, destination.look(post, [post.subject or ""])))
        if post.tried and not post.remote:
            if now < post.tried + desk.settings.bot_doubt_seconds:
                return self._save(post, post.tried + desk.settings.bot_doubt_seconds)
            if found := self._find_in_doubt(post):
                lines = tuple(replace(line, due=0) if line.due <= post.tried else line for line in post.lines)
                return self._arrived(replace(post, lines=lines), found, "recovered", due=now)
        if post.retracting:
            return self._end(post, PostState.RETRACTED, "a moderator retracted it")
        if post.remote and not (post.lines or post.heading) and post.state in (PostState.POSTED, PostState.HIDDEN):
            return self._end(post, PostState.DROPPED, SOURCE_GONE)
        if post.state not in (PostState.WAITING, PostState.POSTED) or (post.kind in NOTICES and post.remote):
            return self._save(post)
        if post.remote and now >= self._next_check(post):
            if not destination.is_visible(post):
                return self._hidden(post)
            post = replace(post, checked=now)
        before, post = post, review(desk, destination, post, now)
        self._release(before, post)
        ripe = [line for line in post.lines if line.due <= now]
        if not (ripe or post.heading):
            if post.remote:
                # If the answer to the deletion is lost, the post's absence must not look like a spam filter's work.
                self._save(post := replace(post, lines=()), now)
            if not post.lines:
                return self._end(post, PostState.DROPPED, post.note or SOURCE_GONE)
            return self._save(post, self._next_due(post))
        return self._publish(post, wording.render(post, ripe, POSTING[desk.platform].keyword(desk.settings)), now)

    def _find_in_doubt(self, post: Post) -> Sent | None:
        """A post that may be up is not given up for want of access, or nothing would ever take it down."""
        try:
            return self._destination.find(post)
        except NoAccessError as error:
            self._desk.alert_no_access(post.community, error)
            raise UnavailableError(str(error)) from None

    def _publish(self, post: Post, text: str, now: float) -> None:
        new = [line for line in post.lines if 0 < line.due <= now]
        done = replace(post, lines=tuple(replace(n, due=0) if n in new else n for n in post.lines), shown=digest(text))

        def guard() -> None:
            with self._ledger.change() as change:
                # Until the answer is recorded, nobody knows what text the platform has.
                change.save(replace(post, tried=time.time(), shown=""), time.time())
                for line in new:
                    change.count(tally("said", post.community), line.expression)
                if not post.remote and post.kind not in NOTICES:
                    change.count(tally(f"sent-{post.kind}", post.community), post.id)
                if post.kind is PostKind.GLOSSARY:
                    change.remember("closed", post.id)

        if not post.remote:
            # Looking first even when nothing was tried covers a Redis that lost its last writes.
            if found := self._destination.find(post):
                self._arrived(replace(post, shown=""), found, "recovered", due=now)
            else:
                self._arrived(done, self._destination.send(post, text, guard), "sent")
            return None
        if post.shown != done.shown:
            try:
                self._destination.edit(post, text, guard)
            except ClosedError as error:
                return self._leave(post, str(error))
            self._count(post, "edited")
        return self._save(replace(done, tried=0, failures=0, note=""), self._next_due(done))

    def _leave(self, post: Post, note: str) -> None:
        """It stays as readers see it, without its new lines. Any other change is tried again at each check."""
        left = replace(post, lines=tuple(line for line in post.lines if not line.due), note=note)
        self._release(post, left)
        self._save(left, self._next_due(left) if left.lines or left.heading else time.time())

    def _arrived(self, post: Post, sent: Sent, action: str, due: float | None = None) -> None:
        post = replace(post, state=PostState.POSTED, remote=sent.id, link=sent.link or post.link, note="")
        post = replace(post, tried=0, failures=0, checked=time.time())
        self._save(post, due or self._next_due(post))
        self._count(post, action)

    def _release(self, before: Post, after: Post) -> None:
        """A line that nobody saw starts no cool-down."""
        kept = {line.expression for line in after.lines}
        if not before.tried and (unseen := [line for line in before.lines if line.due and line.expression not in kept]):
            with self._ledger.change() as change:
                change.save(after, time.time())
                for line in unseen:
                    change.uncount(tally("said", before.community), line.expression)

    def _end(self, post: Post, state: PostState, note: str) -> None:
        if post.remote:
            self._destination.delete(post)
        with self._ledger.change() as change:
            change.save(replace(post, state=state, note=note))
            if post.kind is PostKind.GLOSSARY and state is PostState.RETRACTED:
                change.remember("closed", post.id)
            if not post.remote and not post.tried:
                change.uncount(tally("posts", post.community), post.id)
        self._count(post, state)

    def _hidden(self, post: Post) -> None:
        message = f"Readers cannot see the bot's post {post.id}. If no moderator removed it, a spam filter may have."
        self._desk.alert(post.community, "hidden", message)
        self._save(replace(post, state=PostState.HIDDEN, note="readers cannot see it"))
        self._count(post, "hidden")

    def _failed(self, post: Post, error: UnavailableError | RefusedError) -> None:
        now, wait = time.time(), getattr(error, "wait", None)
        kind = "access" if isinstance(error, NoAccessError) else "refused"
        kind = kind if isinstance(error, RefusedError) else "unavailable" if wait is None else "rate limit"
        metrics.FAILURES.labels(post.platform, kind).inc()
        log.warning("a request failed", extra={"platform": post.platform, "post": post.id, "cause": str(error)})
        post = replace(post, note=str(error), failures=post.failures + 1)
        if isinstance(error, NoAccessError) and post.state is not PostState.WATCHED:
            self._desk.alert_no_access(post.community, error)
        if post.state is PostState.WATCHED and (isinstance(error, RefusedError) or post.failures > 3):
            return self._save(post)
        # What is on the platform already must still be taken down in the end, and an alert must get through.
        if isinstance(error, RefusedError) and not post.remote and post.kind is not PostKind.ALERT:
            self._release(post, replace(post, lines=()))
            return self._end(post, PostState.DROPPED, str(error))
        if kind == "refused" and post.remote and not post.retracting and not isinstance(error, ClosedError):
            post = replace(post, heading="", lines=())
        if wait is not None:
            self._hold_until = time.monotonic() + wait
        first = min(self._desk.settings.bot_doubt_seconds, 2)
        return self._save(post, now + max(wait or 0, min(first * 2 ** min(post.failures - 1, 20), PATIENCE_SECONDS)))

    def _next_check(self, post: Post) -> float:
        """Ever less often as the post ages."""
        return post.checked + max(self._desk.settings.bot_recheck_seconds, 2 * (post.checked - post.created))

    def _next_due(self, post: Post) -> float | None:
        moments = [line.due for line in post.lines if line.due]
        if post.remote and post.kind not in NOTICES and self._next_check(post) < post.created + KEPT_SECONDS:
            moments.append(self._next_check(post))
        return min(moments, default=None)

    def _save(self, post: Post, due: float | None = None) -> None:
        with self._ledger.change() as change:
            change.save(post, due)

    def _count(self, post: Post, action: str) -> None:
        metrics.POSTS.labels(post.platform, action).inc()
        log.info("a post changed", extra={"post": post.id, "community": post.community, "action": action})
