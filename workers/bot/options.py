"""Command-line options and arguments of the bot's commands."""

import re
from pathlib import Path
from typing import Annotated

import typer

from nativelike.model import NativelikeError

BY = "command line"
DataDir = Annotated[Path | None, typer.Option("--data-dir", help="Keep everything in this folder, in its own Redis.")]


def _community(name: str) -> str:
    if not name.strip():
        raise NativelikeError("a community needs a name")
    subreddit = re.fullmatch(r"(?:.*/r/|r/)([\w.-]+)/?", name.strip())
    return subreddit[1].lower() if subreddit else name.strip()


Name = Annotated[
    str,
    typer.Argument(metavar="COMMUNITY", parser=_community, help="r/NAME, or a name that `community list` shows."),
]
