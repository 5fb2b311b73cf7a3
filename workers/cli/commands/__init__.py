"""One module for each command, with a `register(app)`. Heavy imports go inside the command's function."""

import typer


def group(app: typer.Typer, name: str, help: str | None = None) -> typer.Typer:
    """The command group of this name, made on first use, so that several modules can add to it."""
    existing = next((info.typer_instance for info in app.registered_groups if info.name == name), None)
    found = existing or typer.Typer(no_args_is_help=True, rich_markup_mode=None)
    if existing is None:
        app.add_typer(found, name=name)
    if help:
        found.info.help = help
    return found
