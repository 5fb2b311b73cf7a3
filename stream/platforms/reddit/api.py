"""Reading Reddit's listings. PRAW's own streams cannot page back, and go silent when their cursor is deleted."""

import time
from collections.abc import Iterator, Sequence
from itertools import islice
from threading import Event
from typing import Any

import praw

from nativelike.stream.platforms.platform import UnreachableError

PAGE = 100
Thing = dict[str, Any]
_LONGEST_PAUSE = 15
_MAX_PAGES = 30


class RedditApi:
    def __init__(self, reddit: praw.Reddit, stop: Event) -> None:
        self._reddit, self._stop = reddit, stop

    def pages(self, path: str) -> Iterator[list[Thing]]:
        """Newest first, as deep as Reddit goes. Each page is fetched only when it is wanted."""
        page, after = self._get(path)
        for _ in range(_MAX_PAGES):
            yield page
            if not after:
                return
            # A cursor that has just been deleted gives an empty page, so its neighbours are tried too.
            for cursor in dict.fromkeys([after, *(thing["name"] for thing in page[-3:][::-1])]):
                following, after = self._get(path, after=cursor)
                if following:
                    break
            had = {thing["name"] for thing in page}
            page = [thing for thing in following if thing["name"] not in had]

    def info(self, fullnames: Sequence[str]) -> dict[str, Thing]:
        """Leaves out what this client may not see."""
        found: dict[str, Thing] = {}
        names = iter(fullnames)
        while some := list(islice(names, PAGE)):
            found |= {thing["name"]: thing for thing in self._get("api/info", id=",".join(some))[0]}
        return found

    def _get(self, path: str, **params: str) -> tuple[list[Thing], str | None]:
        # prawcore paces itself by Reddit's headers, in a sleep of up to ten minutes that nothing can interrupt.
        session: Any = self._reddit._core
        allowed_at = session.rate_limiter.next_request_timestamp_ns or 0
        pause = (allowed_at - time.monotonic_ns()) / 1e9
        if pause > _LONGEST_PAUSE or self._stop.wait(max(0, pause)):
            raise UnreachableError(f"Reddit's rate limit is used up for {pause:.0f} s")
        reply = self._reddit.request(method="GET", path=path, params={"limit": PAGE, **params})
        try:
            return [child["data"] for child in reply["data"]["children"]], reply["data"]["after"]
        except (KeyError, TypeError):
            raise UnreachableError("Reddit's answer is not a listing") from None
