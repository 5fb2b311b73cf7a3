"""Comments and posts of many subreddits, with their edits and deletions."""

import json
import logging
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from threading import Event

from nativelike.model import NativelikeError
from nativelike.stream.platforms.known import Known, news
from nativelike.stream.platforms.platform import MakeSource
from nativelike.stream.platforms.reddit import client as platform
from nativelike.stream.platforms.reddit.api import PAGE, RedditApi, Thing
from nativelike.stream.platforms.reddit.settings import RedditSettings
from nativelike.stream.platforms.reddit.things import Summons, to_comment
from nativelike.stream.platforms.reddit.watch import WatchList
from nativelike.stream.platforms.source import Batch
from nativelike.stream.records import Comment, Unreadable
from nativelike.stream.store import Store
from nativelike.stream.store.results import State, Status

FIRST_LOOK_BACK_SECONDS = 3600
SUBREDDITS_IN_A_URL = 100
POLLS_BETWEEN_SWEEPS = 24
"""A sweep reads a listing to its end, where a comment that was approved late appears among old ones."""
POLLS_BETWEEN_EDITS = 6
CHECKED_IN_A_SWEEP = 10
log = logging.getLogger(__name__)
Found = list[tuple[Comment, Status]]


def prepare(settings: RedditSettings) -> MakeSource:
    return lambda store, _: RedditSource(settings, store)


