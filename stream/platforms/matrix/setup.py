"""The questions of `nativelike setup`."""

import sys
from contextlib import closing, suppress

import typer
from mautrix.api import Path

from nativelike.stream.platforms.destination import RefusedError, UnavailableError
from nativelike.stream.platforms.interview import Interview
from nativelike.stream.platforms.matrix.checks import check
from nativelike.stream.platforms.matrix.client import Homeserver, plain_errors
from nativelike.stream.platforms.matrix.room import Room
from nativelike.stream.platforms.matrix.settings import MatrixSettings


def ask_questions(interview: Interview[MatrixSettings]) -> str:
    print("\nMake a Matrix account for the bot alone, on any homeserver.")
    _find_homeserver(interview)
    if _signed_in(interview):
        identity = check(interview.settings)
    else:
        identity = interview.until_accepted(check, {"matrix_token": "Paste the account's access token"})
    print(f"\nInvite {identity.user} to each room that it may read. It cannot read encrypted rooms.")
    question = "Paste those rooms' links or addresses, with spaces between (in a room's menu, Copy link)"
    interview.until_readable(check, "matrix_rooms", question, optional=False)
    # An address can be moved to another room, and an id cannot.
    with closing(Homeserver(interview.settings, attempts=2)) as server, plain_errors(), suppress(RefusedError):
        interview.keep("matrix_rooms", [Room.named(server, name).id for name in interview.settings.matrix_rooms])
    return "When you are ready, type `!nativelike mode summoned` in each room."


def _find_homeserver(interview: Interview[MatrixSettings]) -> None:
    """Before any secret is sent to it. A token that is saved belongs to the homeserver that was saved with it."""
    before = interview.settings.matrix_homeserver
    while True:
        interview.ask("matrix_homeserver", "The homeserver's address (in Element: Settings, Help & About)")
        with closing(Homeserver(interview.settings.model_copy(update={"matrix_token": None}))) as server:
            try:
                server.get(Path.versions)
                break
            except (UnavailableError, RefusedError) as error:
                print(f"  {error}")
    if before not in (None, interview.settings.matrix_homeserver):
        interview.settings = interview.settings.model_copy(update={"matrix_token": None})


def _signed_in(interview: Interview[MatrixSettings]) -> bool:
    """Signs in as a device of its own, so that signing out elsewhere leaves its token alone."""
    question = "The bot's user name (Enter to use an access token instead)"
    while user := typer.prompt(question, "", show_default=False).strip():
        password = typer.prompt("Its password, which is not kept", hide_input=sys.stdin.isatty())
        login = {"type": "m.login.password", "identifier": {"type": "m.id.user", "user": user}, "password": password}
        with closing(Homeserver(interview.settings.model_copy(update={"matrix_token": None}))) as server:
            try:
                answer = server.post(Path.v3.login, login | {"initial_device_display_name": "nativelike"})
            except (UnavailableError, RefusedError) as error:
                print(f"  The bot was not signed in: {error}.")
                continue
        interview.keep("matrix_token", answer["access_token"])
        return True
    return False
