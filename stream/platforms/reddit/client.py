"""The PRAW client, and what its errors mean."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

import praw
import prawcore

from nativelike.model import NativelikeError
from nativelike.stream.platforms.platform import Identity, UnreachableError
from nativelike.stream.platforms.reddit.settings import RedditSettings
from nativelike.stream.settings import reveal

CLOSED = (prawcore.Forbidden, prawcore.NotFound, prawcore.Redirect, prawcore.UnavailableForLegalReasons)
"""Reading something private, banned or missing."""
SCOPES = {
    "read": "read comments",
    "identity": "check whose token it is",
    "history": "find its own replies",
    "submit": "reply",
    "edit": "edit and delete its replies",
    "privatemessages": "send and find modmail",
}
"""What a refresh token needs, and what for."""


def comment_id(fullname: str) -> str:
    return f"reddit:{fullname}"


class _SingleAttemptRequestor(prawcore.Requestor):
    """prawcore repeats a failed POST, which posts twice if only the answer was lost. It lets these errors pass."""

    def request(self, *args: Any, **kwargs: Any) -> Any:
        if args[0].upper() == "GET":
            return super().request(*args, **kwargs)
        try:
            response = super().request(*args, **kwargs)
        except prawcore.RequestException as error:
            raise prawcore.RequestException(ConnectionError(), args, {}) from error
        if response.status_code in prawcore.Session.RETRY_STATUSES:
            raise prawcore.ServerError(response)
        return response


def connect(settings: RedditSettings, *, stranger: bool = False) -> praw.Reddit:
    """Makes no request yet, and never repeats a POST. PRAW is not thread-safe: make one client for each thread."""
    username = settings.need("reddit_username")
    return praw.Reddit(
        client_id=settings.need("reddit_client_id"),
        client_secret=settings.need("reddit_client_secret"),
        username=username,
        password=None if stranger or settings.reddit_refresh_token else reveal(settings.reddit_password),
        refresh_token=None if stranger else reveal(settings.reddit_refresh_token),
        user_agent=f"python:nativelike:{version('nativelike')} (by /u/{username})",
        oauth_url=settings.reddit_api_url,
        reddit_url=settings.reddit_login_url,
        requestor_class=_SingleAttemptRequestor,
        check_for_updates=False,
        check_for_async=False,
    )


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turns refused credentials into NativelikeError, and prawcore's other errors into UnreachableError."""
    try:
        yield
    except prawcore.OAuthException:
        raise NativelikeError(
            "Reddit refused the account: check reddit_username and reddit_password; "
            "an account with two-factor login needs reddit_refresh_token"
        ) from None
    except prawcore.InsufficientScope:
        raise NativelikeError(f"reddit_refresh_token needs the scopes {', '.join(SCOPES)}") from None
    except prawcore.ResponseException as error:
        status = error.response.status_code
        if status in (400, 401) and error.response.url.endswith("/access_token"):
            raise NativelikeError(
                "Reddit refused the app: check reddit_client_id, reddit_client_secret and any reddit_refresh_token"
            ) from None
        raise UnreachableError(f"Reddit answered with status {status}") from None
    except prawcore.RequestException as error:
        raise UnreachableError(f"cannot reach Reddit ({type(error.original_exception).__name__})") from None


def closed_subreddits(reddit: praw.Reddit, subreddits: Sequence[str]) -> list[str]:
    """Those that this client cannot read. It costs one request for each."""
    closed = []
    for name in subreddits:
        try:
            reddit.request(method="GET", path=f"r/{name}/new", params={"limit": 1})
        except CLOSED:
            closed.append(name)
    return closed


def check(settings: RedditSettings, subreddits: Sequence[str] = ()) -> Identity:
    reddit, username = connect(settings), settings.need("reddit_username")
    with plain_errors():
        granted = reddit.auth.scopes()
        if settings.reddit_can_post and "*" not in granted and (missing := [s for s in SCOPES if s not in granted]):
            lacks = "; ".join(f"{scope}, to {SCOPES[scope]}" for scope in missing)
            remedy = f"make a new one with {' '.join(SCOPES)}"
            raise NativelikeError(f"reddit_refresh_token lacks a scope ({lacks}): {remedy}")
        name = reddit.request(method="GET", path="api/v1/me")["name"] if settings.reddit_can_post else username
        problems = [
            f"r/{closed} cannot be read: check its spelling, and if it is private, approve u/{name} there"
            for closed in closed_subreddits(reddit, subreddits)
        ]
    if name.lower() != username.lower():
        problems.append(f"the token is for u/{name}: set reddit_username to that")
    mute = "the bot can read but not post: set reddit_password or reddit_refresh_token"
    return Identity(f"u/{name}", name, problems=tuple(problems), warnings=() if settings.reddit_can_post else (mute,))
