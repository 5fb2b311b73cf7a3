"""The server as a role of a process."""

import asyncio
import logging
import math
import socket
import sys
from collections.abc import Callable

import uvicorn

from nativelike.model import NativelikeError
from nativelike.stream.store.tokens import ADMIN, LOCAL, new_secret
from nativelike.workers.runtime import Role, Runtime, StoppedError, await_redis, connected, stop_on_signals
from nativelike.workers.runtime.health import serve_health
from nativelike.workers.runtime.logs import configure_logs
from nativelike.workers.server.app import build_app
from nativelike.workers.server.context import Context
from nativelike.workers.server.keys import Keys
from nativelike.workers.settings import Settings

NAME = "server"
DEFAULT_PORT = 8000
SHORTEST_TOKEN = 16
log = logging.getLogger(__name__)
Welcome = Callable[[str, str], None]


def check_token(settings: Settings) -> None:
    if settings.token and len(settings.token.get_secret_value()) < SHORTEST_TOKEN:
        raise NativelikeError(
            f"NATIVELIKE_TOKEN needs at least {SHORTEST_TOKEN} characters; make one with `openssl rand -hex 24`"
        )


def server_role(demo: Welcome | None = None) -> Role:
    """A `demo` is told, once the port is open, the server's address and a moderator's token for this run only."""

    def run(runtime: Runtime) -> None:
        settings = runtime.settings
        check_token(settings)
        own = {ADMIN: settings.token.get_secret_value()} if settings.token else {}
        # A link that signs in is a secret, so it goes to a person at a terminal and never to a log.
        welcome = demo or (_print_link if not own and sys.stderr.isatty() else None)
        if welcome:
            own[LOCAL] = new_secret()
        context = Context(runtime, Keys(runtime.store.connection, own), demo=demo is not None)
        with _listen(settings) as listener:
            address = _address(listener)
            log.info("serving the API and the dashboard", extra={"address": address})
            if welcome:
                welcome(address, own[LOCAL])
            asyncio.run(_serve(context, listener, has_own_token=bool(own)))

    return Role(NAME, run)


def run_server(settings: Settings) -> None:
    """As `run_process`, but the port opens before Redis answers, so that probes there see "not ready", not "dead"."""
    configure_logs(settings)
    check_token(settings)
    with connected(settings) as runtime, serve_health(runtime.health, settings.metrics_host, settings.metrics_port):
        stop_on_signals(runtime.stop)
        runtime.run([server_role()])


def _print_link(address: str, token: str) -> None:
    print(f"Dashboard: {address}/sign-in?token={token}", file=sys.stderr)


def _listen(settings: Settings) -> socket.socket:
    host, wanted = settings.server_host, settings.server_port
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in (DEFAULT_PORT, 0) if wanted is None else (wanted,):
        try:
            listener = socket.create_server((host, port), family=family, backlog=2048)
        except OSError as error:
            cause = str(error.strerror).partition(" (while")[0]
        else:
            # Connections inherit this. Without it a reply's body waits 40 ms behind its headers.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise NativelikeError(f"cannot serve on {host}:{port}: {cause}")


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


async def _serve(context: Context, listener: socket.socket, *, has_own_token: bool) -> None:
    runtime = context.runtime
    config = uvicorn.Config(
        build_app(context),
        log_config=None,
        access_log=False,
        server_header=False,
        lifespan="off",
        ws="none",
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    server = uvicorn.Server(config)
    serving, hub = asyncio.create_task(server.serve([listener])), asyncio.create_task(context.hub.run())
    try:
        await asyncio.to_thread(_check_store, context, has_own_token)
        runtime.health.ready(NAME)
        while not (runtime.stop.is_set() or serving.done() or hub.done()):
            runtime.health.beat(NAME)
            await asyncio.sleep(0.1)
    except StoppedError:
        pass
    finally:
        server.should_exit = True
        await serving
    if not hub.cancel():
        hub.result()


def _check_store(context: Context, has_own_token: bool) -> None:
    runtime, connection = context.runtime, context.store.connection
    await_redis(runtime, math.inf if (patience := context.settings.redis_wait_seconds) is None else patience)
    if not has_own_token and not runtime.retry(NAME, context.keys.tokens.all):
        log.warning("nobody can sign in: set NATIVELIKE_TOKEN, or run `nativelike token create`")
    if connection.embedded:
        log.warning("nothing is kept: glossary entries, mutes and verdicts will be lost when this process ends")
