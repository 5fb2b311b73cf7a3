"""The servers, Redis and the real worker processes."""

import os
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing
from contextvars import ContextVar
from pathlib import Path
from threading import Lock
from typing import Any

import psutil

from nativelike.stream.store import Store
from nativelike.stream.store.posts import Post, PostLog
from tests.support.bots import Receiver
from tests.support.loopback import Call, Fault
from tests.support.matrix_site import PostingMatrix
from tests.support.posting import SITES
from tests.support.services import free_port, http_get
from tests.support.stores import RedisServer
from tests.support.synapse import Synapse

BOTS = ("bot 1", "bot 2")
ANSWERER = "ingest matrix"
"""The process that sends Matrix's private answers."""
CHATS = ("matrix", "discord", "slack")
WRITE_FAULTS, READ_FAULTS = 0.25, 0.02
PATIENCE_SECONDS = 900
_CONNECTING = re.compile(r"token|gateway|socket|connections|auth\.test|commands|[/@]me/?$")
_CALLER: ContextVar[int] = ContextVar("the port from which the request in hand came")


class Rig:
    def __init__(
        self, stack: ExitStack, folder: Path, seed: int, subreddits: list[str], settings: dict[str, Any]
    ) -> None:
        self._folder, self._random = folder, random.Random(seed)
        self.faults: Counter[str] = Counter()
        self.ambush = ""
        """A platform, or ANSWERER. The next process whose message is stored there dies before it gets the answer."""
        self.ambushes: Counter[str] = Counter()
        self.kills: Counter[str] = Counter()
        self._striking = Lock()
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self._ports: dict[str, int] = {}
        self.sites = {name: stack.enter_context(self._flaky(kind)()) for name, kind in SITES.items()}
        synapse = stack.enter_context(closing(Synapse(folder)))
        self.sites["matrix"] = stack.enter_context(self._flaky(PostingMatrix)(synapse))
        self.receiver = stack.enter_context(self._flaky(Receiver)())
        redis = RedisServer(folder, "--appendonly", "yes")
        stack.callback(redis.kill)
        stack.callback(lambda: [self.kill(name) for name in self.processes])
        self.store = Store(redis.url)
        self._settings = {name: value for site in self.sites.values() for name, value in site.settings.items()}
        self._settings |= settings | {"redis_url": redis.url, "webhook_url": self.receiver.hook}
        self._settings |= {f"{name}_channels": self.sites[name].channel for name in ("discord", "slack")}
        self._settings["matrix_rooms"] = self.sites["matrix"].channel
        self._settings["reddit_subreddits"] = ",".join(subreddits)

    def start(self, *names: str) -> None:
        for name in names:
            self._ports[name] = free_port()
            settings = self._settings | {"metrics_port": self._ports[name]}
            variables = {k: v for k, v in os.environ.items() if not k.startswith("NATIVELIKE_")}
            variables |= {f"NATIVELIKE_{key.upper()}": str(value) for key, value in settings.items()}
            command = [sys.executable, "-m", "nativelike.workers.cli", *(["bot"] if name in BOTS else name.split())]
            with (self._folder / f"{name}.log").open("ab") as log:
                self.processes[name] = subprocess.Popen(
                    command, cwd=self._folder, env=variables | {"OMP_NUM_THREADS": "1"}, stdout=log, stderr=log
                )
        for name in names:
            self.wait(lambda name=name: self._is_ready(name))

    def wait(self, condition: Callable[[], object]) -> None:
        """It asks seldom, to leave the processor to the workers, and raises if one of them ends by itself."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            self.dead()
            if time.monotonic() > deadline:
                raise TimeoutError("the workers have stalled: --keep keeps their logs")
            time.sleep(0.25)

    def posts(self) -> list[Post]:
        return PostLog(self.store.connection).since(0)

    def kill(self, name: str) -> None:
        self.kills[name] += 1
        self.processes[name].kill()
        self.processes[name].wait()

    def disarm(self) -> None:
        with self._striking:
            self.ambush = ""

    def dead(self) -> list[str]:
        ended = {name: status for name, process in self.processes.items() if (status := process.poll()) is not None}
        if by_itself := [name for name, status in ended.items() if status != -9]:
            name = by_itself[0]
            last = (self._folder / f"{name}.log").read_text(errors="replace")[-3000:]
            raise RuntimeError(f"{name} ended by itself, with status {ended[name]}. Its log ends:\n{last}")
        return list(ended)

    def _is_ready(self, name: str) -> bool:
        return name in self.dead() or http_get(self._ports[name], "/readyz")[0] == 200

    def _fault(self, call: Call) -> Fault | None:
        writes = call.method != "GET" and "conversations." not in call.path
        if _CONNECTING.search(call.path):
            return None
        if self._random.random() >= (WRITE_FAULTS if writes else READ_FAULTS):
            return None
        status = self._random.choice((429, 429, 500, 502, 503, 504))
        hides = writes and status != 429 and self._random.random() < 0.6
        if call.path != "/hook":
            self.faults["429" if status == 429 else "5xx that hid a success" if hides else "5xx"] += 1
        return Fault(status, after=hides)

    def _strike(self, place: str, suspects: tuple[str, ...]) -> None:
        with self._striking:
            for name in suspects:
                if self.ambush == place and self.processes[name].poll() is None:
                    connections = psutil.Process(self.processes[name].pid).net_connections("tcp")
                    if any(connection.laddr.port == _CALLER.get() for connection in connections):
                        self.ambushes[place] += 1
                        self.kill(name)
                        self.ambush = ""

    def _flaky(self, kind: type) -> type:
        rig = self

        class Flaky(kind):  # type: ignore[valid-type, misc]
            def fault_for(self, call: Call) -> Fault | None:
                return rig._fault(call)

            def refusal(self, request: Any) -> Any:
                _CALLER.set(request.transport and request.transport.get_extra_info("peername")[1])
                return super().refusal(request)

            def record(self, *post: Any) -> None:
                super().record(*post)
                rig._strike(self.platform, BOTS)

            def answered(self, *answer: Any) -> None:
                super().answered(*answer)
                rig._strike(ANSWERER, (ANSWERER,))

        return Flaky
