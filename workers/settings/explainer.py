from typing import Annotated

from pydantic import Field, SecretStr

from nativelike.stream.settings import Area, shaped

Address = Annotated[str, shaped(r"(https?://(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?(?:/\S*)?)", "an http(s) URL")]


class ExplainerSettings(Area):
    """The explainer"""

    explainer_url: Address | None = Field(
        None, description="An OpenAI-compatible server that private answers also ask, such as http://localhost:8080/v1."
    )
    explainer_model: str = Field("default", description="The model's name there. vLLM and Ollama need it.")
    explainer_key: SecretStr | None = Field(None, description="Its API key, if it wants one.")
    explainer_seconds: float = Field(
        8, gt=0, le=120, description="How long a reader waits for it, before getting the glossary's answer alone."
    )
    explainer_daily_cap: int = Field(
        1000, ge=0, description="The most requests to it in a day (UTC), over all communities and processes."
    )
