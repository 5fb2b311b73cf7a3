"""Slack's channels and threads. Commands arrive on the source's connection."""

import html
import re
from functools import partial

from nativelike.model.results import Markup
from nativelike.stream.platforms.platform import Feeding as Feeding
from nativelike.stream.platforms.platform import Lazy, Platform, Posting, Reading
from nativelike.stream.platforms.platform import Option as Option
from nativelike.stream.platforms.slack.settings import SlackSettings
from nativelike.stream.platforms.style import Style, entities, unlinked
from nativelike.stream.platforms.style import backslashed as backslashed

_lazy = partial(Lazy, __name__)


def _place(link: str) -> str | None:
    if message := re.search(r"(?:/archives/\w+/|^)p(\d{10})(\d{6})(?:.*thread_ts=([\d.]+))?", link):
        return message[3] or f"{message[1]}.{message[2]}"
    return channel[1] if (channel := re.search(r"/(?:archives|client/\w+)/([CG][A-Z0-9]+)", link)) else None


PLATFORM = Platform(
    name="slack",
    settings=SlackSettings,
    credentials=("slack_bot_token", "slack_app_token"),
    library="slack_sdk",
    check=_lazy("client:check"),
    reading=Reading(
        about="Read Slack channels, and answer the app's commands.",
        places="slack_channels",
        # The connection is needed for commands even with no channels to read.
        switch="slack_app_token",
        source=_lazy("source:prepare"),
    ),
    posting=Posting[SlackSettings](
        # Slack has no escape for its formatting marks, so messages are sent with formatting off.
        style=Style(
            markup=Markup.SLACK,
            limit=3000,
            escape=lambda text: entities(unlinked(text)),
            unescape=html.unescape,
            line="• {}: {}",
            footer="{}",
            opt_out="Mention me with the word optout and I will leave your messages alone.",
            buttons=True,
        ),
        is_chat=True,
        can_post=lambda settings: bool(settings.slack_bot_token),
        destination=_lazy("destination:SlackDestination"),
        setup=_lazy("setup:ask_questions"),
        place=_place,
    ),
)
