"""The light, eager and tuned paths, through the whole detector."""

import subprocess
import sys

import pytest

from nativelike.model import Detector
from tests.support.workers import demo_texts


def places(results):
    return [[(flag.start, flag.end, flag.form, flag.meaning) for flag in result.flags] for result in results]


def scores(results):
    return [score for result in results for flag in result.flags for score in (flag.score, flag.cd_score)]


def test_a_short_scan_imports_neither_torch_nor_a_compiler():
    code = """
import sys
from nativelike.workers.cli import main
try:
    main()
finally:
    print({"torch", "numba", "redis"} & sys.modules.keys())
"""
    command = [sys.executable, "-c", code, "scan", "--plain", "--set", "threads=1", "--set", "preparers=2"]
    done = subprocess.run(command, input="They fobbed us off.\n", capture_output=True, text=True, check=True)
    assert done.stdout.endswith("1 of 1 comments flagged.\nset()\n")


@pytest.mark.parametrize(("method", "count"), [("default", 120), ("paper", 100), ("cd", 20)])
def test_every_path_gives_the_same_flags(method, count):
    detector, texts = Detector.load(device="cpu", threads=1), demo_texts()[:count]
    light = detector.scan(texts, method=method)
    assert {engine.path for engine in detector.engines} == {"NumPy"}
    detector.warm_up()
    assert not detector.fell_back
    tuned = detector.scan(texts, method=method)
    for engine in detector.engines:
        engine.eager = True
    eager = detector.scan(texts, method=method)
    assert any(places(eager))
    for results in (light, tuned):
        assert places(results) == places(eager)
        assert scores(results) == pytest.approx(scores(eager), abs=0.011)


def test_enough_work_for_one_network_switches_them_all():
    detector = Detector.load(device="cpu", threads=1)
    for _ in range(3):
        detector.scan(demo_texts(), method="cd")
    assert detector.parts.search.engine.path.startswith("Numba")
    detector.scan(["They fobbed us off."])
    assert "NumPy" not in {engine.path for engine in detector.engines}


def test_a_long_scan_is_tuned_from_its_start():
    detector = Detector.load(device="cpu", threads=1)
    detector.scan([" " * 50_000, " " * 49_990, "We left at six."], method="paper")
    assert detector.parts.classifier.path.startswith("Numba")


@pytest.mark.parametrize("method", ["default", "paper", "cd"])
def test_leaving_out_sentences_or_pausing_changes_no_flag(detector, method):
    texts, between = demo_texts()[:30], []
    detector.warm_up()
    whole = detector.scan(texts, method=method)
    bare = detector.scan(
        texts, method=method, sentences=False, pause_after=60, pause=lambda: between.extend(detector.scan(["Gutted."]))
    )
    assert (places(bare), scores(bare)) == (places(whole), scores(whole))
    assert not any(result.sentences for result in bare)
    assert len(between) >= 3
