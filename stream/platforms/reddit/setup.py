"""The questions of `nativelike setup`."""

from nativelike.stream.platforms.interview import Interview
from nativelike.stream.platforms.reddit.client import check
from nativelike.stream.platforms.reddit.settings import RedditSettings


def ask_questions(interview: Interview[RedditSettings]) -> str:
    print("\nYou need API credentials that Reddit has approved, for a script app, and an account for the bot.")
    questions = {
        "reddit_client_id": "The app's id",
        "reddit_client_secret": "The app's secret",
        "reddit_username": "The bot's user name",
        "reddit_password": "Its password",
    }
    interview.until_accepted(check, questions, "reddit_password" if interview.settings.reddit_refresh_token else "")
    question = "The subreddits that you moderate, with spaces between"
    interview.until_readable(check, "reddit_subreddits", question, optional=False)
    first = interview.settings.reddit_subreddits[0]
    return f"When you are ready, run `nativelike community set r/{first} mode=summoned`."
