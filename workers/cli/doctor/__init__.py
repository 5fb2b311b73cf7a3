"""The checks of `nativelike doctor`. Each yields findings, and each finding that is not fine says what to do."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Finding:
    level: Literal["ok", "warn", "fail"]
    text: str
