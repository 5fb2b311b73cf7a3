import time
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from nativelike.workers.cli import options
from nativelike.workers.cli.commands import group
from nativelike.workers.cli.options import Name

if TYPE_CHECKING:
    from nativelike.workers.moderation import Moderator


def register(app: typer.Typer) -> None:
    community = group(app, "community", "Set a community's mode and manners, and see what the bot said.")
    community.command("list")(list_)
    community.command("set")(set_)
    community.command()(mute)
    community.command()(log)
    community.command()(retract)


@options.moderating
def list_(moderator: "Moderator") -> None:
    """Print each community and its mode."""
    from nativelike.workers.cli.views.terminal import printable

    store = moderator.store
    for name in store.communities.names():
        paused = "\tpaused" * store.communities.is_paused(name)
        print(f"{printable(name)}\t{store.communities.settings(name).mode}{paused}")


@options.moderating
def set_(
    moderator: "Moderator",
    name: Name,
    changes: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help="Such as mode=summoned or paused=yes.")
    ] = None,
) -> None:
    """Change a community's settings, and print them all. A running bot follows at once."""
    wanted = {field.replace("-", "_"): text for field, text in options.pairs("`community set`", changes).items()}
    if name not in moderator.store.communities.names():
        typer.echo(f"note: nothing has been read from {name} yet", err=True)
    for field, value in asdict(moderator.configure(name, **wanted)).items():
        print(f"{field} = {', '.join(value) if isinstance(value, tuple) else '' if value is None else value}")
    print(f"muted = {', '.join(sorted(moderator.store.communities.mutes(name)))}")


@options.moderating
def mute(
    moderator: "Moderator",
    name: Name,
    expression: str,
    undo: Annotated[bool, typer.Option("--undo", help="Explain it again.")] = False,
) -> None:
    """Never flag or explain an expression in this community."""
    form = (moderator.unmute if undo else moderator.mute)(name, expression)
    print(f"{'no longer muted' if undo else 'muted'}: {form}")


@options.moderating
def log(
    moderator: "Moderator",
    name: Name,
    count: Annotated[int, typer.Option(min=1, max=100_000, help="How many posts to show.")] = 20,
) -> None:
    """Print what the bot said, or would have said, newest last."""
    from nativelike.stream.store.posts import PostLog
    from nativelike.workers.cli.views.terminal import printable

    posts = PostLog(moderator.store.connection).recent(count, name)
    for post in reversed(posts):
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(post.created))
        print(printable("  ".join(filter(None, [post.id, when, post.kind, post.state, post.note, post.link]))))
        for line in post.text.splitlines():
            print(f"    {printable(line)}")
    if not posts:
        typer.echo(f"the bot has had nothing to say in {name}", err=True)


@options.moderating
def retract(
    moderator: "Moderator", ref: Annotated[str, typer.Argument(help="The Ref at the end of the post.")]
) -> None:
    """Have the bot delete one of its posts."""
    moderator.retract(ref)
    print("the bot will take it down")
