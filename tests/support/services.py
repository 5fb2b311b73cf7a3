"""Helpers for tests that start real programs."""

import os
import shutil
import socket
import time
import urllib.error
import urllib.request

import pytest


def require(program):
    """The program's path. Without it the test is skipped, or in CI fails."""
    if path := shutil.which(program):
        return path
    return (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{program} is not installed")


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_for(condition, timeout=90):
    """The first true value that `condition` returns."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out waiting for a condition"
        time.sleep(0.02)
    return value


def http_get(port, path):
    """The status and the body; the status is None if nothing is listening."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(f"http://127.0.0.1:{port}{path}", timeout=30) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()
    except OSError:
        return None, ""
