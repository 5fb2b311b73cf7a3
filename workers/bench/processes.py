"""The other processes of a run: Redis, scoring workers and `scan`."""

import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import SecretStr

from nativelike.model import NativelikeError
from nativelike.stream.settings import variable
from nativelike.workers.settings import Settings

LINE = "They fobbed us off with a ballpark figure.\n"


def _environment(settings: Settings) -> dict[str, str]:
    """Just these settings, whatever the variables of this process say."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith("NATIVELIKE_")}
    for name in settings.model_fields_set:
        if (value := getattr(settings, name)) is not None:
            variables[variable(name)] = value.get_secret_value() if isinstance(value, SecretStr) else str(value)
    return variables


@contextmanager
def own_redis(folder: Path, *options: str) -> Iterator[str | None]:
    """The URL of a Redis that keeps to `folder`, and by default stores nothing; None if there is no redis-server."""
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    if program is None:
        yield None
        return
    socket = folder / "redis.sock"
    command = [program, "--port", "0", "--unixsocket", str(socket), "--save", "", "--dir", str(folder), *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            while not socket.exists():
                if process.poll() is not None:
                    raise NativelikeError(f"{program} did not start; give a running Redis with --redis-url")
                time.sleep(0.01)
            yield f"unix://{socket}"
        finally:
            process.kill()


@contextmanager
def scoring_worker(settings: Settings, folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    """Entered once its model is warm. `folder` holds no settings file."""
    command = [sys.executable, "-m", "nativelike.workers.bench.scorer"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=folder, env=_environment(settings)) as process:
        try:
            if not (process.stdout and process.stdout.readline()):
                raise NativelikeError("the scoring worker did not start")
            yield process
        finally:
            process.kill()


def peak_megabytes(process: subprocess.Popen[bytes]) -> float | None:
    """Resident memory, with that of its children. `getrusage` would not do: a child starts with its parent's peak."""
    threads = Path(f"/proc/{process.pid}/task")
    family = [process.pid, *(pid for file in threads.glob("*/children") for pid in file.read_text().split())]
    files = (Path(f"/proc/{pid}/status") for pid in family)
    sizes = [size for file in files if file.exists() for size in re.findall(r"VmHWM:\s*(\d+) kB", file.read_text())]
    return sum(map(int, sizes)) * 1024 / 1e6 or None


def scan_seconds(settings: Settings, folder: Path, repeats: int) -> float:
    """From starting `nativelike scan` on one line to its exit."""
    command = [sys.executable, "-m", "nativelike.workers.cli", "scan"]
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        done = subprocess.run(
            command, input=LINE.encode(), stdout=subprocess.PIPE, cwd=folder, env=_environment(settings)
        )
        times.append(time.perf_counter() - started)
        if done.returncode:
            raise NativelikeError("`nativelike scan` failed")
    return statistics.median(times)
