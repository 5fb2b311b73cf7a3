"""The script that runs Redis in Compose and the chart."""

import os
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import redis

from tests.support.services import free_port, require, wait_for

SCRIPT = Path(__file__).parents[2] / "helm" / "files" / "redis.sh"


@contextmanager
def container(folder):
    """Its first process and a client, once the rewrite at the start is over. It ends as in a crash."""
    require("redis-server")
    port = free_port()
    env = os.environ | {"PORT": str(port), "MAXMEMORY": "64mb"}
    command = ["sh", SCRIPT, "serve", "--bind", "127.0.0.1"]
    process = subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.DEVNULL, start_new_session=True)
    client = redis.Redis(port=port)

    def rewritten():
        with suppress(redis.ConnectionError):
            return (info := client.info("persistence"))["aof_rewrites"] and not info["aof_rewrite_in_progress"]

    try:
        wait_for(rewritten)
        yield process, client
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_deleted_text_leaves_the_disk_at_the_next_start_and_at_a_clean_stop(tmp_path):
    with container(tmp_path) as (_, client):
        client.mset({"a": "Zebras", "b": "Llamas", "c": "Camels"})
        client.delete("a")
    assert b"Zebras" in on_disk(tmp_path)
    with container(tmp_path) as (process, client):
        assert b"Zebras" not in on_disk(tmp_path)
        client.delete("b")
        process.terminate()
        assert process.wait(60) == 0
    assert (b"Llamas" in on_disk(tmp_path), b"Camels" in on_disk(tmp_path)) == (False, True)
