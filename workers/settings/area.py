from pydantic import BaseModel, ConfigDict


class Area(BaseModel):
    """One area's settings. Every field needs a default and a description; a secret is a SecretStr."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True)
