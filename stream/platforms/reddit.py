"""The PRAW client, and what its errors mean."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

import praw
import prawcore

from nativelike.model import NativelikeError
from nativelike.stream.platforms import Identity, RedditAccess, UnreachableError

CLOSED = (prawcore.Forbidden, prawcore.NotFound, prawcore.Redirect, prawcore.UnavailableForLegalReasons)
"""Reading something private, banned or missing."""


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


def connect(access: RedditAccess) -> praw.Reddit:
    """Makes no request yet, and never repeats a POST. PRAW is not thread-safe: make one client for each thread."""
    return praw.Reddit(
        client_id=access.client_id,
        client_secret=access.client_secret,
        username=access.username,
        password=None if access.refresh_token else access.password,
        refresh_token=access.refresh_token,
        user_agent=f"python:nativelike:{version('nativelike')} (by /u/{access.username})",
        oauth_url=access.api_url,
        reddit_url=access.login_url,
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


def check(access: RedditAccess, subreddits: Sequence[str] = ()) -> Identity:
    reddit = connect(access)
    with plain_errors():
        reddit.auth.scopes()
        name = reddit.request(method="GET", path="api/v1/me")["name"] if access.can_post else access.username
        problems = [
            f"r/{closed} cannot be read: check its spelling, and if it is private, approve u/{name} there"
            for closed in closed_subreddits(reddit, subreddits)
        ]
    if name.lower() != access.username.lower():
        problems.append(f"the token is for u/{name}: set reddit_username to that")
    return Identity(f"u/{name}", name, problems=tuple(problems))
