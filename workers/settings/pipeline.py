from pathlib import Path
from typing import Literal

from pydantic import Field, SecretStr

from nativelike.stream.settings import Area


class PipelineSettings(Area):
    """Redis, scoring and monitoring"""

    redis_url: str | None = Field(
        None, repr=False, description="Redis 7 or later, as redis://HOST:PORT/DB, rediss:// or unix://."
    )
    redis_password: SecretStr | None = Field(None, description="Redis's password, if the URL does not hold it.")
    redis_prefix: str = Field("nativelike", min_length=1, description="Starts every key, so installs can share Redis.")
    redis_wait_seconds: float | None = Field(
        None,
        ge=0,
        description="How long to wait for Redis at start-up. Default: for ever in a service, not at all otherwise.",
    )
    retention_hours: float = Field(48, gt=0, description="How long after receipt a comment and its result are kept.")
    queue_limit: int = Field(10_000, ge=1, description="Comments that may await scoring before producers wait.")
    claim_after_seconds: float = Field(30, gt=0, description="When a dead worker's unfinished work is taken over.")
    max_attempts: int = Field(
        3, ge=1, description="How many workers may die on a comment, scored alone, before it is a dead letter."
    )
    batch_size: int = Field(64, ge=1, le=4096, description="The most comments scored at once. Raise it on a GPU.")
    batch_wait_seconds: float = Field(0.003, ge=0, description="How long a batch's first comment waits for others.")
    cache: bool = Field(True, description="Whether each scorer remembers the passages that it has lately scored.")
    model: Path | None = Field(None, description="A model folder. Default: the shipped model.")
    device: str = Field("auto", description="Where to score: auto, cpu, cuda or cuda:N.")
    threads: int | None = Field(None, ge=1, description="CPU threads for each scoring worker.")
    preparers: int | None = Field(
        None, ge=0, le=64, description="Processes that prepare text for each scorer. Default: 2 on a GPU, 0 on a CPU."
    )
    metrics_host: str = Field("127.0.0.1", description="The address that serves /metrics, /healthz and /readyz.")
    metrics_port: int | None = Field(
        None, ge=0, le=65535, description="Their port. Default: 9464, or any free port if that is taken."
    )
    stall_seconds: float = Field(300, gt=0, description="/healthz fails once a worker has been stuck for this long.")
    log_level: Literal["debug", "info", "warning", "error"] = Field("info", description="The least that is logged.")
    log_format: Literal["auto", "json", "text"] = Field(
        "auto", description="Logs go to standard error; auto is text on a terminal and JSON elsewhere."
    )
