import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr

from nativelike.model import NativelikeError
from nativelike.model.results import Markup
from nativelike.stream.parsing import FIELD_NAMES
from nativelike.stream.platforms import DiscordAccess, KafkaAccess, RedditAccess, SlackAccess
from nativelike.workers.settings.area import Area


def _shaped(pattern: str, wanted: str) -> BeforeValidator:
    """Keeps the pattern's group, so that `r/name` and a copied link to a channel both work."""

    def extract(value: object) -> str:
        if match := re.fullmatch(pattern, str(value).strip()):
            return match[1]
        raise ValueError(f"{value!r} is not {wanted}")

    return BeforeValidator(extract)


def _known_fields(mapping: dict[str, str]) -> dict[str, str]:
    if unknown := sorted(mapping.keys() - FIELD_NAMES.keys()):
        raise ValueError(f"{unknown[0]!r} is not one of {', '.join(FIELD_NAMES)}")
    return mapping


def _no_secrets(options: dict[str, Any]) -> dict[str, Any]:
    if any("password" in name for name in options):
        raise ValueError("passwords go in NATIVELIKE_KAFKA_PASSWORD or NATIVELIKE_KAFKA_KEY_PASSWORD")
    return options


Subreddit = Annotated[str, _shaped(r"(?:.*/r/|r/)?([\w.-]{2,30})/?", "a subreddit's name"), AfterValidator(str.lower)]
RedditUser = Annotated[str, _shaped(r"(?:/?u/)?([\w-]{2,30})", "a Reddit user name")]
DiscordChannel = Annotated[str, _shaped(r"(?:https://.*/)?([0-9]+)", "a channel's id (right-click, Copy Link)")]
SlackChannel = Annotated[str, _shaped(r"(?:https://.*/)?([CG][A-Z0-9]+)", "a channel's id (right-click, Copy link)")]
Topic = Annotated[str, _shaped(r"([A-Za-z0-9._-]{1,249})", "a topic's name")]
Broker = Annotated[str, _shaped(r"((?:[\w.-]+|\[[0-9a-fA-F:]+\])(?::[0-9]{1,5})?)", "a broker's HOST:PORT")]


class SourceSettings(Area):
    """Reddit, Kafka, Discord and Slack"""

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

    kafka_brokers: tuple[Broker, ...] = Field((), description="Bootstrap brokers, each as HOST:PORT.")
    kafka_topics: tuple[Topic, ...] = Field((), description="The topics of comments to read.")
    kafka_group: str = Field("nativelike", min_length=1, description="The consumer group.")
    kafka_key_is_id: bool = Field(
        True, description="Whether a key is a comment's id, for tombstones and for records with no id field."
    )
    kafka_fields: Annotated[dict[str, str], AfterValidator(_known_fields)] = Field(
        {}, description='Your names for a record\'s fields, as in {"text": "payload.message"}.'
    )
    kafka_community: str = Field("default", min_length=1, description="The community of records that name none.")
    kafka_markup: Markup = Field(Markup.REDDIT, description="The markup of records that name none.")
    kafka_security: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = Field(
        "PLAINTEXT", description="The security protocol."
    )
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = Field(
        "PLAIN", description="The SASL mechanism."
    )
    kafka_username: str | None = Field(None, description="The SASL user.")
    kafka_password: SecretStr | None = Field(None, description="The SASL password.")
    kafka_ca: Path | None = Field(None, description="A PEM file of authorities to trust. Default: the system's.")
    kafka_certificate: Path | None = Field(None, description="A PEM client certificate, for mutual TLS.")
    kafka_key: Path | None = Field(None, description="Its PEM private key.")
    kafka_key_password: SecretStr | None = Field(None, description="That key's password.")
    kafka_options: Annotated[dict[str, Any], AfterValidator(_no_secrets)] = Field(
        {}, description='More options for kafka-python, as in {"session_timeout_ms": 10000}.'
    )

    discord_token: SecretStr | None = Field(None, description="The Discord bot's token.")
    discord_channels: tuple[DiscordChannel, ...] = Field(
        (), description="Ids or links of the only channels to read, with their threads."
    )
    discord_api_url: str = Field("https://discord.com/api/v10", description="Discord's API, for a proxy or a test.")

    slack_bot_token: SecretStr | None = Field(None, description="The Slack bot's token, which starts xoxb-.")
    slack_app_token: SecretStr | None = Field(None, description="The app's Socket Mode token, which starts xapp-.")
    slack_channels: tuple[SlackChannel, ...] = Field((), description="Ids or links of the only channels to read.")
    slack_api_url: str = Field("https://slack.com/api/", description="Slack's API, for GovSlack, a proxy or a test.")

    def reddit_access(self) -> RedditAccess:
        """Like the other `_access` methods, raises NativelikeError naming a setting that is missing."""
        return RedditAccess(
            self._need("reddit_client_id"),
            self._need("reddit_client_secret"),
            self._need("reddit_username"),
            _reveal(self.reddit_password),
            _reveal(self.reddit_refresh_token),
            self.reddit_api_url,
            self.reddit_login_url,
        )

    def kafka_access(self) -> KafkaAccess:
        self._need("kafka_brokers")
        options: dict[str, Any] = {"security_protocol": self.kafka_security}
        if self.kafka_security.startswith("SASL") and "sasl_mechanism" not in self.kafka_options:
            options["sasl_mechanism"] = self.kafka_sasl_mechanism
            options["sasl_plain_username"] = self._need("kafka_username")
            options["sasl_plain_password"] = self._need("kafka_password")
        elif self.kafka_password:
            raise NativelikeError("kafka_password needs kafka_security SASL_SSL and a kafka_sasl_mechanism")
        files = {"ssl_cafile": self.kafka_ca, "ssl_certfile": self.kafka_certificate, "ssl_keyfile": self.kafka_key}
        for option, path in files.items():
            if path is None:
                continue
            if not self.kafka_security.endswith("SSL"):
                raise NativelikeError(f"{path} would not be used: set kafka_security to SSL or SASL_SSL")
            if not path.is_file():
                raise NativelikeError(f"{path}: no such file")
            options[option] = str(path)
        options["ssl_password"] = _reveal(self.kafka_key_password)
        return KafkaAccess(self.kafka_brokers, options | self.kafka_options)

    def discord_access(self) -> DiscordAccess:
        return DiscordAccess(self._need("discord_token").strip(), self.discord_api_url)

    def slack_access(self) -> SlackAccess:
        return SlackAccess(self._need("slack_bot_token"), self._need("slack_app_token"), self.slack_api_url)

    def _need(self, name: str) -> str:
        if not (value := getattr(self, name)):
            raise NativelikeError(f"{name} is not set: give NATIVELIKE_{name.upper()}, or put it in the settings file")
        return value.get_secret_value() if isinstance(value, SecretStr) else str(value)


def _reveal(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
