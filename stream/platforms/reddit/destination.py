"""Replies and modmail, through PRAW."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import prawcore
from praw.exceptions import RedditAPIException

from nativelike.stream.platforms.destination import (
    CLOCK_MARGIN,
    ClosedError,
    Guard,
    NoAccessError,
    RefusedError,
    Sent,
    Sight,
    UnavailableError,
    retry_after,
)
from nativelike.stream.platforms.reddit import client as reddit
from nativelike.stream.platforms.reddit.settings import RedditSettings
from nativelike.stream.platforms.reddit.things import to_comment
from nativelike.stream.store.posts import NOTICES, Post, PostKind

_NO_ACCESS = ("SUBREDDIT_NOTALLOWED", "BANNED_FROM_SUBREDDIT", "USER_REQUIRED", "MUTED_FROM_SUBREDDIT")
_CLOSED = ("THREAD_LOCKED", "COMMENT_LOCKED", "TOO_OLD")
_RATE_LIMIT_SECONDS = 60


class RedditDestination:
    def __init__(self, settings: RedditSettings) -> None:
        self._name = settings.need("reddit_username")
        self._reddit: Any = reddit.connect(settings)
        # Reddit shows an account its own removed comments as if nothing had happened.
        self._stranger = reddit.connect(settings, stranger=True)

    def look(self, post: Post, ids: Collection[str]) -> Sight:
        things = self._info(self._reddit, [post.thread, *(id_.removeprefix("reddit:") for id_ in ids)])
        comments = {c.id: c for c in map(to_comment, things.values()) if not c.deleted}
        opening = things.get(post.thread or "", {})
        if not post.remote:
            _check_open(post, things)
        context = [post.community, opening.get("title"), opening.get("selftext"), opening.get("link_flair_text")]
        if post.kind is PostKind.GLOSSARY:
            above = self._info(self._reddit, [c.parent for c in comments.values() if c.parent not in things])
            context += [thing.get("body") for thing in above.values()]
        ids = [reddit.comment_id(name) for name in (post.thread, *(c.parent for c in comments.values())) if name]
        return Sight(comments, "\n".join(filter(None, context)), opening.get("link_flair_text"), ids)

    def find(self, post: Post) -> Sent | None:
        path = f"user/{self._name}/comments/" if post.kind not in NOTICES else "message/sent/"
        after = None
        while True:
            page = self._get(self._reddit, path, sort="new", limit=100, after=after)["data"]
            things = [child["data"] for child in page["children"]]
            if found := next((thing for thing in things if f"Ref {post.id}" in thing["body"]), None):
                return _sent(found)
            if not (after := page["after"]) or not things or things[-1]["created_utc"] < post.created - CLOCK_MARGIN:
                return None

    def send(self, post: Post, text: str, guard: Guard) -> Sent:
        if post.kind in NOTICES:
            subject = f"Glossary bot: {post.kind}"
            self._post("api/compose/", guard, to=f"/r/{post.community}", subject=subject, text=text)
            return Sent("modmail")
        target = (post.parent or "").removeprefix("reddit:") or post.thread
        things = self._write(post, "api/comment/", guard, thing_id=target, text=text).get("data", {}).get("things")
        if not things:
            # Reddit answers so when it has stored a comment that it will not show.
            raise UnavailableError("Reddit did not say whether it took the comment")
        return _sent(things[0]["data"])

    def edit(self, post: Post, text: str, guard: Guard) -> None:
        self._write(post, "api/editusertext/", guard, thing_id=post.remote, text=text)

    def delete(self, post: Post) -> None:
        """Modmail cannot be taken back, and stays."""
        if post.kind not in NOTICES:
            self._post("api/del/", lambda: None, id=post.remote)

    def is_visible(self, post: Post) -> bool:
        things = self._info(self._stranger, [post.thread, post.remote])
        if post.thread not in things:
            # Strangers see nothing of a private subreddit.
            things = self._info(self._reddit, [post.remote])
        return post.remote in things and not to_comment(things[post.remote]).deleted

    def check_access(self, community: str, channels: Collection[str]) -> None:
        if self._get(self._reddit, f"r/{community}/about/")["data"].get("user_is_banned"):
            raise NoAccessError(f"its account is banned from r/{community}")

    def close(self) -> None:
        """PRAW holds nothing that needs closing."""

    def _info(self, client: Any, names: Collection[str | None]) -> dict[str, Any]:
        if not (wanted := ",".join(dict.fromkeys(filter(None, names)))):
            return {}
        return {c["data"]["name"]: c["data"] for c in self._get(client, "api/info/", id=wanted)["data"]["children"]}

    def _get(self, client: Any, path: str, **params: Any) -> Any:
        with _errors():
            return client.request(method="GET", path=path, params={k: v for k, v in params.items() if v is not None})

    def _write(self, post: Post, path: str, guard: Guard, **data: Any) -> Any:
        try:
            return self._post(path, guard, **data)
        except NoAccessError:
            # A lock gets the same 403 as a ban.
            _check_open(post, self._info(self._reddit, [post.thread, (post.parent or "").removeprefix("reddit:")]))
            raise

    def _post(self, path: str, guard: Guard, **data: Any) -> Any:
        # PRAW may sleep for minutes to keep within the rate limit, which must not come between the guard and the send.
        self._reddit._core.rate_limiter.delay()
        guard()
        with _errors():
            answer = (self._reddit.request(method="POST", path=path, data=data) or {}).get("json", {})
            if answer.get("errors"):
                if any(error[0] == "RATELIMIT" for error in answer["errors"]):
                    wait = retry_after(answer.get("ratelimit"), _RATE_LIMIT_SECONDS)
                    raise UnavailableError("Reddit asked the bot to slow down", wait=wait)
                raise RedditAPIException(answer["errors"])
        return answer


def _check_open(post: Post, things: dict[str, Any]) -> None:
    for what, name in (("thread", post.thread or ""), ("comment", (post.parent or "").removeprefix("reddit:"))):
        if things.get(name, {}).get("locked") or things.get(name, {}).get("archived"):
            raise ClosedError(f"the {what} is locked or archived")


def _sent(thing: Any) -> Sent:
    return Sent(thing["name"], f"https://www.reddit.com{thing['permalink']}" if thing.get("permalink") else None)


@contextmanager
def _errors() -> Iterator[None]:
    """Reddit's messages are localised, so only the types of its errors are read."""
    try:
        yield
    except RedditAPIException as error:
        kind = re.sub(r"\W", "", error.items[0].error_type)[:40]
        if kind == "RATELIMIT":
            raise UnavailableError("Reddit asked the bot to slow down", wait=_RATE_LIMIT_SECONDS) from None
        refusal = NoAccessError if kind in _NO_ACCESS else ClosedError if kind in _CLOSED else RefusedError
        raise refusal(f"Reddit answered {kind}") from None
    except prawcore.InsufficientScope:
        raise NoAccessError("its token lacks a scope, which `nativelike doctor` names") from None
    except prawcore.OAuthException:
        raise NoAccessError("Reddit refused its password") from None
    except prawcore.ResponseException as error:
        status = error.response.status_code
        cause = f"Reddit answered with status {status}"
        if status == 429:
            wait = retry_after(error.response.headers.get("retry-after"), _RATE_LIMIT_SECONDS)
            raise UnavailableError(cause, wait=wait) from None
        if status in (302, 401, 403, 404):
            raise NoAccessError(cause) from None
        raise (RefusedError if 400 <= status < 500 and status != 408 else UnavailableError)(cause) from None
    except prawcore.PrawcoreException as error:
        raise UnavailableError(f"cannot reach Reddit ({type(error).__name__})") from None
