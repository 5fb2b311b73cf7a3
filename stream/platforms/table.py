"""Every platform. Nothing outside a platform's folder names it, but this table."""

from typing import Any

from nativelike.stream.platforms import discord, kafka, matrix, reddit, slack, webhook
from nativelike.stream.platforms.platform import Platform, Posting

_ALL: list[Platform[Any]] = [module.PLATFORM for module in (reddit, kafka, discord, slack, matrix, webhook)]

PLATFORMS = {platform.name: platform for platform in _ALL}
POSTING: dict[str, Posting[Any]] = {platform.name: platform.posting for platform in _ALL if platform.posting}
CHAT = [name for name, posting in POSTING.items() if posting.is_chat]


def place_id(text: str) -> str:
    """The id of a thread or a channel, given that or a copied link."""
    return next(filter(None, (posting.place(text) for posting in POSTING.values())), text)
