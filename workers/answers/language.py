"""Which language a reader has asked for, and the bot's own sentences in it. It is never guessed from their writing."""

import gettext
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path

import polib

from nativelike.model.glossary.translations import language_of

CATALOGUES = Path(__file__).parent / "data"


@cache
def translator(language: str | None) -> Callable[[str], str]:
    """The catalogue is compiled as it is read, so that no stale binary can lie beside it."""
    if language is None:
        return str
    return gettext.GNUTranslations(BytesIO(polib.pofile(str(CATALOGUES / f"{language}.po")).to_binary())).gettext


def translatable(sentence: str) -> str:
    """Marks a sentence for the catalogues, where it is translated later."""
    return sentence


def accepted_language(header: str) -> str | None:
    """From Accept-Language. Someone who prefers English to every offered language gets none."""
    ranked = []
    for part in header.split(",")[:50]:
        tag, _, weight = part.replace(" ", "").lower().partition(";q=")
        with suppress(ValueError):
            ranked.append((float(weight or 1), tag))
    for quality, tag in sorted(ranked, key=lambda pair: -pair[0]):
        if quality > 0 and (language_of(tag) or tag.partition("-")[0] == "en"):
            return language_of(tag)
    return None
