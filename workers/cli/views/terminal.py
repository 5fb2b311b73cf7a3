"""The coloured terminal view."""

from collections.abc import Sequence

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from nativelike.model import Flag
from nativelike.workers.cli.views.meaning import described


def printable(text: str) -> str:
    """Blank out control characters, which could drive the terminal. Offsets are unchanged."""
    return "".join(" " if character < " " or "\x7f" <= character <= "\x9f" else character for character in text)


def print_flagged(console: Console, title: str, text: str, flags: Sequence[Flag], plain: str | None = None) -> None:
    marked = Text(printable(text))
    lines = [marked]
    for flag in flags:
        marked.stylize("bold yellow", flag.start, flag.end)
        lines.append(Text.assemble("→ ", (printable(flag.text), "bold yellow"), f": {printable(described(flag))}"))
    if plain:
        lines.append(Text.assemble(("In plain English: ", "dim"), (printable(plain), "green")))
    console.print(Text(printable(title), "dim"))
    console.print(Padding(Text("\n").join(lines), (0, 0, 1, 2), expand=False))
