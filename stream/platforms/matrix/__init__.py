"""Matrix's rooms and threads. Each room is a community, and commands arrive with its messages."""

import re
from functools import partial
from urllib.parse import unquote

from nativelike.stream.platforms.matrix.events import EVENT_ID, TYPED
from nativelike.stream.platforms.matrix.settings import LINK, MatrixSettings
from nativelike.stream.platforms.platform import Lazy, Platform, Posting, Reading
from nativelike.stream.platforms.style import Style, entities, unlinked

_lazy = partial(Lazy, __name__)


def _place(link: str) -> str | None:
    found = re.match(rf"{LINK}(?:[!#][^/?]+/({EVENT_ID})|([!#][^/?]+))", unquote(link))
    return found[1] or found[2] if found else None


PLATFORM = Platform(
    name="matrix",
    settings=MatrixSettings,
    credentials=("matrix_token", "matrix_homeserver"),
    library="mautrix",
    check=_lazy("checks:check"),
    reading=Reading(
        about="Read Matrix rooms, and answer the bot's commands.", places="matrix_rooms", source=_lazy("source:prepare")
    ),
    posting=Posting[MatrixSettings](
        # A post is HTML with its line breaks as they are. `events.written` makes both of a message's bodies from it.
        style=Style(
            markup=TYPED,
            limit=3000,
            escape=lambda text: entities(unlinked(text)),
            line="• <b>{}</b>: {}",
            footer="<sub>{}</sub>",
            opt_out="Type {keyword} optout and I will leave your messages alone.",
            prefix="!",
        ),
        is_chat=True,
        can_post=lambda settings: bool(settings.matrix_token and settings.matrix_homeserver),
        destination=_lazy("destination:MatrixDestination"),
        setup=_lazy("setup:ask_questions"),
        place=_place,
        keyword=lambda settings: "!nativelike",
    ),
)
