"""Asking for settings in `nativelike setup`, until the service accepts them."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic

import typer
from pydantic import ValidationError

from nativelike.model import NativelikeError
from nativelike.stream.platforms.platform import Identity, S, UnreachableError


class Interview(Generic[S]):
    def __init__(self, settings: S) -> None:
        self.settings = settings
        self.answers: dict[str, Any] = {}

    def ask(self, name: str, question: str, *, optional: bool = False) -> None:
        """Until the answer is valid. Enter keeps what is already set."""
        current, secret = getattr(self.settings, name), self.settings.is_secret(name)
        hint = " (Enter keeps the present one)" if current else ""
        while True:
            text = typer.prompt(question + hint, "", show_default=False, hide_input=secret and sys.stdin.isatty())
            if not (text := text.strip()):
                if current or optional:
                    return
                continue
            try:
                self.keep(name, text.replace(",", " ").split() if isinstance(current, tuple) else text)
                return
            except ValidationError as error:
                print(f"  {error.errors()[0]['msg'].removeprefix('Value error, ')}")

    def keep(self, name: str, value: object) -> None:
        """Take this as the answer. Raises ValidationError."""
        checked = getattr(self.settings.model_validate({name: value}), name)
        self.settings = self.settings.model_copy(update={name: checked})
        self.answers[name] = value if self.settings.is_secret(name) else checked

    def until_accepted(
        self, check: Callable[[S], Identity], questions: Mapping[str, str], optional: str = ""
    ) -> Identity:
        while True:
            for name, question in questions.items():
                self.ask(name, question, optional=name == optional)
            try:
                identity = check(self.settings)
            except UnreachableError:
                raise
            except NativelikeError as error:
                print(f"  {error}")
                continue
            print(f"  Signed in as {identity.name}.")
            return identity

    def until_readable(
        self, check: Callable[[S, Sequence[str]], Identity], name: str, question: str, *, optional: bool = True
    ) -> None:
        while True:
            self.ask(name, question, optional=optional)
            problems = check(self.settings, getattr(self.settings, name)).problems
            for problem in problems:
                print(f"  {problem}")
            if not problems or not typer.confirm("Mend that and check again?", default=True):
                return
