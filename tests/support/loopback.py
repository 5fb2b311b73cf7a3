"""The base of the servers that stand in for Reddit, Discord and Slack, so that the real clients can be tested."""

import asyncio
import itertools
import warnings
from dataclasses import dataclass
from threading import Thread

from aiohttp import web


def route(method, path):
    """Serves `async def name(self, request)`, which returns a response, or data to send as JSON."""

    def mark(handler):
        handler.routes = [*getattr(handler, "routes", ()), (method, path)]
        return handler

    return mark


@dataclass
class Call:
    method: str
    path: str
    data: dict
    """The query with the form or JSON body. A handler has it as `request["data"]`."""
    headers: dict


@dataclass
class Fault:
    status: int
    path: str = ""
    times: int = 1
    after: bool = False
    """The request takes effect, and only its answer fails."""


class LoopbackServer:
    """Runs on its own thread inside `with`. Subclasses add handlers with @route, or override them by name."""

    def __init__(self):
        self.calls, self.faults, self._numbers = [], [], itertools.count(1)

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.url = self.run(self._start())
        return self

    def __exit__(self, *_):
        self.run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def run(self, coroutine):
        """For a test's thread. A handler awaits instead."""
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(60)

    def number(self):
        return next(self._numbers)

    def fail(self, status, path="", times=1, after=False):
        """The next requests whose path contains `path` get this status."""
        self.faults.append(Fault(status, path, times, after))

    def calls_to(self, path):
        return [call for call in list(self.calls) if path in call.path]

    def fault_for(self, call):
        fault = next((f for f in self.faults if f.times > 0 and f.path in call.path), None)
        if fault:
            fault.times -= 1
        return fault

    def failure(self, status):
        return web.json_response({"error": status}, status=status)

    def refusal(self, request):
        """A response if the request's credentials are wrong."""

    def headers(self):
        return {}

    async def _start(self):
        app = web.Application()
        for owner in type(self).__mro__:
            for name, handler in vars(owner).items():
                for method, path in getattr(handler, "routes", ()):
                    if not any(r.method == method and r.resource.canonical == path for r in app.router.routes()):
                        app.router.add_route(method, path, self._serve(getattr(self, name)))
        self._runner = web.AppRunner(app, shutdown_timeout=0.05, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    def _serve(self, handler):
        async def serve(request):
            is_json = request.content_type == "application/json" and await request.read()
            body = await request.json() if is_json else dict(await request.post())
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                request["data"] = dict(request.query) | body if isinstance(body, dict) else body
            self.calls.append(call := Call(request.method, request.path, request["data"], dict(request.headers)))
            if (refusal := self.refusal(request)) is not None:
                return refusal
            fault = self.fault_for(call)
            answer = await handler(request) if fault is None or fault.after else None
            answer = self.failure(fault.status) if fault else answer
            answer = answer if isinstance(answer, web.StreamResponse) else web.json_response(answer)
            if not answer.prepared:
                # discord.py does not recognise JSON whose content type names a character set.
                answer.charset = None
                answer.headers.update(self.headers())
            return answer

        return serve
