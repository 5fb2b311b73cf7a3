from typing import Annotated

from pydantic import AfterValidator, Field, SecretStr

from nativelike.stream.settings import Area, shaped

Subreddit = Annotated[str, shaped(r"(?:.*/r/|r/)?([\w.-]{2,30})/?", "a subreddit's name"), AfterValidator(str.lower)]
RedditUser = Annotated[str, shaped(r"(?:/?u/)?([\w-]{2,30})", "a Reddit user name")]


class RedditSettings(Area):
    """Reddit"""

    reddit_subreddits: tuple[Subreddit, ...] = Field((), description="The subreddits to read.")
    reddit_client_id: str | None = Field(None, description="The id of an app that Reddit has approved.")
    reddit_client_secret: SecretStr | None = Field(None, description="That app's secret.")
    reddit_username: RedditUser | None = Field(None, description="The bot's account. Mentioning it summons the bot.")
    reddit_password: SecretStr | None = Field(None, description="Its password. Reading alone needs none.")
    reddit_refresh_token: SecretStr | None = Field(None, description="An OAuth token to use in place of the password.")
    reddit_keywords: tuple[str, ...] = Field(("!explain",), description="Words that also summon the bot.")
    reddit_known_bots: tuple[RedditUser, ...] = Field(
        (), description="Accounts that are bots, besides AutoModerator and names such as RemindMeBot or haiku_bot."
    )
    reddit_poll_seconds: float = Field(5, gt=0, description="The pause between looks for new comments.")
    reddit_recheck_seconds: float = Field(
        3, gt=0, description="How often 100 stored comments are read again, to find edits and deletions."
    )
    reddit_api_url: str = Field("https://oauth.reddit.com", description="Reddit's API, for a proxy or a test.")
    reddit_login_url: str = Field("https://www.reddit.com", description="Where Reddit issues tokens, likewise.")

    @property
    def reddit_can_post(self) -> bool:
        return bool(self.reddit_password or self.reddit_refresh_token)
