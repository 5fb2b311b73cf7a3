import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from nativelike.model.cd import cpu, engine
from nativelike.model.cd.engine import Engine
from tests.support.kernels import every_span, random_network, random_sentences, reference_scores

SENTENCES = random_sentences([6, 1, 9])
SPANS = every_span(SENTENCES)
ROOT = Path(__file__).parents[3]
WARM_UP = """
from nativelike.model.cd import cpu_kernels, engine
from tests.support.kernels import random_network
tuned = engine.Engine(random_network())
tuned.warm_up()
print(tuned.path, tuned.fell_back, len(cpu_kernels.span_pass.stats.cache_hits), cpu_kernels.__file__)
"""


def python(code, **variables):
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, env=os.environ | variables, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_little_work_does_not_import_numba():
    code = """
import sys
from nativelike.model.cd.engine import Engine
from tests.support.kernels import *
fresh, sentences = Engine(random_network()), random_sentences([30, 25])
fresh.outputs(sentences), fresh.states(sentences), fresh.scores(sentences, every_span(sentences))
print(fresh.path, "numba" in sys.modules)
"""
    assert python(code) == "eager PyTorch False\n"


def test_enough_work_switches_to_the_kernels():
    fresh = Engine(random_network())
    sentences = random_sentences([20] * 25)
    paths = []
    for _ in range(3):
        fresh.scores(sentences, every_span(sentences))
        paths.append(fresh.path.split()[0])
    assert paths == ["eager", "eager", "Numba,"]


def test_eager_can_be_forced_before_and_after_the_switch(monkeypatch):
    monkeypatch.setattr(engine, "WORTH_SWITCHING", 0)
    forced = Engine(random_network(), eager=True)
    forced.warm_up()
    eager = forced.scores(SENTENCES, SPANS)
    assert forced.path == "eager PyTorch"
    forced.eager = False
    assert not np.array_equal(forced.scores(SENTENCES, SPANS), eager)
    forced.eager = True
    assert np.array_equal(forced.scores(SENTENCES, SPANS), eager)
    assert not forced.fell_back


@pytest.mark.parametrize("method", ["states", "sums", "span_sums"])
@pytest.mark.parametrize(("factor", "cause"), [(1.1, "differ"), (float("nan"), "by nan"), (None, "TypeError")])
def test_a_faulty_kernel_is_dropped_with_one_warning(monkeypatch, caplog, method, factor, cause):
    right = getattr(cpu.CpuKernels, method)

    def faulty(*args):
        result = right(*args)
        return (result[0] * factor, result[1]) if isinstance(result, tuple) else result * factor

    monkeypatch.setattr(cpu.CpuKernels, method, faulty)
    broken = Engine(random_network())
    broken.warm_up()
    broken.warm_up()
    assert (broken.fell_back, broken.path) == (True, "eager PyTorch")
    assert [(record.levelname, cause in record.cause) for record in caplog.records] == [("WARNING", True)]
    expected = reference_scores(broken.network, SENTENCES, SPANS[:5])
    assert broken.scores(SENTENCES, SPANS[:5]) == pytest.approx(expected, abs=1e-5)


@pytest.fixture(params=["eager", "tuned"])
def either(request):
    ready = Engine(random_network(), eager=request.param == "eager")
    ready.warm_up()
    return ready


def test_nothing_in_gives_nothing_out(either):
    assert either.states([]).shape == (0, 48)
    assert either.outputs([]).shape == (0, 3)
    assert either.scores(SENTENCES, SPANS[:0]).shape == (0,)


@pytest.mark.parametrize("span", [(0, 2, 7), (0, -1, 2), (0, 3, 2), (3, 0, 1), (-1, 0, 1)])
def test_a_span_outside_its_sentence_is_refused(either, span):
    with pytest.raises(IndexError):
        either.scores(SENTENCES, np.array([span]))


def test_an_unknown_id_or_an_empty_sentence_is_refused(either):
    with pytest.raises(IndexError):
        either.outputs([[1, 60]])
    with pytest.raises(ValueError, match="empty"):
        either.outputs([[1], []])


def test_a_second_process_loads_the_kernels_from_the_cache():
    Engine(random_network()).warm_up()
    assert " False 1 " in python(WARM_UP)


def test_the_kernels_work_with_nowhere_to_cache_them_and_on_narrow_vectors(tmp_path):
    # Files stand where the cache folders would go, as permissions do not stop root.
    folder, blocked = tmp_path / "cd", tmp_path / "blocked"
    shutil.copytree(Path(cpu.__file__).parent, folder, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "__pycache__").touch()
    blocked.touch()
    moved = f"import nativelike.model.cd as cd; cd.__path__[:] = [{str(folder)!r}]"
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(blocked))
    exact = """
from tests.support.kernels import reference_scores, scattered_spans
batches = map(scattered_spans, range(4))
print(all(abs(tuned.scores(*batch) - reference_scores(tuned.network, *batch)).max() < 1e-5 for batch in batches))
"""
    printed = python(moved + WARM_UP + exact, NUMBA_CPU_NAME="generic", **homes)
    assert printed == f"Numba, 4 float32 lanes False 0 {folder / 'cpu_kernels.py'}\nTrue\n"
