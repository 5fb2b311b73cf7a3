import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nativelike.model import NativelikeError
from nativelike.workers import options
from nativelike.workers.bot.options import BY, DataDir, Name
from nativelike.workers.commands import group

if TYPE_CHECKING:
    from nativelike.stream.communities import CommunitySettings
    from nativelike.stream.store import Store


def register(app: typer.Typer) -> None:
    community = group(app, "community", "Set a community's mode and manners, and see what the bot said.")
    community.command("list")(list_)
    community.command("set")(set_)
    community.command()(mute)
    community.command()(log)
    community.command()(retract)


@contextmanager
def _store(config: Path | None, data_dir: Path | None, redis_url: str | None) -> Iterator["Store"]:
    from nativelike.workers.local_redis import lasting_store

    with lasting_store(options.load_settings(config, data_dir=data_dir, redis_url=redis_url)) as store:
        yield store


def list_(data_dir: DataDir = None, redis_url: options.RedisUrl = None, config: options.Config = None) -> None:
    """Print each community and its mode."""
    from nativelike.workers.views.terminal import printable

    with _store(config, data_dir, redis_url) as store:
        for name in store.communities.names():
            paused = "\tpaused" * store.communities.is_paused(name)
            print(f"{printable(name)}\t{store.communities.settings(name).mode}{paused}")


def set_(
    name: Name,
    changes: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help="Such as mode=summoned or paused=yes.")
    ] = None,
    data_dir: DataDir = None,
    redis_url: options.RedisUrl = None,
    config: options.Config = None,
) -> None:
    """Change a community's settings, and print them all. A running bot follows at once."""
    with _store(config, data_dir, redis_url) as store:
        wanted = _parsed(store.communities.settings(name), options.pairs("`community set`", changes))
        if name not in store.communities.names():
            typer.echo(f"note: nothing has been read from {name} yet", err=True)
        for field, value in asdict(store.communities.configure(name, by=BY, **wanted)).items():
            print(f"{field} = {', '.join(value) if isinstance(value, tuple) else '' if value is None else value}")
        print(f"muted = {', '.join(sorted(store.communities.mutes(name)))}")


def _parsed(current: "CommunitySettings", texts: dict[str, str]) -> dict[str, Any]:
    from pydantic import TypeAdapter, ValidationError

    known, parsed = type(current).__annotations__, {}
    for given, text in texts.items():
        if (field := given.replace("-", "_")) not in known:
            raise NativelikeError(f"a community has no setting {given!r}; it has {', '.join(known)}")
        value: Any = text.strip() or None
        if isinstance(getattr(current, field), tuple):
            value = [item.strip() if field == "excluded_flairs" else _place(item) for item in text.split(",")]
        elif value and field == "moderators_channel":
            value = _place(value)
        try:
            parsed[field] = TypeAdapter(known[field]).validate_python(value)
        except ValidationError as error:
            raise NativelikeError(f"{field}: {error.errors()[0]['msg']}") from None
    return parsed


def _place(text: str) -> str:
    """The id of a thread or a channel, given that or a copied link."""
    if reddit := re.search(r"/comments/(\w+)", text):
        return f"t3_{reddit[1]}"
    if slack := re.search(r"/archives/\w+/p(\d+)(\d{6})(?:.*thread_ts=([\d.]+))?", text):
        return slack[3] or f"{slack[1]}.{slack[2]}"
    if discord := re.search(r"/channels/\d+/(\d+)", text):
        return discord[1]
    return text.strip().rstrip("/").rpartition("/")[2]


def mute(
    name: Name,
    expression: str,
    undo: Annotated[bool, typer.Option("--undo", help="Explain it again.")] = False,
    data_dir: DataDir = None,
    redis_url: options.RedisUrl = None,
    config: options.Config = None,
) -> None:
    """Never flag or explain an expression in this community."""
    from nativelike.workers.bot.answers import Answers

    with _store(config, data_dir, redis_url) as store:
        form = Answers(store, options.load_settings(config).model).headword(name, expression)
        if not undo:
            store.communities.mute(name, form, by=BY)
        elif not (store.communities.unmute(name, form, by=BY) or store.communities.unmute(name, expression, by=BY)):
            raise NativelikeError(f"{form!r} is not muted in {name}")
        print(f"{'no longer muted' if undo else 'muted'}: {form}")


def log(
    name: Name,
    count: Annotated[int, typer.Option(min=1, max=100_000, help="How many posts to show.")] = 20,
    data_dir: DataDir = None,
    redis_url: options.RedisUrl = None,
    config: options.Config = None,
) -> None:
    """Print what the bot said, or would have said, newest last."""
    from nativelike.stream.posts import PostLog
    from nativelike.workers.views.terminal import printable

    with _store(config, data_dir, redis_url) as store:
        posts = PostLog(store.connection).recent(count, name)
    for post in reversed(posts):
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(post.created))
        print(printable("  ".join(filter(None, [post.id, when, post.kind, post.state, post.note, post.link]))))
        for line in post.text.splitlines():
            print(f"    {printable(line)}")
    if not posts:
        typer.echo(f"the bot has had nothing to say in {name}", err=True)


def retract(
    ref: Annotated[str, typer.Argument(help="The Ref at the end of the post.")],
    data_dir: DataDir = None,
    redis_url: options.RedisUrl = None,
    config: options.Config = None,
) -> None:
    """Have the bot delete one of its posts."""
    from nativelike.stream.posts import PostLog

    with _store(config, data_dir, redis_url) as store:
        if not PostLog(store.connection).retract(ref.lower(), by=BY):
            raise NativelikeError(f"no post with the Ref {ref!r} can be taken down; see `nativelike community log`")
    print("the bot will take it down")
