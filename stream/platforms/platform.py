"""The record that says all there is to know of a platform.

Every process loads every record, so whatever needs the service's library, or Redis's, is given as a `Lazy`.
"""

from __future__ import annotations

import importlib.util
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from nativelike.model import NativelikeError
from nativelike.stream.settings import Area

if TYPE_CHECKING:
    from nativelike.model.glossary import Entry
    from nativelike.stream.platforms.commands import Ask, Responder
    from nativelike.stream.platforms.destination import Destination, Outlet
    from nativelike.stream.platforms.interview import Interview
    from nativelike.stream.platforms.source import Source
    from nativelike.stream.platforms.style import Style
    from nativelike.stream.store import Store

S = TypeVar("S", bound=Area)
MakeSource = Callable[["Store", Callable[[], "Responder"]], "Source"]
"""From the store, and a way to get the commands' handler for a source whose connection carries commands too."""


class UnreachableError(NativelikeError):
    """The service is down or busy. Unlike other errors, this is worth waiting out."""


@dataclass(frozen=True, slots=True)
class Identity:
    """Who a service says that the credentials are."""

    name: str
    user: str = ""
    """The bot's id as an author."""
    application: str = ""
    """The id of the bot's application or workspace."""
    problems: tuple[str, ...] = ()
    """Subreddits, topics or channels that cannot be read, each with its remedy."""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Lazy:
    """A function or class, as `module:name` within a package, that is imported when it is first called."""

    package: str
    path: str

    def load(self) -> Any:
        return pkgutil.resolve_name(f"{self.package}.{self.path}")

    def __call__(self, *arguments: Any) -> Any:
        return self.load()(*arguments)


@dataclass(frozen=True)
class Option:
    """A flag of `nativelike ingest NAME` that gives a setting. For a table, it is repeated with NAME=VALUE."""

    flag: str
    setting: str
    metavar: str
    about: str


@dataclass(frozen=True, kw_only=True)
class Reading(Generic[S]):
    about: str
    """The help of `nativelike ingest NAME`."""
    places: str
    """The setting that lists what to read. Its last word names the command's arguments."""
    source: Callable[[S], MakeSource]
    """Raises NativelikeError for settings that cannot work."""
    switch: str | None = None
    """The setting that turns the source on, if that is not `places`."""
    options: Sequence[Option] = ()


@dataclass(frozen=True, kw_only=True)
class Posting(Generic[S]):
    """For a platform with readers and moderators."""

    style: Style
    can_post: Callable[[S], bool]
    destination: Callable[[S], Destination]
    """Makes no request."""
    is_chat: bool
    """Whether it has channels. Then communities are named `PLATFORM:ID`, and moderators get notices in a channel."""
    place: Callable[[str], str | None]
    """The id of the thread or channel, given a link of this platform's."""
    setup: Callable[[Interview[S]], str]
    """Asks the questions of `nativelike setup`, and returns the step that follows them."""
    listen: Callable[[S, Responder, Event, Callable[[], None]], None] | None = None
    """If commands have a connection of their own: answers them until the event is set, and calls back once ready."""
    ask: Callable[[S, str], Ask | None] | None = None
    """If readers summon the bot in public: what such a comment asks for, if anything."""
    keyword: Callable[[S], str] = lambda settings: "/nativelike"
    """How a reader addresses the bot."""
    exports: Mapping[str, Callable[[Sequence[Entry]], str]] = field(default_factory=dict)
    """Formats of `glossary export`, for pages that the public will see."""


@dataclass(frozen=True)
class Feeding(Generic[S]):
    """For a machine, which gets every flag."""

    switch: str
    """The setting that turns it on."""
    outlet: Callable[[S], Outlet]


@dataclass(frozen=True, kw_only=True)
class Platform(Generic[S]):
    name: str
    """Stored with each comment, post and opt-out, so it never changes."""
    settings: type[S]
    """Each field's name starts with the platform's."""
    credentials: Sequence[str] = ()
    """The settings without which it cannot be reached."""
    library: str | None = None
    """If the package's extra of this platform's name installs its client: the client's module."""
    check: Callable[[S, Sequence[str]], Identity] | None = None
    """Tries the credentials, and whether these places can be read."""
    reading: Reading[S] | None = None
    posting: Posting[S] | None = None
    feeding: Feeding[S] | None = None

    def places(self, settings: S) -> Sequence[str]:
        return getattr(settings, self.reading.places) if self.reading else ()

    def is_read(self, settings: S) -> bool:
        return bool(self.reading and getattr(settings, self.reading.switch or self.reading.places))

    def is_fed(self, settings: S) -> bool:
        return bool(self.feeding and getattr(settings, self.feeding.switch))

    def is_wanted(self, settings: S) -> bool:
        """Whether it is set up, even in part."""
        return self.is_read(settings) or self.is_fed(settings) or any(getattr(settings, n) for n in self.credentials)

    def require(self, settings: S | None = None) -> None:
        """Raises NativelikeError if its extra, or any credential of `settings`, is missing."""
        if self.library and importlib.util.find_spec(self.library) is None:
            remedy = f"in the project's folder, pip install '.[{self.name}]'"
            raise NativelikeError(f"{self.name.title()} needs an extra: {remedy}")
        if settings:
            for name in self.credentials:
                settings.need(name)
