"""Discord's channels and threads. Commands have a gateway connection of their own, in the bot."""

import re
from functools import partial

from nativelike.model.results import Markup
from nativelike.stream.platforms.discord.settings import DiscordSettings
from nativelike.stream.platforms.platform import Feeding as Feeding
from nativelike.stream.platforms.platform import Lazy, Platform, Posting, Reading
from nativelike.stream.platforms.platform import Option as Option
from nativelike.stream.platforms.style import Style, backslashed, unlinked
from nativelike.stream.platforms.style import entities as entities

_lazy = partial(Lazy, __name__)

PLATFORM = Platform(
    name="discord",
    settings=DiscordSettings,
    credentials=("discord_token",),
    library="discord",
    check=_lazy("checks:check"),
    reading=Reading(
        about="Read Discord channels and their threads.", places="discord_channels", source=_lazy("source:prepare")
    ),
    posting=Posting[DiscordSettings](
        style=Style(
            markup=Markup.DISCORD,
            limit=2000,
            escape=lambda text: backslashed(unlinked(text), "\\`*_[]#|~<>"),
            footer="-# {}",
            opt_out="Use `{keyword} optout` and I will leave your messages alone.",
            buttons=True,
        ),
        is_chat=True,
        can_post=lambda settings: bool(settings.discord_token),
        destination=_lazy("destination:DiscordDestination"),
        setup=_lazy("setup:ask_questions"),
        place=lambda link: found[1] if (found := re.search(r"/channels/\d+/(\d+)", link)) else None,
        listen=_lazy("commands:listen"),
    ),
)
