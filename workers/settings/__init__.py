"""One frozen settings object, read once: flags, then NATIVELIKE_* variables, then a TOML file."""

import difflib
import json
import os
import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import ValidationError

from nativelike.model import NativelikeError
from nativelike.stream.platforms.table import PLATFORMS
from nativelike.stream.settings import Area, variable
from nativelike.workers.settings.bot import BotSettings
from nativelike.workers.settings.explainer import ExplainerSettings
from nativelike.workers.settings.pipeline import PipelineSettings
from nativelike.workers.settings.server import ServerSettings

_PLATFORM_AREAS = tuple(platform.settings for platform in PLATFORMS.values())
AREAS = (PipelineSettings, *_PLATFORM_AREAS, BotSettings, ExplainerSettings, ServerSettings)
DEFAULT_FILE = Path("nativelike.toml")

if TYPE_CHECKING:
    # So mypy refuses any use of a platform's setting outside that platform's folder.
    _PlatformSettings = Area
else:
    _PlatformSettings = type("PlatformSettings", _PLATFORM_AREAS, {"__module__": __name__})


class Settings(PipelineSettings, BotSettings, ExplainerSettings, ServerSettings, _PlatformSettings):
    """Field `a_b` is NATIVELIKE_A_B, and in the file `a_b`, or `b` under `[a]`.

    In a variable, a list is comma-separated or JSON and a mapping is JSON. NATIVELIKE_A_B_FILE names a file that
    holds the value, which suits secrets.
    """

    @classmethod
    def load(cls, config: Path | None = None, /, **flags: object) -> Self:
        for name, value in flags.items():
            if cls.is_secret(name) or (name == "redis_url" and "@" in str(value)):
                raise NativelikeError(f"other users can see a command line, so put this secret in {variable(name)}")
        found = _from_file(config) | _from_environment() | {name: (v, "command line") for name, v in flags.items()}
        for name, (_, place) in found.items():
            if name not in cls.model_fields:
                hints = [f"; did you mean {near}?" for near in difflib.get_close_matches(name, cls.model_fields, 1)]
                raise NativelikeError(f"{place}: there is no setting {name!r}{''.join(hints)}")
        try:
            return cls.model_validate({name: _decode(name, *given) for name, given in found.items()})
        except ValidationError as error:
            fault = error.errors()[0]
            name = str(fault["loc"][0]) if fault["loc"] else ""
            place = f"{found[name][1]}: {name}" if name in found else "settings"
            raise NativelikeError(f"{place}: {fault['msg'].removeprefix('Value error, ')}") from None


def _decode(name: str, value: object, place: str) -> object:
    if not isinstance(value, str) or not Settings.types(name) & {tuple, list, frozenset, dict}:
        return value
    if not value.lstrip().startswith(("[", "{")):
        return [item.strip() for item in value.split(",") if item.strip()]
    try:
        return json.loads(value)
    except ValueError as error:
        raise NativelikeError(f"{place}: {name}: not valid JSON: {error}") from None


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise NativelikeError(f"{path}: cannot be read: {getattr(error, 'strerror', 'not UTF-8')}") from None


def _from_environment() -> dict[str, tuple[object, str]]:
    found: dict[str, tuple[object, str]] = {}
    for name in Settings.model_fields:
        if value := os.environ.get(variable(name)):
            found[name] = (value, variable(name))
        elif f"{name}_file" not in Settings.model_fields and (path := os.environ.get(f"{variable(name)}_FILE")):
            found[name] = (_read(Path(path)).strip(), path)
    return found


def _from_file(path: Path | None) -> dict[str, tuple[object, str]]:
    named = path or os.environ.get("NATIVELIKE_CONFIG")
    if not named and not DEFAULT_FILE.exists():
        return {}
    path = Path(named or DEFAULT_FILE)
    try:
        table = tomllib.loads(_read(path))
    except tomllib.TOMLDecodeError as error:
        raise NativelikeError(f"{path}: not valid TOML: {error}") from None
    found: dict[str, tuple[object, str]] = {}
    for key, value in table.items():
        if isinstance(value, dict) and dict not in Settings.types(key):
            found |= {f"{key}_{inner}": (item, str(path)) for inner, item in value.items()}
        else:
            found[key] = (value, str(path))
    return found
