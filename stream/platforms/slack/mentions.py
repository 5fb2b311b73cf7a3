"""Commands in a mention of the bot. Slash commands work neither in threads nor for other organisations' members."""

import re

from nativelike.stream.platforms.commands import ASKING, SUBCOMMANDS
from nativelike.stream.platforms.remarks import is_remark

HELP = "help"
_OPTING = re.compile(r"(?:please )?(?:/?nativelike )?opt[ -]?(?:me )?(out|in)(?:,? please)?", re.IGNORECASE)
_COMMAND = re.compile(r"(?:please\s+)?(?:/?nativelike\s+)?/?(\w+)[.!?:,]*(?:\s+(.*))?", re.IGNORECASE | re.DOTALL)
_ABOVE = re.compile(r"(?:this|that|it|(?:the )?above)?[ ,]*(?:please)?[.!?]*", re.IGNORECASE)


def parse(bot: str, text: str) -> tuple[str, str] | None:
    """The command's name and text. An `explain` with no text is about the message above.

    A command follows a mention that opens the message; an opt-out may also come before it.
    """
    before, *after = re.split(rf"<@{re.escape(bot)}(?:\|[^<>]*)?>", text, maxsplit=1)
    if not after:
        return None
    rest = after[0].lstrip(" \xa0\n,:").rstrip()
    if opting := _OPTING.fullmatch(f"{before} {rest}".strip(" \xa0\n,.!`")):
        return f"opt{opting[1].lower()}", ""
    if before.strip():
        return None
    if words := _COMMAND.fullmatch(rest):
        name, argument = words[1].lower(), words[2] or ""
        # "pause is what I would call it" is talk, and must not pause the bot.
        if (command := (ASKING | SUBCOMMANDS).get(name)) and (command.argument or not argument):
            return name, "" if name == "explain" and _ABOVE.fullmatch(argument) else argument
    return None if is_remark(rest) else (HELP, "")