class RedditSource:
    """Keeps its place in the store and nowhere else, so a restart is just a long pause between two polls."""

    name = "reddit"

    def __init__(self, settings: RedditSettings, store: Store) -> None:
        self._settings, self._results, self._username = settings, store.results, settings.need("reddit_username")
        self._subreddits = list(dict.fromkeys(settings.reddit_subreddits))
        self._reddit = platform.connect(settings)
        self._known = Known(store, self.name)
        self._watched = WatchList(store.connection, settings.reddit_recheck_seconds)
        self._summons = Summons(self._username, settings.reddit_keywords)
        self._bots = {name.lower() for name in settings.reddit_known_bots}
        self._closed: set[str] = set()
        self._lost: set[str] = set()
        self._unchecked = deque(self._subreddits)
        self._reported: set[str] = set()
        self._flairs: dict[str, str | None] = {}
        self._unreadable: list[Unreadable] = []

    def batches(self, stop: Event) -> Generator[Batch, None, None]:
        api, polls = RedditApi(self._reddit, stop), count()
        next_poll = next_recheck = time.monotonic()
        with platform.plain_errors():
            while not stop.wait(max(0, min(next_poll, next_recheck) - time.monotonic())):
                if time.monotonic() >= next_poll:
                    yield from self._poll(api, next(polls))
                    next_poll = time.monotonic() + self._settings.reddit_poll_seconds
                if time.monotonic() >= next_recheck:
                    yield from self._recheck(api)
                    next_recheck = time.monotonic() + self._settings.reddit_recheck_seconds

    def _poll(self, api: RedditApi, number: int) -> Iterator[Batch]:
        gaps = 0
        if sweep := number % POLLS_BETWEEN_SWEEPS == 0:
            self._closed.clear()
            self._reported.clear()
            self._flairs.clear()
            gaps += self._check_some()
        subreddits = [name for name in self._subreddits if name not in self._closed]
        for start in range(0, len(subreddits), SUBREDDITS_IN_A_URL):
            group = subreddits[start : start + SUBREDDITS_IN_A_URL]
            try:
                for listing in ("new", "comments"):
                    yield from self._read(api, group, listing, sweep)
            except platform.CLOSED:
                if not (closed := platform.closed_subreddits(self._reddit, group)):
                    raise
                gaps += self._leave_out(closed)
        if self._closed.issuperset(self._subreddits):
            self._lost.clear()
            raise NativelikeError("no subreddit can be read: check reddit_subreddits, or run `nativelike doctor`")
        if gaps:
            yield Batch(gaps=gaps)
        if self._settings.reddit_can_post and number % POLLS_BETWEEN_EDITS == 0:
            # Only moderators have this listing. For others, edits wait for their comment's turn to be read again.
            with suppress(*platform.CLOSED):
                edited = self._look_up(next(api.pages("r/mod/about/edited")))
                yield self._batch(api, [(c, status) for c, status in edited if status.state is not State.UNKNOWN])

    def _check_some(self) -> int:
        """A listing of several leaves out one that is banned without a word, so each is asked for alone in its turn."""
        some = list(self._unchecked)[:CHECKED_IN_A_SWEEP]
        closed = platform.closed_subreddits(self._reddit, some)
        self._unchecked.rotate(-len(some))
        self._lost -= set(some) - set(closed)
        return self._leave_out(closed)

    def _leave_out(self, closed: Sequence[str]) -> int:
        """How many are newly lost. Each counts as a gap, which is what alerts the operator."""
        if closed:
            log.warning("subreddits cannot be read, and are left out for now", extra={"subreddits": closed})
        new = set(closed) - self._lost
        self._lost |= new
        self._closed.update(closed)
        return len(new)

    def _read(self, api: RedditApi, group: Sequence[str], listing: str, sweep: bool) -> Iterator[Batch]:
        floors, marks = self._known.floors(group, FIRST_LOOK_BACK_SECONDS), [f"{listing}:{name}" for name in group]
        floor, mark = min(floors.values()), self._known.mark(marks)
        found: Found = []
        gap = False
        for page in api.pages(f"r/{'+'.join(group)}/{listing}"):
            found += self._look_up(page)
            if found and (_created(found[-1]) < floor or (not sweep and found[-1][1].state is not State.UNKNOWN)):
                break
        else:
            # More than a page, none of it as old as the newest of last time: the listing has overflowed.
            gap = mark is not None and len(found) > PAGE and min(map(_created, found)) > mark
        if gap:
            log.warning("more was posted than Reddit lists; some is missed", extra={"listing": listing})
        recent = [item for item in found if _created(item) >= floors.get(item[0].community, floor)]
        # Oldest first, so that whatever a crash leaves unstored is above everything that is stored.
        yield replace(self._batch(api, recent[::-1]), gaps=int(gap))
        if found and (newest := max(map(_created, found))) != mark:
            self._known.save_mark(marks, newest)

    def _recheck(self, api: RedditApi) -> Iterator[Batch]:
        if not (ids := self._watched.due(PAGE)):
            return
        statuses = dict(zip(ids, self._results.statuses(ids), strict=True))
        names = [id_.partition(":")[2] for id_, status in statuses.items() if status.digest]
        things = api.info(names)
        found = [(c, status) for c, status in self._look_up(things.values()) if status.state is not State.UNKNOWN]
        # What can no longer be seen, as when a subreddit turns private, may not be kept either.
        hidden = [platform.comment_id(name) for name in names if name not in things]
        found += [(Comment(id_, platform="reddit", deleted=True, version=time.time()), statuses[id_]) for id_ in hidden]
        self._watched.put_back(statuses)
        if (batch := self._batch(api, found)).items:
            yield batch

    def _look_up(self, things: Iterable[Thing]) -> Found:
        comments = []
        for thing in things:
            try:
                comments.append(to_comment(thing))
            except (KeyError, TypeError, ValueError, AttributeError):
                id_ = platform.comment_id(str(thing.get("name")))
                if id_ not in self._reported:
                    self._reported.add(id_)
                    self._unreadable.append(Unreadable(id_, "not shaped like a comment", json.dumps(thing), id_))
        return self._known.statuses([c for c in comments if (c.author or "").lower() != self._username.lower()])

    def _batch(self, api: RedditApi, found: Found) -> Batch:
        restored = {comment.id for comment, status in found if status.state is State.DELETED}
        comments = news(found)
        self._flairs |= {c.thread: c.flair for c in comments if c.thread and not c.parent}
        if threads := list({c.thread for c in comments if c.thread} - self._flairs.keys()):
            posts = api.info(threads)
            self._flairs |= {name: posts.get(name, {}).get("link_flair_text") or None for name in threads}
        items = [
            replace(
                comment,
                flair=self._flairs.get(comment.thread or ""),
                is_bot=comment.is_bot or (comment.author or "").lower() in self._bots,
                summons=self._summons(comment.text),
                version=time.time() if comment.id in restored else comment.version,
            )
            for comment in comments
        ]
        self._watched.add(items)
        unreadable, self._unreadable = self._unreadable, []
        return Batch([*items, *unreadable])


def _created(item: tuple[Comment, Status]) -> float:
    return item[0].created or 0
