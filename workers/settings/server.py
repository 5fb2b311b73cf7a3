from pydantic import Field, SecretStr

from nativelike.stream.settings import Area


class ServerSettings(Area):
    """The API and the dashboard"""

    token: SecretStr | None = Field(None, description="A moderator's token for the API, of 16 characters or more.")
    server_host: str = Field("127.0.0.1", min_length=1, description="The address that serves the API and dashboard.")
    server_port: int | None = Field(
        None, ge=0, le=65535, description="Their port. Default: 8000, or any free port if that is taken."
    )
    server_rate_limit: float = Field(
        250, ge=1, description="Requests a second for each token on each server, in bursts of up to twice as many."
    )
    server_max_body_bytes: int = Field(4_000_000, ge=1000, description="The largest request body.")
    server_max_streams: int = Field(1000, ge=1, description="Event streams that one server keeps open.")
    server_max_scans: int = Field(128, ge=1, description="Scans that may await a scoring worker on one server.")
    server_scan_seconds: float = Field(30, gt=0, description="How long a scan waits for a scoring worker.")
    server_session_days: float = Field(30, gt=0, description="How long a browser stays signed in.")
