"""Whether each configured service accepts its credentials, and lets the bot read what it should."""

from collections.abc import Iterator

from nativelike.stream.platforms.table import PLATFORMS
from nativelike.workers.cli.doctor import Finding
from nativelike.workers.settings import Settings


def configured_services(settings: Settings) -> list[str]:
    return [name for name, platform in PLATFORMS.items() if platform.is_wanted(settings)]


def check_service(settings: Settings, name: str) -> Iterator[Finding]:
    platform = PLATFORMS[name]
    platform.require(settings)
    if platform.check:
        identity = platform.check(settings, platform.places(settings))
        yield Finding("ok", f"connected {'as' if identity.user else 'to'} {identity.name}")
        yield from (Finding("fail", problem) for problem in identity.problems)
        yield from (Finding("warn", warning) for warning in identity.warnings)
