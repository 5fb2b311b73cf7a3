"""What every area of the settings is made from. A platform declares its own area, in its folder."""

import re
from typing import Any, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, SecretStr

from nativelike.model import NativelikeError


class Area(BaseModel):
    """One area's settings. Every field needs a default and a description; a secret is a SecretStr."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True, defer_build=True
    )

    @classmethod
    def types(cls, name: str) -> set[Any]:
        annotation = cls.model_fields[name].annotation if name in cls.model_fields else None
        return {get_origin(kind) or kind for kind in (annotation, *get_args(annotation))}

    @classmethod
    def is_secret(cls, name: str) -> bool:
        return SecretStr in cls.types(name)

    def need(self, name: str) -> str:
        """A setting as text, even a secret. Raises NativelikeError if it is not set."""
        if not (value := getattr(self, name)):
            raise NativelikeError(f"{name} is not set: give {variable(name)}, or put it in the settings file")
        return value.get_secret_value() if isinstance(value, SecretStr) else str(value)


def variable(name: str) -> str:
    return f"NATIVELIKE_{name.upper()}"


def reveal(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None


def shaped(pattern: str, wanted: str) -> BeforeValidator:
    """Keeps the pattern's group, so that `r/name` and a copied link to a channel both work."""

    def extract(value: object) -> str:
        if match := re.fullmatch(pattern, str(value).strip()):
            return match[1]
        raise ValueError(f"{value!r} is not {wanted}")

    return BeforeValidator(extract)
