"""The questions of `nativelike setup`. Each platform's function returns the settings that it has checked."""

import json
import sys
from collections.abc import Callable
from typing import Any

import typer
from pydantic import ValidationError

from nativelike.model import NativelikeError
from nativelike.stream.platforms import Identity, UnreachableError, require_extra
from nativelike.workers.bot.invitations import DISCORD_PERMISSIONS, discord_invite, slack_manifest
from nativelike.workers.settings import Settings


class Interview:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.answers: dict[str, Any] = {}

    def ask(self, name: str, question: str, *, optional: bool = False) -> None:
        """Until the answer is valid. Enter keeps what is already set."""
        current, secret = getattr(self.settings, name), Settings.is_secret(name)
        hint = " (Enter keeps the present one)" if current else ""
        while True:
            text = typer.prompt(question + hint, "", show_default=False, hide_input=secret and sys.stdin.isatty())
            if not (text := text.strip()):
                if current or optional:
                    return
                continue
            value = text.replace(",", " ").split() if isinstance(current, tuple) else text
            try:
                checked = getattr(Settings(**{name: value}), name)
            except ValidationError as error:
                print(f"  {error.errors()[0]['msg'].removeprefix('Value error, ')}")
                continue
            self.settings = self.settings.model_copy(update={name: checked})
            self.answers[name] = text if secret else checked
            return

    def until_accepted(self, ask: Callable[[], None], check: Callable[[], Identity]) -> Identity:
        while True:
            ask()
            try:
                identity = check()
            except UnreachableError:
                raise
            except NativelikeError as error:
                print(f"  {error}")
                continue
            print(f"  Signed in as {identity.name}.")
            return identity

    def until_readable(self, name: str, question: str, check: Callable[[], Identity]) -> None:
        while True:
            self.ask(name, question, optional=name.endswith("channels"))
            problems = check().problems
            for problem in problems:
                print(f"  {problem}")
            if not problems or not typer.confirm("Mend that and check again?", default=True):
                return


def discord(interview: Interview) -> str:
    require_extra("discord")
    from nativelike.stream.platforms.discord import check

    print("\nAt https://discord.com/developers/applications choose New Application, then open its Bot page.")
    print("Turn on Message Content Intent, save, and choose Reset Token.")
    identity = interview.until_accepted(
        lambda: interview.ask("discord_token", "Paste the token"), lambda: check(interview.settings.discord_access())
    )
    print(f"\nOpen this link to invite the bot. It asks only for: {', '.join(DISCORD_PERMISSIONS)}.")
    print(f"\n  {discord_invite(identity.application)}\n")
    interview.until_readable(
        "discord_channels",
        "Paste links to the channels that it may read, with spaces between (right-click a channel, Copy Link)",
        lambda: check(interview.settings.discord_access(), interview.settings.discord_channels),
    )
    return "When you are ready, type `/nativelike mode summoned` in Discord."


def slack(interview: Interview) -> str:
    require_extra("slack")
    from nativelike.stream.platforms.slack import check

    private = typer.confirm("Will it read a private channel, or send reports to one?", default=True)
    print("\nAt https://api.slack.com/apps choose Create New App, From a manifest, and paste this:\n")
    print(json.dumps(slack_manifest(private_channels=private), indent=2))
    print("\nInstall the app. Under Basic Information, make an app-level token with the scope connections:write.")

    def ask() -> None:
        interview.ask("slack_app_token", "Paste that token (xapp-...)")
        interview.ask("slack_bot_token", "Paste the bot token from OAuth & Permissions (xoxb-...)")

    interview.until_accepted(ask, lambda: check(interview.settings.slack_access()))
    print("\nType `/invite @Glossary` in each channel that it may read.")
    interview.until_readable(
        "slack_channels",
        "Paste links to those channels, with spaces between (right-click a channel, Copy link)",
        lambda: check(interview.settings.slack_access(), interview.settings.slack_channels),
    )
    return "When you are ready, type `/nativelike mode summoned` in Slack."


def reddit(interview: Interview) -> str:
    from nativelike.stream.platforms.reddit import check

    print("\nYou need API credentials that Reddit has approved, for a script app, and an account for the bot.")

    def ask() -> None:
        interview.ask("reddit_client_id", "The app's id")
        interview.ask("reddit_client_secret", "The app's secret")
        interview.ask("reddit_username", "The bot's user name")
        interview.ask("reddit_password", "Its password", optional=bool(interview.settings.reddit_refresh_token))

    interview.until_accepted(ask, lambda: check(interview.settings.reddit_access()))
    interview.until_readable(
        "reddit_subreddits",
        "The subreddits that you moderate, with spaces between",
        lambda: check(interview.settings.reddit_access(), interview.settings.reddit_subreddits),
    )
    first = interview.settings.reddit_subreddits[0]
    return f"When you are ready, run `nativelike community set r/{first} mode=summoned`."


PLATFORMS = {"discord": discord, "slack": slack, "reddit": reddit}
