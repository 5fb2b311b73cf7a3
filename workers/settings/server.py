from pydantic import Field, SecretStr

from nativelike.workers.settings.area import Area


class ServerSettings(Area):
    """The API and the dashboard"""

    token: SecretStr | None = Field(None, description="A moderator's token, sent as `Authorization: Bearer`.")
