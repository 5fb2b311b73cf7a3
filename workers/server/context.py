"""What routes ask for."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Annotated, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, HTTPException, Request

from nativelike.model.manifest import SHIPPED, Levels, Manifest
from nativelike.stream.store import Store
from nativelike.stream.store.tokens import Token
from nativelike.workers.answers.private import Answers
from nativelike.workers.moderation import Moderator
from nativelike.workers.runtime import Runtime
from nativelike.workers.server.feed import Feed
from nativelike.workers.server.hub import Hub
from nativelike.workers.server.keys import Keys

T = TypeVar("T")


class Context:
    def __init__(self, runtime: Runtime, keys: Keys, *, demo: bool = False) -> None:
        self.runtime, self.keys, self.demo = runtime, keys, demo
        self.store, self.settings = runtime.store, runtime.settings
        self.feed = Feed(self.store)
        self.hub = Hub(self.store, self.feed)
        self.scans = CapacityLimiter(self.settings.server_max_scans)
        """Waiting scans have threads of their own, so that they cannot starve other requests."""
        self.answers = Answers(self.store, self.settings, self.settings.server_scan_seconds)
        self._model = Path(self.settings.model or SHIPPED)

    async def scanning(self, wait: Callable[[], T]) -> T:
        """Runs what waits for a scoring worker, or refuses at once if too much already does."""
        if not self.scans.available_tokens:
            raise HTTPException(503, f"{self.scans.total_tokens} scans are already waiting; try again shortly")
        return await to_thread.run_sync(wait, limiter=self.scans)

    @cached_property
    def levels(self) -> Levels:
        return Manifest.read(self._model).levels


async def _context(request: Request) -> Context:
    return request.app.state.context


async def _store(request: Request) -> Store:
    return request.app.state.context.store


async def _caller(request: Request) -> Token:
    return request.state.token


async def _moderator(request: Request) -> Moderator:
    context = request.app.state.context
    return Moderator(context.store, context.settings.model, request.state.token.name)


Server = Annotated[Context, Depends(_context)]
Stored = Annotated[Store, Depends(_store)]
Caller = Annotated[Token, Depends(_caller)]
Moderating = Annotated[Moderator, Depends(_moderator)]
