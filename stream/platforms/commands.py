"""What people can tell the bot. A platform offers these and passes them on; `workers/` carries them out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from nativelike.model.glossary.translations import LANGUAGES
from nativelike.model.results import Markup
from nativelike.stream.store.communities import Mode


@dataclass(frozen=True, slots=True)
class Ask:
    expression: str = ""
    """Empty for a question about the comment above."""
    opt_out: bool | None = None
    """False takes an opt-out back."""
    wrong: bool = False
    """It says that the bot was wrong: about `expression`, or else in the post above."""


@dataclass(frozen=True, slots=True)
class Caller:
    community: str
    user: str
    channel: str
    """The channel or thread in which the command was given."""
    is_moderator: Callable[[], bool]
    thread: str | None = None
    """The thread within `channel`, on a platform whose threads are not channels themselves."""
    locale: Callable[[], str] = str
    """The language of the caller's app, such as pt-BR. Empty if the platform does not say."""


@dataclass(frozen=True, slots=True)
class Command:
    about: str
    argument: str = ""
    moderators_only: bool = True
    choices: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Button:
    """A click gives this command, as if the reader had typed it."""

    label: str
    """Plain text, which a platform may shorten."""
    command: str
    text: str


@dataclass(frozen=True, slots=True)
class Page:
    """One message of a private answer."""

    text: str
    """Escaped, and within the platform's limit."""
    buttons: tuple[Button, ...] = ()


class Responder(Protocol):
    """Each method blocks, and none raises."""

    def handle(self, name: str, caller: Caller, text: str = "", markup: Markup | None = None) -> list[Page]:
        """From a command's name and text to its private answer, which has at least one page.

        `markup` is the text's, if that is not the Style's.
        """

    def is_answering(self, caller: Caller) -> bool:
        """Whether the mode and any pause let this caller ask for meanings now."""

    def complete(self, caller: Caller, typed: str, count: int) -> list[tuple[str, str]]:
        """Forms and their meanings, as plain text, for a `define` that is being typed."""


GROUP = Command("Opt out, or run the glossary bot", "optout, language, wrong, status, mode, pause, mute, retract, help")
"""`/nativelike`, which holds SUBCOMMANDS."""
ASKING = {
    "explain": Command("Explain a message's hard expressions", "message", False),
    "define": Command("Get the meaning of an expression, privately", "expression", False),
    "check": Command("See your draft in plainer words, privately", "draft", False),
}
SLASHED = {name: command for name, command in ASKING.items() if command.argument != "message"}
"""Those that are typed, and not chosen from a message's menu."""
SUBCOMMANDS = {
    "optout": Command("Never explain my messages in public", moderators_only=False),
    "optin": Command("Take back my opt-out", moderators_only=False),
    "language": Command("Choose the language shown beside English", "language", False, ("auto", "off", *LANGUAGES)),
    "wrong": Command("Tell the moderators that an expression's meaning is wrong", "expression", False),
    "status": Command("Show the mode, and what the bot said or would have said"),
    "mode": Command("Set the mode: watch, digest, summoned or auto", "mode", choices=tuple(Mode)),
    "pause": Command("Stop posting and answering"),
    "resume": Command("End a pause"),
    "mute": Command("Never explain this expression", "expression"),
    "unmute": Command("Explain this expression again", "expression"),
    "retract": Command("Delete a post, given the Ref in its footer", "ref"),
    "add": Command("Add to the glossary, as: expression = meaning", "entry"),
    "reports": Command("Send digests and alerts to this channel"),
    "exclude": Command("Never post unasked in this channel or thread"),
    "include": Command("Take back an exclusion of this channel or thread"),
}
