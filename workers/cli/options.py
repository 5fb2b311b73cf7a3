"""Command-line options that several commands share."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nativelike.model import NativelikeError
from nativelike.model.results import Markup
from nativelike.stream.parsing import FIELD_NAMES, Parser
from nativelike.stream.platforms.files.formats import InputFormat
from nativelike.stream.records import DEFAULT_COMMUNITY, community_name

if TYPE_CHECKING:
    from nativelike.workers.settings import Settings

BY = "command line"
"""Who made a change, in the log of changes."""
Command = Callable[..., None]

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
DataDir = Annotated[Path | None, typer.Option("--data-dir", help="Keep everything in this folder, in its own Redis.")]

SHARED = {"model": Model, "device": Device, "metrics_port": MetricsPort}
_STORE_FLAGS = {"data_dir": DataDir, "redis_url": RedisUrl, "config": Config, "set_": Set}


def _community(name: str) -> str:
    if not name.strip():
        raise NativelikeError("a community needs a name")
    return community_name(name)


Name = Annotated[
    str,
    typer.Argument(metavar="COMMUNITY", parser=_community, help="r/NAME, or a name that `community list` shows."),
]
OneCommunity = Annotated[
    str | None, typer.Option("--community", metavar="NAME", parser=_community, help="Only this one.")
]


def pairs(option: str, values: list[str] | None) -> dict[str, str]:
    if any("=" not in value for value in values or ()):
        raise NativelikeError(f"{option} takes NAME=VALUE")
    return dict(value.split("=", 1) for value in values or ())


def load_settings(config: Path | None = None, set_: list[str] | None = None, **flags: object) -> "Settings":
    """Settings from a command's options. Flags that are None or empty were not given."""
    from nativelike.workers.settings import Settings

    given = {name: value for name, value in flags.items() if value not in (None, [])}
    for name, value in given.items():
        if isinstance(value, list) and dict in Settings.types(name):
            given[name] = pairs(name, value)
    return Settings.load(config, **{name.replace("-", "_"): v for name, v in pairs("--set", set_).items()} | given)


def takes(*flags: str, **own: Any) -> Callable[[Command], Command]:
    """For a command whose first parameter is the settings: adds these flags, and those that name the store.

    Each is named for the setting that it gives. `own` has the annotations of those that SHARED lacks.
    """
    kinds = own | {name: SHARED[name] for name in flags} | _STORE_FLAGS
    return lambda command: _supplying(command, kinds, lambda given: nullcontext(load_settings(**given)))


def on_store(command: Command) -> Command:
    """For a command whose first parameter is the store, which is opened whether or not the bot is running."""
    return _supplying(command, _STORE_FLAGS, lambda given: _store(load_settings(**given)))


def moderating(command: Command) -> Command:
    """As `on_store`, for a first parameter that is a Moderator."""

    @contextmanager
    def moderator(given: dict[str, Any]) -> Iterator[object]:
        from nativelike.workers.moderation import Moderator

        with _store(settings := load_settings(**given)) as store:
            yield Moderator(store, settings.model, BY)

    return _supplying(command, _STORE_FLAGS, moderator)


def _store(settings: "Settings") -> AbstractContextManager[Any]:
    from nativelike.workers.runtime import open_store

    return open_store(settings)


def _supplying(
    command: Command, kinds: dict[str, Any], first: Callable[[dict[str, Any]], AbstractContextManager[Any]]
) -> Command:
    """Typer reads a signature, so the one that it is shown has the flags in place of the first parameter."""

    def run(**given: Any) -> None:
        with first({name: given.pop(name) for name in kinds}) as supplied:
            command(supplied, **given)

    flags = [Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind) for name, kind in kinds.items()]
    run.__signature__ = Signature([*signature(command).parameters.values(), *flags][1:])  # type: ignore[attr-defined]
    run.__name__, run.__doc__ = command.__name__, command.__doc__
    return run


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
