"""The least that the bot must be granted on Discord and Slack."""

from typing import Any

DISCORD_PERMISSIONS = {
    "View Channel": 1 << 10,
    "Send Messages": 1 << 11,
    "Read Message History": 1 << 16,
    "Send Messages in Threads": 1 << 38,
}


def discord_invite(application: str) -> str:
    granted = f"scope=bot+applications.commands&permissions={sum(DISCORD_PERMISSIONS.values())}"
    return f"https://discord.com/oauth2/authorize?client_id={application}&{granted}"


def slack_manifest(*, private_channels: bool) -> dict[str, Any]:
    """`users:read` is for telling who is an admin."""
    kinds = ["channels", "groups"] if private_channels else ["channels"]
    commands = (
        ("/define", "Get the meaning of an expression, privately", "ballpark figure"),
        ("/check", "See your draft in plainer words, privately", "your draft"),
        ("/nativelike", "Opt out, or run the glossary bot", "optout, status, mode, pause, mute, retract, help"),
    )
    explain = {
        "name": "Explain",
        "type": "message",
        "callback_id": "explain",
        "description": "Explain hard expressions",
    }
    return {
        "display_information": {"name": "Glossary", "description": "Explains idioms and slang"},
        "features": {
            "bot_user": {"display_name": "Glossary"},
            "shortcuts": [explain],
            "slash_commands": [{"command": c, "description": d, "usage_hint": hint} for c, d, hint in commands],
        },
        "oauth_config": {"scopes": {"bot": ["chat:write", "commands", "users:read", *(f"{k}:history" for k in kinds)]}},
        "settings": {
            "event_subscriptions": {"bot_events": [f"message.{kind}" for kind in kinds]},
            "interactivity": {"is_enabled": True},
            "socket_mode_enabled": True,
        },
    }
