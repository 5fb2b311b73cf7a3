"""Mistakes that leave the settings valid, but not what was meant."""

import difflib
import os
import tomllib
from collections.abc import Iterator
from pathlib import Path

from nativelike.stream.platforms.table import PLATFORMS, POSTING
from nativelike.stream.settings import variable
from nativelike.workers.cli.doctor import Finding
from nativelike.workers.settings import DEFAULT_FILE, Settings


def check_settings(settings: Settings, config: Path | None) -> Iterator[Finding]:
    path = Path(config or os.environ.get("NATIVELIKE_CONFIG") or DEFAULT_FILE)
    yield Finding("ok", f"read from {path} and the environment" if path.exists() else "read from the environment")
    if os.name == "posix" and path.is_file() and path.stat().st_mode & 0o004 and _holds_secrets(path):
        yield Finding("warn", f"every user of this machine can read the secrets in {path}: run chmod 600 on it")
    known = [variable(name) for name in (*Settings.model_fields, "config")]
    for name in sorted(os.environ):
        if name.startswith("NATIVELIKE_") and "_TEST_" not in name and name.removesuffix("_FILE") not in known:
            near = difflib.get_close_matches(name, known, 1, 0.8)
            yield Finding("warn", f"{name} is not a setting: " + (f"rename it {near[0]}" if near else "unset it"))
    for platform in (PLATFORMS[name] for name in POSTING):
        if (
            platform.reading
            and getattr(settings, credential := platform.credentials[0])
            and not platform.places(settings)
        ):
            yield Finding("warn", f"{credential} is set, but nothing is read with it: set {platform.reading.places}")


def _holds_secrets(path: Path) -> bool:
    table = tomllib.loads(path.read_text("utf-8-sig"))
    nested = [f"{key}_{inner}" for key, value in table.items() if isinstance(value, dict) for inner in value]
    return any(Settings.is_secret(name) for name in (*table, *nested))
