from typing import Annotated, Any

import typer

from nativelike.stream.platforms.platform import Platform, Reading
from nativelike.stream.platforms.table import PLATFORMS
from nativelike.workers.cli import options
from nativelike.workers.cli.commands import group
from nativelike.workers.settings import Settings


def register(app: typer.Typer) -> None:
    for name, platform in PLATFORMS.items():
        if reading := platform.reading:
            command = options.takes("metrics_port", **_flags(platform, reading))(_command(name))
            group(app, "ingest").command(name, help=reading.about)(command)


def _flags(platform: Platform[Any], reading: Reading[Any]) -> dict[str, Any]:
    place = reading.places.rpartition("_")[2].removesuffix("s").upper()
    about = f"{platform.settings.model_fields[reading.places].description} Default: settings."
    flags: dict[str, Any] = {reading.places: Annotated[list[str] | None, typer.Argument(metavar=place, help=about)]}
    for option in reading.options:
        kind = list[str] | None if dict in platform.settings.types(option.setting) else str | None
        flags[option.setting] = Annotated[kind, typer.Option(option.flag, metavar=option.metavar, help=option.about)]
    return flags


def _command(name: str) -> options.Command:
    def ingest(settings: Settings) -> None:
        from nativelike.workers.ingest import ingest_role
        from nativelike.workers.runtime import run_process

        run_process(settings, [ingest_role(name, settings)])

    return ingest
