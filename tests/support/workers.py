"""Running workers, in threads and as real processes."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from nativelike.workers.runtime import Runtime
from nativelike.workers.settings import Settings


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch):
    for name in os.environ:
        if name.removeprefix("NATIVELIKE_").lower() in (*Settings.model_fields, "config") and "NATIVELIKE_" in name:
            monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def detector():
    from nativelike.model import Detector

    return Detector.load(device="cpu", threads=1)


def demo_texts():
    lines = (Path(__file__).parents[2] / "workers" / "data" / "demo.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line)["text"] for line in lines]


@pytest.fixture
def start_roles():
    """start_roles(store, *roles, **settings) runs roles in threads until the test ends, and returns their Runtime."""
    started = []
    with ThreadPoolExecutor(8) as pool:

        def start(store, *roles, **settings):
            runtime = Runtime(Settings(**settings), store)
            started.append((runtime, pool.submit(runtime.run, roles)))
            return runtime

        yield start
        for runtime, _ in started:
            runtime.stop.set()
    for _, outcome in started:
        outcome.result()


class Cli:
    """The real command, in the test's folder. Keyword arguments become NATIVELIKE_* variables."""

    def __init__(self, folder):
        self._folder, self.started = folder, []

    def run(self, *args, stdin="", **settings):
        return subprocess.run(**self._how(args, settings), input=stdin, capture_output=True, timeout=300)

    def start(self, *args, **settings):
        """In the background. Its output goes to the file `process.log`."""
        log = self._folder / f"process-{len(self.started)}.log"
        with log.open("w") as file:
            process = subprocess.Popen(**self._how(args, settings), stdin=subprocess.PIPE, stdout=file, stderr=file)
        process.log = log
        self.started.append(process)
        return process

    def _how(self, args, settings):
        variables = {
            f"NATIVELIKE_{name.upper()}": str(value) for name, value in ({"metrics_port": 0} | settings).items()
        }
        return {
            "args": [sys.executable, "-m", "nativelike.workers.cli", *map(str, args)],
            "env": os.environ | {"OMP_NUM_THREADS": "1"} | variables,
            "cwd": self._folder,
            "encoding": "utf-8",
        }


@pytest.fixture
def cli(tmp_path):
    runner = Cli(tmp_path)
    yield runner
    for process in runner.started:
        process.kill()
        process.communicate()
