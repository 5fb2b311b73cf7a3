"""Running roles: threads, signals, and waiting out outages."""

import logging
import math
import random
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from threading import Event, Thread, current_thread, main_thread
from typing import TypeVar

from nativelike.model import NativelikeError
from nativelike.stream.store import Store
from nativelike.stream.store.connection import OUTAGES
from nativelike.workers.runtime import metrics
from nativelike.workers.runtime.health import Health, serve_health
from nativelike.workers.runtime.local_redis import LocalRedis, with_default_folder
from nativelike.workers.runtime.logs import configure_logs
from nativelike.workers.settings import Settings

T = TypeVar("T")
log = logging.getLogger(__name__)


class StoppedError(Exception):
    """The process was told to stop during an outage. Let it pass: it ends the role quietly."""


def backoff(longest: float = 5, first: float = 0.1) -> Iterator[float]:
    """Ever longer pauses, jittered so that workers do not all come back at once."""
    while True:
        yield first * random.uniform(0.5, 1)
        first = min(first * 2, longest)


@dataclass(frozen=True)
class Role:
    """`run` gets a thread. It reports `health.ready(name)` once it is, and returns soon after `stop` is set."""

    name: str
    run: Callable[["Runtime"], None]
    ends_process: bool = False
    """Whether the other roles stop when this one returns. They always do if it raises."""


@dataclass
class Runtime:
    """What the roles of one process share."""

    settings: Settings
    store: Store
    stop: Event = field(default_factory=Event)
    health: Health = field(init=False)

    def __post_init__(self) -> None:
        self.health = Health(self.store, self.settings.stall_seconds)

    def retry(self, role: str, action: Callable[[], T], while_waiting: Callable[[], object] | None = None) -> T:
        """Call `action`, which must be safe to repeat, until Redis lets it succeed. Counts as a heartbeat."""
        pauses, failed = backoff(), False
        while True:
            self.health.beat(role)
            try:
                result = action()
            except OUTAGES as error:
                if not failed:
                    log.warning("waiting for Redis", extra={"role": role, "cause": _outage(self.store, error)})
                failed = True
                self.store.connection.reconnect()
                metrics.OUTAGES.labels("redis").inc()
                self.health.not_ready(f"{role} store", "waiting for Redis")
                if while_waiting:
                    while_waiting()
                if self.stop.wait(next(pauses)):
                    raise StoppedError from None
                continue
            if failed:
                log.info("Redis is back", extra={"role": role})
                self.health.ready(f"{role} store")
            return result

    def run(self, roles: Sequence[Role]) -> None:
        """Run until every role has returned, then raise the first error that any of them raised."""
        errors: list[BaseException] = []

        def play(role: Role) -> None:
            try:
                role.run(self)
            except StoppedError:
                pass
            except BaseException as error:
                errors.append(error)
            self.health.forget(role.name)
            if errors or role.ends_process:
                self.stop.set()

        threads = [Thread(target=play, args=(role,), name=role.name, daemon=True) for role in roles]
        for role, thread in zip(roles, threads, strict=True):
            self.health.not_ready(role.name, "starting")
            thread.start()
        for thread in threads:
            # A signal that lands on another thread is handled only when this one wakes.
            while thread.is_alive():
                thread.join(0.2)
        if errors:
            raise errors[0]


def _outage(store: Store, error: Exception) -> str:
    return f"cannot use Redis at {store.connection.address}: {error}"


@contextmanager
def connected(settings: Settings, *, embedded: bool = False) -> Iterator[Runtime]:
    """The one place where the store is opened: the Redis that is set, else that of the data folder. It is not checked.

    With neither set it is the default folder's, if that is there; or with `embedded`, the embedded store.
    """
    with LocalRedis(settings if embedded else with_default_folder(settings)) as local:
        settings = local.settings
        if not settings.redis_url and not embedded:
            raise NativelikeError(
                "no Redis is set, and no data folder is here: give --redis-url or --data-dir, or run this where"
                " `nativelike run` or `nativelike setup` has been"
            )
        store = Store(
            settings.redis_url or None,
            password=settings.redis_password.get_secret_value() if settings.redis_password else None,
            prefix=settings.redis_prefix,
            retention_seconds=settings.retention_hours * 3600,
            queue_limit=settings.queue_limit,
        )
        with closing(store.connection):
            yield Runtime(settings, store)


@contextmanager
def open_store(settings: Settings) -> Iterator[Store]:
    """For a command that does one thing and exits: an outage becomes a one-line error."""
    with connected(settings) as runtime:
        try:
            await_redis(runtime, settings.redis_wait_seconds or 0)
            yield runtime.store
        except OUTAGES as error:
            raise NativelikeError(_outage(runtime.store, error)) from None


def await_redis(runtime: Runtime, patience: float) -> None:
    deadline = time.monotonic() + patience

    def beat() -> None:
        runtime.health.beat("start-up")
        if runtime.stop.is_set():
            raise StoppedError

    def check() -> None:
        try:
            runtime.store.connection.check(beat)
        except OUTAGES as error:
            if time.monotonic() >= deadline:
                raise NativelikeError(_outage(runtime.store, error)) from None
            raise

    runtime.retry("start-up", check)
    runtime.health.forget("start-up")


def run_process(settings: Settings, roles: Sequence[Role], *, embedded: bool = False, service: bool = True) -> None:
    """Be a worker process: logs, metrics, signals and `roles`. Only a `service` waits for Redis at start-up."""
    configure_logs(settings)
    patience = settings.redis_wait_seconds
    with connected(settings, embedded=embedded) as runtime, suppress(StoppedError):
        if current_thread() is main_thread():
            stop_on_signals(runtime.stop)
        for name in ("start-up", *(role.name for role in roles)):
            runtime.health.not_ready(name, "starting")
        if not service:
            await_redis(runtime, patience or 0)
        with serve_health(runtime.health, settings.metrics_host, settings.metrics_port):
            await_redis(runtime, math.inf if patience is None else patience)
            runtime.run(roles)


def stop_on_signals(stop: Event) -> None:
    def handle(number: int, _: object) -> None:
        # A second signal ends the process at once.
        signal.signal(number, signal.SIG_DFL)
        stop.set()

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, handle)
