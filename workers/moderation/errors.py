"""Why an action was refused."""

from nativelike.model import NativelikeError


class NotFoundError(NativelikeError):
    """What the action names is not there."""


class ConflictError(NativelikeError):
    """The action is well formed, but cannot be done as things stand."""


class FieldError(NativelikeError):
    """One of the values that were given is at fault."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field
