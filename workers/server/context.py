"""What routes ask for."""

from functools import cached_property
from pathlib import Path
from typing import Annotated

from anyio import CapacityLimiter
from fastapi import Depends, Request

from nativelike.model.glossary import Entry, read_entries
from nativelike.model.manifest import GLOSSARY, SHIPPED, Levels, Manifest
from nativelike.stream.store import Store
from nativelike.stream.tokens import Token
from nativelike.workers.runtime import Runtime
from nativelike.workers.server.feed import Feed
from nativelike.workers.server.hub import Hub
from nativelike.workers.server.keys import Keys


class Context:
    def __init__(self, runtime: Runtime, keys: Keys, *, demo: bool = False) -> None:
        self.runtime, self.keys, self.demo = runtime, keys, demo
        self.store, self.settings = runtime.store, runtime.settings
        self.feed = Feed(self.store)
        self.hub = Hub(self.store, self.feed)
        self.scans = CapacityLimiter(self.settings.server_max_scans)
        """Waiting scans have threads of their own, so that they cannot starve other requests."""
        self._model = Path(self.settings.model or SHIPPED)

    @cached_property
    def levels(self) -> Levels:
        return Manifest.read(self._model).levels

    @cached_property
    def shipped(self) -> dict[str, list[Entry]]:
        """The senses of each form in the model's glossary."""
        senses: dict[str, list[Entry]] = {}
        for entry in read_entries(self._model / GLOSSARY)[0]:
            senses.setdefault(entry.form, []).append(entry)
        return senses


async def _context(request: Request) -> Context:
    return request.app.state.context


async def _store(request: Request) -> Store:
    return request.app.state.context.store


async def _caller(request: Request) -> Token:
    return request.state.token


Server = Annotated[Context, Depends(_context)]
Stored = Annotated[Store, Depends(_store)]
Caller = Annotated[Token, Depends(_caller)]
