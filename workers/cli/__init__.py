"""The `nativelike` command. Each module of `commands` adds its own commands through `register(app)`."""

import importlib
import io
import pkgutil
import sys
from typing import Annotated

import typer

from nativelike.model import NativelikeError
from nativelike.workers.cli import commands


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"nativelike {version('nativelike')}")
        raise typer.Exit


def build_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback()
    def root(
        version: Annotated[
            bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
        ] = False,
    ) -> None:
        """Find the idioms and slang that trip up second-language readers, and say what they mean."""

    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        build_app()(prog_name="nativelike")
    except NativelikeError as error:
        sys.exit(f"error: {error}")
