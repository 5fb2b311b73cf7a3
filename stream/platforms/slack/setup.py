"""The questions of `nativelike setup`, and the least that the bot must be granted."""

import json
from typing import Any

import typer

from nativelike.stream.platforms.commands import ASKING, GROUP, SLASHED
from nativelike.stream.platforms.interview import Interview
from nativelike.stream.platforms.slack.client import SCOPES, check
from nativelike.stream.platforms.slack.settings import SlackSettings


def manifest(*, private_channels: bool) -> dict[str, Any]:
    kinds = ["channels", "groups"] if private_channels else ["channels"]
    scopes = [*SCOPES, "app_mentions:read", *(f"{kind}:history" for kind in kinds)]
    commands = [
        {"command": f"/{name}", "description": command.about, "usage_hint": command.argument}
        for name, command in (SLASHED | {"nativelike": GROUP}).items()
    ]
    explain = {"name": "Explain", "type": "message", "callback_id": "explain", "description": ASKING["explain"].about}
    return {
        "display_information": {"name": "Glossary", "description": "Explains idioms and slang"},
        "features": {
            "bot_user": {"display_name": "Glossary"},
            "shortcuts": [explain],
            "slash_commands": commands,
        },
        "oauth_config": {"scopes": {"bot": scopes}},
        "settings": {
            "event_subscriptions": {"bot_events": ["app_mention", *(f"message.{kind}" for kind in kinds)]},
            "interactivity": {"is_enabled": True},
            "socket_mode_enabled": True,
        },
    }


def ask_questions(interview: Interview[SlackSettings]) -> str:
    private = typer.confirm("Will it read a private channel, or send reports to one?", default=True)
    print("\nAt https://api.slack.com/apps choose Create New App, From a manifest, and paste this:\n")
    print(json.dumps(manifest(private_channels=private), indent=2))
    print("\nInstall the app. Under Basic Information, make an app-level token with the scope connections:write.")
    questions = {
        "slack_app_token": "Paste that token (xapp-...)",
        "slack_bot_token": "Paste the bot token from OAuth & Permissions (xoxb-...)",
    }
    interview.until_accepted(check, questions)
    print("\nType `/invite @Glossary` in each channel that it may read.")
    question = "Paste links to those channels, with spaces between (right-click a channel, Copy link)"
    interview.until_readable(check, "slack_channels", question)
    return "When you are ready, type `/nativelike mode summoned` in Slack."
