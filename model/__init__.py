"""Text to flags. Importing this package is quick: it loads `Detector` only on use."""

from typing import TYPE_CHECKING

from nativelike.model.errors import ModelError, NativelikeError, TextTooLongError
from nativelike.model.results import MAX_CHARACTERS, Certainty, Flag, Method, Result, Sentence

if TYPE_CHECKING:
    from nativelike.model.detector import Detector

__all__ = [
    "MAX_CHARACTERS",
    "Certainty",
    "Detector",
    "Flag",
    "Method",
    "ModelError",
    "NativelikeError",
    "Result",
    "Sentence",
    "TextTooLongError",
]


def __getattr__(name: str) -> object:
    if name == "Detector":
        from nativelike.model.detector import Detector

        return Detector
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
