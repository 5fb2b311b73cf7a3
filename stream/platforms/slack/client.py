"""The slack-sdk client, and what its errors mean."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.client import HTTPException

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError, SlackClientError

from nativelike.model import NativelikeError
from nativelike.stream.platforms.platform import Identity, UnreachableError
from nativelike.stream.platforms.slack.settings import SlackSettings

SCOPES = ("chat:write", "commands", "users:read")
"""Besides those for reading. `users:read` is for telling who is an admin."""
_REFUSALS = ("invalid_auth", "not_authed", "account_inactive", "token_revoked", "not_allowed_token_type")
CLOSED = {
    "not_in_channel": "invite the bot to it with /invite",
    "channel_not_found": "check its id, and if it is private, invite the bot to it with /invite",
    "missing_scope": "give the app the scope channels:history, or groups:history for a private channel",
}
"""Why a channel cannot be read, and the remedy."""


def comment_id(channel: str, ts: str) -> str:
    return f"slack:{channel}:{ts}"


def community(team: str) -> str:
    return f"slack:{team}"


def connect(settings: SlackSettings) -> WebClient:
    """Thread-safe. It never repeats a request by itself, as a repeated post would show twice."""
    return WebClient(settings.need("slack_bot_token"), base_url=settings.slack_api_url, timeout=15, retry_handlers=[])


def error_code(error: SlackApiError) -> str:
    data = getattr(error.response, "data", None)
    return str(data.get("error", "no code")) if isinstance(data, dict) else "no code"


@contextmanager
def plain_errors(token: str = "slack_bot_token") -> Iterator[None]:
    """Turns a refused token into NativelikeError, and slack-sdk's other errors into UnreachableError."""
    try:
        yield
    except SlackApiError as error:
        if (code := error_code(error)) in (*_REFUSALS, "missing_scope"):
            raise NativelikeError(f"Slack refused {token} ({code}): copy it again from api.slack.com/apps") from None
        raise UnreachableError(f"Slack answered with an error ({code[:40]})") from None
    except (SlackClientError, HTTPException, OSError) as error:
        raise UnreachableError(f"cannot reach Slack ({type(error).__name__})") from None


def check(settings: SlackSettings, channels: Sequence[str] = ()) -> Identity:
    web, problems = connect(settings), []
    with plain_errors():
        me = web.auth_test()
        granted = next((value for name, value in me.headers.items() if name.lower() == "x-oauth-scopes"), None)
        if granted is not None and (missing := [s for s in SCOPES if s not in granted.replace(",", " ").split()]):
            problems.append(f"give the app the scope {' and '.join(missing)}, and install it again")
        for channel in channels:
            try:
                web.conversations_history(channel=channel, limit=1)
            except SlackApiError as error:
                if error_code(error) not in CLOSED:
                    raise
                problems.append(f"channel {channel} cannot be read: {CLOSED[error_code(error)]}")
    with plain_errors("slack_app_token"):
        web.apps_connections_open(app_token=settings.need("slack_app_token"))
    return Identity(f"{me['user']} in {me['team']}", me["user_id"], me["team_id"], tuple(problems))
