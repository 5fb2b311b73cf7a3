import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from nativelike.model.cd import simd
from nativelike.model.ranking import cpu
from nativelike.model.ranking.context import ContextReader, HalfReader
from nativelike.model.ranking.excerpts import MOST_PIECES, TRAITS, Excerpt, Question, Sense
from nativelike.model.ranking.light import LightReader
from nativelike.model.ranking.reader import ReaderEngine
from tests.support.kernels import weights_of

WORDS = 50
needs_int16 = pytest.mark.skipif(not simd.FAST_INT16, reason="the engine uses int16 only with AVX2")


def random_reader(width=32, inner=64, heads=2, layers=2, seed=0):
    torch.manual_seed(seed)
    reader = ContextReader((WORDS, MOST_PIECES, width, inner, heads, layers)).eval().requires_grad_(False)
    reader.encoder.words.normal_()
    reader.encoder.positions.normal_()
    for parameter in reader.parameters():
        parameter += 0.1 * torch.randn_like(parameter)
    return reader


def random_excerpts(lengths, seed=0):
    random = np.random.default_rng(seed)

    def numbers(below, size):
        return tuple(random.integers(1, below, size).tolist())

    def question(length):
        traits = random.integers(2, size=(random.integers(4), TRAITS)).astype(float).tolist()
        senses = tuple(Sense(numbers(WORDS, random.integers(1, 6)), tuple(own)) for own in traits)
        return Question(tuple(sorted(set(numbers(length - 1, 3)))), senses)

    return [Excerpt(numbers(WORDS, n), tuple(question(n) for _ in range(random.integers(1, 4)))) for n in lengths]


def table(answers):
    return np.array([(*answer.grades, answer.literal, answer.fit, answer.sense) for answer in answers])


@pytest.mark.parametrize("shape", [(384, 1536, 12, 1), (32, 64, 2, 3), (21, 35, 3, 2)])
@pytest.mark.parametrize(("kind", "tolerance"), [(LightReader, 1e-4), (cpu.CpuReader, 0.02)])
def test_any_size_of_reader_agrees_with_torch(shape, kind, tolerance):
    reader, batch = random_reader(*shape), random_excerpts([3, 17, 16, MOST_PIECES, 5, 33])
    found = kind(weights_of(reader).arrays).answers(batch)
    assert table(found) == pytest.approx(table(reader.answers(batch)), abs=tolerance, rel=tolerance)


def test_half_precision_agrees_with_float32():
    reader, batch = random_reader(), random_excerpts([3, 17, 9])
    half, full = table(HalfReader(reader).answers(batch)), table(reader.answers(batch))
    assert half == pytest.approx(full, abs=0.02)
    assert not np.array_equal(half, full)


def test_an_excerpt_gets_the_same_answers_in_any_batch_and_on_any_number_of_threads(monkeypatch):
    tuned, batch = cpu.CpuReader(weights_of(random_reader()).arrays), random_excerpts(range(3, 50))
    alone = [answer for excerpt in batch for answer in tuned.answers([excerpt])]
    for threads in (1, 3):
        monkeypatch.setattr(torch, "get_num_threads", lambda threads=threads: threads)
        assert tuned.answers(batch) == alone


@pytest.mark.parametrize("inputs", [1, 384, 1546])
def test_the_largest_possible_sums_do_not_overflow(inputs):
    # A row that is parallel to a row of weights makes the greatest product that their lengths allow.
    x = np.vstack([np.ones(inputs), -np.ones(inputs), 1e6 * np.eye(inputs)[0], np.zeros(inputs)]).astype(np.float32)
    found = cpu.CpuReader(weights_of(random_reader()).arrays).linear(x, np.zeros(len(x), np.float32))(x)
    assert found == pytest.approx(x @ x.T, rel=2e-3)


def test_gelu_is_the_exact_one_to_within_rounding():
    x, arrays = np.linspace(-40, 40, 16_000, dtype=np.float32).reshape(-1, 16), weights_of(random_reader()).arrays
    exact = torch.nn.functional.gelu(torch.from_numpy(x).double()).numpy()
    for kind in (LightReader, cpu.CpuReader):
        assert kind(arrays).gelu(x.copy()) == pytest.approx(exact, abs=1e-5)


@needs_int16
def test_enough_work_switches_to_the_kernels():
    engine, paths = ReaderEngine(weights_of(random_reader())), []
    for _ in range(2):
        engine.answers(random_excerpts([120] * 100))
        paths.append(engine.path.split()[0])
    assert (paths, engine.fell_back) == (["NumPy", "Numba,"], False)


@needs_int16
@pytest.mark.parametrize("method", ["gelu", "norm", "attend"])
def test_a_faulty_kernel_is_dropped_with_a_warning(monkeypatch, caplog, method):
    right, reader, batch = getattr(cpu.CpuReader, method), random_reader(), random_excerpts([9])
    monkeypatch.setattr(cpu.CpuReader, method, lambda *args: right(*args) * 1.5)
    engine = ReaderEngine(weights_of(reader))
    engine.warm_up()
    assert (engine.fell_back, engine.path) == (True, "eager PyTorch")
    assert ["differ" in record.cause for record in caplog.records] == [True]
    assert engine.answers(batch) == reader.answers(batch)


@needs_int16
@pytest.mark.parametrize(
    ("processor", "features", "path"),
    [("haswell", "+avx,+avx2,+fma", "Numba, 16 int16 lanes"), ("generic", "", "eager PyTorch")],
)
def test_older_processors_get_narrower_vectors_or_float32(tmp_path, processor, features, path):
    code = """
from tests.model.ranking.test_reader import *
engine = ReaderEngine(weights_of(random_reader()))
engine.warm_up()
print(engine.path, engine.fell_back)
"""
    variables = {"NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": features, "NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=Path(__file__).parents[3], env=os.environ | variables, capture_output=True
    )
    assert done.stdout.decode() == f"{path} False\n", done.stderr
