"""Comments and posts of many subreddits, with their edits and deletions."""

import json
import logging
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from threading import Event

from nativelike.model import NativelikeError
from nativelike.stream.platforms import RedditAccess
from nativelike.stream.platforms import reddit as platform
from nativelike.stream.records import Comment, Unreadable
from nativelike.stream.results import State, Status
from nativelike.stream.sources import Batch
from nativelike.stream.sources.known import Known, news
from nativelike.stream.sources.reddit_api import PAGE, RedditApi, Thing
from nativelike.stream.sources.reddit_things import Summons, to_comment
from nativelike.stream.sources.reddit_watch import WatchList
from nativelike.stream.store import Store

FIRST_LOOK_BACK_SECONDS = 3600
SUBREDDITS_IN_A_URL = 100
POLLS_BETWEEN_SWEEPS = 24
"""A sweep reads a listing to its end, where a comment that was approved late appears among old ones."""
POLLS_BETWEEN_EDITS = 6
log = logging.getLogger(__name__)
Found = list[tuple[Comment, Status]]


@dataclass(frozen=True, slots=True)
class RedditOptions:
    subreddits: Sequence[str]
    keywords: Sequence[str] = ()
    known_bots: Sequence[str] = ()
    poll_seconds: float = 5
    recheck_seconds: float = 3


class RedditSource:
    """Keeps its place in the store and nowhere else, so a restart is just a long pause between two polls."""

    name = "reddit"

    def __init__(self, access: RedditAccess, options: RedditOptions, store: Store) -> None:
        self._access, self._options, self._results = access, options, store.results
        self._reddit = platform.connect(access)
        self._known, self._watched = Known(store, self.name), WatchList(store.connection, options.recheck_seconds)
        self._summons = Summons(access.username, options.keywords)
        self._bots = {name.lower() for name in options.known_bots}
        self._closed: set[str] = set()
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
                    next_poll = time.monotonic() + self._options.poll_seconds
                if time.monotonic() >= next_recheck:
                    yield from self._recheck(api)
                    next_recheck = time.monotonic() + self._options.recheck_seconds

    def _poll(self, api: RedditApi, number: int) -> Iterator[Batch]:
        if sweep := number % POLLS_BETWEEN_SWEEPS == 0:
            self._closed.clear()
            self._reported.clear()
            self._flairs.clear()
        subreddits = [name for name in self._options.subreddits if name not in self._closed]
        for start in range(0, len(subreddits), SUBREDDITS_IN_A_URL):
            group = subreddits[start : start + SUBREDDITS_IN_A_URL]
            try:
                for listing in ("new", "comments"):
                    yield from self._read(api, group, listing, sweep)
            except platform.CLOSED:
                if not (closed := platform.closed_subreddits(self._reddit, group)):
                    raise
                log.warning("subreddits cannot be read, and are left out for now", extra={"subreddits": closed})
                self._closed.update(closed)
        if self._closed.issuperset(self._options.subreddits):
            raise NativelikeError("no subreddit can be read: check reddit_subreddits, or run `nativelike doctor`")
        if self._access.can_post and number % POLLS_BETWEEN_EDITS == 0:
            # Only moderators have this listing. For others, edits wait for their comment's turn to be read again.
            with suppress(*platform.CLOSED):
                edited = self._look_up(next(api.pages("r/mod/about/edited")))
                yield self._batch(api, [(c, status) for c, status in edited if status.state is not State.UNKNOWN])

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
        found += [(Comment(id_, deleted=True, version=time.time()), statuses[id_]) for id_ in hidden]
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
        return self._known.statuses([c for c in comments if (c.author or "").lower() != self._access.username.lower()])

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
