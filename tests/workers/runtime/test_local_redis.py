import os
import shutil
import time

import pytest

from nativelike.model import NativelikeError
from nativelike.stream.records import Comment
from nativelike.workers.runtime import connected, local_redis, open_store
from nativelike.workers.settings import Settings
from tests.support.services import require, wait_for
from tests.support.stores import settle


def on_disk(folder):
    try:
        return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    except FileNotFoundError:
        return on_disk(folder)


def write(store):
    settle(store, Comment("kept", "Llamas, gobsmacked"), Comment("a", "Zebras, gobsmacked"), Comment("b", "Zebras."))
    settle(store, Comment("a", deleted=True))
    store.connection.redis.set("nativelike:scan:x", "Zebras", px=1)
    # Long enough to expire, without the look that would make Redis drop it.
    time.sleep(0.005)


@pytest.fixture
def settings(tmp_path):
    require("redis-server")
    return Settings(data_dir=tmp_path / "data")


def test_text_that_is_gone_leaves_the_disk_at_a_clean_stop(settings):
    with open_store(settings) as store:
        write(store)
    assert (b"Zebras" in on_disk(settings.data_dir), b"Llamas" in on_disk(settings.data_dir)) == (False, True)


def test_it_leaves_at_the_start_after_a_crash_and_then_on_a_schedule(settings, monkeypatch):
    with open_store(settings) as store:
        monkeypatch.setattr(local_redis.LocalRedis, "_rewrite", lambda self: True)
        write(store)
    monkeypatch.undo()
    assert b"Zebras" in on_disk(settings.data_dir)
    monkeypatch.setattr(local_redis, "REWRITE_SECONDS", 0)
    with open_store(settings) as store:
        wait_for(lambda: b"Zebras" not in on_disk(settings.data_dir))
        settle(store, Comment("kept", deleted=True))
        wait_for(lambda: b"Llamas" not in on_disk(settings.data_dir))


def test_a_full_disk_is_waited_out(settings, tmp_path, monkeypatch):
    """While `full` exists, no file of Redis's can grow."""
    (wrapper := tmp_path / "redis-server").write_text(
        f'#!/bin/sh\ntrap "" XFSZ\n[ -e {tmp_path}/full ] && ulimit -f 0\nexec {shutil.which("redis-server")} "$@"\n'
    )
    wrapper.chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    with connected(settings) as runtime:
        (tmp_path / "full").touch()
        runtime.store.connection.redis.shutdown(nosave=True)
        shutil.rmtree(settings.data_dir / "appendonlydir")
        failures = []

        def fail_a_while():
            failures.append(1)
            if len(failures) == 6:
                (tmp_path / "full").unlink()

        runtime.retry("test", lambda: runtime.store.queue.submit([Comment("a", "Hello.")]), fail_a_while)
        assert (len(failures) >= 6, runtime.store.queue.backlog()) == (True, 1)


def test_only_run_makes_the_default_folder_and_then_every_command_finds_it(tmp_path, monkeypatch):
    require("redis-server")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(NativelikeError, match="--data-dir"), open_store(Settings()):
        pass
    with open_store(local_redis.with_default_folder(Settings(), create=True)) as store:
        store.communities.mute("a", "faff", by="test")
    with open_store(Settings()) as store:
        assert store.communities.mutes("a") == {"faff"}
    with connected(Settings(), embedded=True) as throwaway:
        assert throwaway.store.connection.embedded
