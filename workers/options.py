"""Command-line options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nativelike.model import NativelikeError
from nativelike.model.results import Markup
from nativelike.stream.parsing import FIELD_NAMES, Parser
from nativelike.stream.records import DEFAULT_COMMUNITY
from nativelike.stream.sources.formats import InputFormat

if TYPE_CHECKING:
    from nativelike.workers.settings import Settings

Config = Annotated[Path | None, typer.Option("--config", help="Settings file. Default: nativelike.toml, if present.")]
Set = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Any setting but a secret.")]
RedisUrl = Annotated[str | None, typer.Option("--redis-url", help="Redis, as redis://HOST:PORT/DB.")]
MetricsPort = Annotated[int | None, typer.Option("--metrics-port", help="Port for metrics and health checks.")]
Model = Annotated[Path | None, typer.Option("--model", help="Model folder. Default: the shipped model.")]
Device = Annotated[str | None, typer.Option("--device", help="auto, cpu, cuda or cuda:N.")]

Input = Annotated[
    InputFormat, typer.Option("--input-format", help="text is a comment a line; document is one comment.")
]
Encoding = Annotated[str, typer.Option("--encoding", help="The input's encoding.")]
Fields = Annotated[
    list[str] | None, typer.Option("--field", metavar="OURS=YOURS", help="Your name for a field, as in text=message.")
]
CommunityName = Annotated[str, typer.Option("--community", help="The community of records that name none.")]
MarkupName = Annotated[Markup, typer.Option("--markup", help="The markup of records that name none.")]
Follow = Annotated[bool, typer.Option("--follow", help="Keep reading as the files grow.")]
Rate = Annotated[float | None, typer.Option("--rate", min=0.001, help="Replay at this many records a second.")]


def pairs(option: str, values: list[str] | None) -> dict[str, str]:
    if any("=" not in value for value in values or ()):
        raise NativelikeError(f"{option} takes NAME=VALUE")
    return dict(value.split("=", 1) for value in values or ())


def load_settings(config: Path | None = None, set_: list[str] | None = None, **flags: object) -> "Settings":
    """Settings from a command's options. Flags that are None were not given."""
    from nativelike.workers.settings import Settings

    given = {name: value for name, value in flags.items() if value is not None}
    return Settings.load(config, **{name.replace("-", "_"): v for name, v in pairs("--set", set_).items()} | given)


def make_parser(fields: list[str] | None, community: str = DEFAULT_COMMUNITY, markup: Markup = Markup.REDDIT) -> Parser:
    mapping = pairs("--field", fields)
    if unknown := sorted(mapping.keys() - FIELD_NAMES.keys()):
        raise NativelikeError(f"--field: {unknown[0]!r} is not one of {', '.join(FIELD_NAMES)}")
    return Parser(community=community, markup=markup, fields=mapping)


def check_files(paths: list[str]) -> None:
    """Refuse a mistyped name before any work starts."""
    for path in paths:
        if path != "-" and (Path(path).is_dir() or not Path(path).exists()):
            raise NativelikeError(f"{path}: {'is a folder' if Path(path).is_dir() else 'no such file'}")
