import re
from typing import Annotated
from urllib.parse import unquote

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, field_validator

from nativelike.stream.settings import Area, shaped

LINK = r"https://[^#\s]+#/(?:room/)?"
"""What stands before the room in a link of matrix.to's, or of Element's."""


def _address(url: str) -> str:
    # The message leaves the URL out, as it may hold a password.
    if not re.fullmatch(r"https?://(?:[\w.-]+|\[[0-9a-fA-F:]+\])(?::\d{1,5})?(?:/[\w./~-]*)?", url):
        raise ValueError("write the homeserver's address as https://matrix.example.org")
    return url.rstrip("/")


MatrixRoom = Annotated[
    str,
    shaped(
        rf"(?:{LINK})?(![^\s/?]+|#[^\s/?:]+:[^\s/?]+)(?:[/?]\S*)?",
        "a room's id, its address (#name:example.org) or a link to it",
    ),
    BeforeValidator(lambda room: unquote(str(room))),
]


class MatrixSettings(Area):
    """Matrix"""

    matrix_homeserver: Annotated[str, AfterValidator(_address)] | None = Field(
        None, description="The address of the bot's homeserver, such as https://matrix.example.org."
    )
    matrix_token: SecretStr | None = Field(None, description="An access token of the bot's Matrix account.")
    matrix_rooms: tuple[MatrixRoom, ...] = Field(
        (), description="Ids, addresses or links of the only rooms to read. The bot joins them."
    )
    matrix_moderator_level: int = Field(50, ge=1, description="The least power level that may command the bot.")

    @field_validator("matrix_token")
    @classmethod
    def _one_word(cls, token: SecretStr | None) -> SecretStr | None:
        if token and not re.fullmatch(r"[!-~]+", token.get_secret_value()):
            raise ValueError("an access token is one word, in ASCII")
        return token
