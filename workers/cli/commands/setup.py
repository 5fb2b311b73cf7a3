import os
import secrets
import shlex
import shutil
import tomllib
from pathlib import Path
from typing import Any

import typer

from nativelike.model import NativelikeError
from nativelike.stream.platforms.interview import Interview
from nativelike.stream.platforms.table import CHAT, PLATFORMS, POSTING
from nativelike.workers.cli import options


def register(app: typer.Typer) -> None:
    app.command()(setup)


def setup(config: options.Config = None) -> None:
    """Answer a few questions, have the credentials checked, and get a settings file. Run it again to add to it."""
    from nativelike.workers.runtime.local_redis import DEFAULT_FOLDER, socket_url
    from nativelike.workers.settings import DEFAULT_FILE

    path = Path(config or os.environ.get("NATIVELIKE_CONFIG") or DEFAULT_FILE)
    if not os.access(path.parent, os.W_OK):
        raise NativelikeError(f"{path}: its folder is missing, or cannot be written to")
    interview = Interview(options.load_settings(path if path.exists() else Path(os.devnull)))
    platform, (*names, last) = "", dict.fromkeys([*CHAT, *POSTING])
    while platform not in POSTING:
        platform = typer.prompt(f"Where is your community: {', '.join(names)} or {last}?", names[0]).strip().lower()
    PLATFORMS[platform].require()
    next_step = POSTING[platform].setup(interview)
    settings, answers = interview.settings, interview.answers
    if not settings.redis_url:
        folder = settings.data_dir or typer.prompt("A folder for the bot's memory", str(path.parent / DEFAULT_FOLDER))
        folder = Path(folder).expanduser().resolve()
        # The URL lets every other command find the Redis that `run` starts.
        answers |= {"data_dir": str(folder), "redis_url": socket_url(folder)}
    _write(path, answers)
    print(f"\nWrote {path}. It holds your secrets, so only you can read it.")
    if "data_dir" in answers and not shutil.which("redis-server"):
        print("Install Redis, which keeps the bot's memory: `apt install redis-server`, or `brew install redis`.")
    print(f"Start the bot with `nativelike run{f' --config {shlex.quote(str(config))}' if config else ''}`.")
    print(f"It starts in watch mode, and posts nothing. {next_step}")


def _write(path: Path, answers: dict[str, Any]) -> None:
    """Other settings in the file are kept."""
    import tomli_w

    table = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    for name, value in answers.items():
        section, _, key = name.partition("_")
        if isinstance(table.get(section), dict):
            table[section].pop(key, None)
        table[name] = value
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        draft.touch(0o600, exist_ok=False)
        draft.write_text(tomli_w.dumps(table), "utf-8")
        draft.replace(path)
    except OSError as error:
        raise NativelikeError(f"{path}: cannot be written: {error.strerror}") from None
