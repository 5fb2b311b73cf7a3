"""The questions of `nativelike setup`, and the least that the bot must be granted."""

from nativelike.stream.platforms.discord.checks import PERMISSIONS, check
from nativelike.stream.platforms.discord.settings import DiscordSettings
from nativelike.stream.platforms.interview import Interview


def ask_questions(interview: Interview[DiscordSettings]) -> str:
    print("\nAt https://discord.com/developers/applications choose New Application, then open its Bot page.")
    print("Turn on Message Content Intent, save, and choose Reset Token.")
    identity = interview.until_accepted(check, {"discord_token": "Paste the token"})
    granted = f"scope=bot+applications.commands&permissions={sum(PERMISSIONS.values())}"
    print(f"\nOpen this link to invite the bot. It asks only for: {', '.join(PERMISSIONS)}.")
    print(f"\n  https://discord.com/oauth2/authorize?client_id={identity.application}&{granted}\n")
    question = "Paste links to the channels that it may read, with spaces between (right-click a channel, Copy Link)"
    interview.until_readable(check, "discord_channels", question)
    return "When you are ready, type `/nativelike mode summoned` in Discord."
