"""Errors whose message is meant for the user."""


class NativelikeError(Exception):
    """A fault that the user can mend. The message is one line that names the cause and the place."""


class ModelError(NativelikeError):
    """A model folder is missing, damaged or of an unknown format."""


class TextTooLongError(NativelikeError, ValueError):
    """A text is longer than `MAX_CHARACTERS`."""
