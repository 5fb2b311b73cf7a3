import signal
import subprocess
import sys

import psutil
import pytest

from nativelike.model import Detector
from nativelike.model.compute.timing import Stopwatch
from nativelike.model.scanning import pool
from nativelike.model.scanning.preparing import Preparer
from nativelike.model.text.passages import Passage
from tests.support.services import wait_for
from tests.support.workers import demo_texts

TEXTS = [*demo_texts(), "", "A lone \ud83d surrogate, and a ballpark figure."]


def preparers(parent=None):
    family = psutil.Process(parent).children()
    return {child for child in family if child.status() != "zombie" and "spawn_main" in " ".join(child.cmdline())}


@pytest.fixture(scope="module")
def pooled():
    """A detector with two preparers, and a function that lists them."""
    others = preparers()
    detector = Detector.load(device="cpu", threads=1, preparers=2)
    detector.warm_up()
    return detector, lambda: preparers() - others


def summary(detector, **options):
    """Each result's flags and labels, and the stages that took place."""
    stages = {}
    results = detector.scan(TEXTS, on_stage=stages.__setitem__, **options)
    return [([f.to_dict() for f in r.flags], [(s.start, s.label) for s in r.sentences]) for r in results], stages


@pytest.mark.parametrize("method", ["default", "paper"])
def test_preparers_change_no_result(detector, pooled, method):
    detector.warm_up()
    (expected, plain_stages), (found, stages) = summary(detector, method=method), summary(pooled[0], method=method)
    assert found == expected
    assert stages.keys() - plain_stages.keys() == {"preparers"}


def test_preparers_load_no_torch(pooled):
    assert len(pooled[1]()) == 2
    assert not [area.path for child in pooled[1]() for area in child.memory_maps() if "libtorch" in area.path]


def test_later_work_is_prepared_while_the_caller_holds_the_first(detector, monkeypatch):
    own, futures = detector.parts.preparer, []
    processes = pool.Pool(own, 1)
    submit = processes._submit
    monkeypatch.setattr(processes, "_submit", lambda *args: futures.append(submit(*args)) or futures[-1])
    sentences = [Passage((words,), words, words) for words in zip(["word"] * 100, map(str, range(100)), strict=True)]
    prepared = processes.map(Preparer.prepare, own, sentences, Stopwatch())
    first = next(prepared)
    wait_for(lambda: futures and all(future.done() for future in futures))
    assert [one.pieces for one in (first, *prepared)] == [one.pieces for one in own.prepare(sentences, Stopwatch())]


def test_a_killed_preparer_loses_nothing_and_the_pool_comes_back(pooled, monkeypatch, caplog):
    (detector, children), (expected, _) = pooled, summary(pooled[0])
    old = children()
    monkeypatch.setattr(pool, "RESTART_SECONDS", 0)
    next(iter(old)).kill()
    wait_for(lambda: not children())
    assert summary(detector)[0] == expected
    assert "a preparer died" in caplog.text
    assert summary(detector)[0] == expected
    assert len(children() - old) == 2


def test_preparers_outlive_an_interrupt_but_not_their_parent():
    code = """
from nativelike.model import Detector
detector = Detector.load(device="cpu", preparers=1)
detector.warm_up()
print(flush=True)
input()
detector.scan([f"This is number {n}." for n in range(99)])
print(flush=True)
input()
"""
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        try:
            parent.stdout.readline()
            [child] = preparers(parent.pid)
            child.send_signal(signal.SIGINT)
            parent.stdin.write(b"\n")
            parent.stdin.flush()
            assert parent.stdout.readline() == b"\n"
            assert preparers(parent.pid) == {child}
        finally:
            parent.kill()
    wait_for(lambda: not child.is_running() or child.status() == "zombie")
