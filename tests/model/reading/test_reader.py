import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from llvmlite import binding

from nativelike.model.compute import amx, int8, int16, simd
from nativelike.model.compute.device import Device
from nativelike.model.reading import MOST_PIECES, OUTPUTS, cpu
from nativelike.model.reading import engine as engines
from nativelike.model.reading.eager import EagerReader, load_network
from nativelike.model.reading.light import LightReader
from nativelike.model.reading.network import Encoder, Network
from nativelike.model.reading.shape import Shape
from nativelike.model.reading.stored import Stored, rounded

WORDS = 50
needs_int16 = pytest.mark.skipif(not simd.FAST_INT16, reason="the engine uses int16 only with AVX2")
needs_int8 = pytest.mark.skipif(not simd.FAST_INT8, reason="int8 needs VNNI")
needs_amx = pytest.mark.skipif(not amx.is_usable(), reason="no AMX")
needs_avx_vnni = pytest.mark.skipif(not binding.get_host_cpu_features().get("avxvnni"), reason="no AVX-VNNI")


def random_reader(width=32, inner=64, heads=2, layers=2):
    """Every layer has an exit."""
    torch.manual_seed(0)
    shape = Shape(WORDS, MOST_PIECES, width, inner, heads, layers, 1e-5, tuple(range(1, layers + 1)), meaning=7)
    network = Network(shape, Encoder(shape)).requires_grad_(False)
    network.encoder.words.normal_()
    network.encoder.positions.normal_()
    for parameter in network.parameters():
        parameter += torch.randn_like(parameter) / (2 * width) ** 0.5
    return Stored(shape, rounded({name: tensor.numpy() for name, tensor in network.state_dict().items()}))


def eager(stored):
    return EagerReader(load_network(stored, torch.device("cpu")))


def engine_of(stored):
    return engines.ReaderEngine(stored, Device("cpu"))


def random_passages(lengths):
    random = np.random.default_rng(0)
    return [random.integers(WORDS, size=length).tolist() for length in lengths]


@pytest.mark.parametrize("shape", [(384, 1536, 12, 1), (32, 64, 2, 3), (21, 35, 3, 2)])
@pytest.mark.parametrize(("kind", "tolerance"), [(LightReader, 1e-4), (cpu.CpuReader, 0.06)])
def test_any_size_of_reader_agrees_with_torch(shape, kind, tolerance):
    stored, batch = random_reader(*shape), random_passages([3, 17, 16, MOST_PIECES, 5, 33])
    found, expected = (np.concatenate(reader.read(batch)) for reader in (kind(stored), eager(stored)))
    assert found == pytest.approx(expected, abs=tolerance, rel=tolerance)


@pytest.mark.parametrize("kind", [LightReader, cpu.CpuReader, eager])
def test_a_passage_that_leaves_early_does_not_change_the_others(kind):
    reader, batch = kind(random_reader(layers=3)), random_passages([4, 9, 6, 12])
    whole, gated = reader.read(batch), reader.read(batch, lambda exit_, row, _: row > exit_)
    assert [own.shape for own in gated[:2]] == [(4, OUTPUTS), (9, OUTPUTS)]
    assert np.concatenate(gated[2:]) == pytest.approx(np.concatenate(whole[2:]), abs=1e-4)
    assert [own.shape[1] for own in reader.read(batch, lambda *_: False)] == [OUTPUTS] * 4


@pytest.mark.parametrize("shape", [(32, 64, 2, 2), (512, 512, 8, 1)])
def test_a_passage_gets_the_same_outputs_in_any_batch_and_on_any_number_of_threads(monkeypatch, shape):
    tuned, batch = cpu.CpuReader(random_reader(*shape)), random_passages(range(3, 50))
    alone = np.concatenate([tuned.read([passage])[0] for passage in batch])
    for threads in (1, 3):
        monkeypatch.setattr(torch, "get_num_threads", lambda threads=threads: threads)
        assert np.array_equal(np.concatenate(tuned.read(batch)), alone)


@pytest.mark.parametrize("inputs", [1, 384, 1546])
def test_the_largest_possible_sums_do_not_overflow(inputs):
    # A row that is parallel to a row of weights makes the greatest product that their lengths allow.
    x = np.vstack([np.ones(inputs), -np.ones(inputs), 1e6 * np.eye(inputs)[0], np.zeros(inputs)]).astype(np.float32)
    found = int16.Linear(x, np.zeros(len(x), np.float32))(x)
    assert found == pytest.approx(x @ x.T, rel=2e-3)


def int8_product(x, weight, wide, floor=None):
    ones = np.ones(len(weight), np.float32)
    return int8.Linear(weight, ones, ones, wide, floor)(x.astype(np.float32)) - 1


@needs_int8
@pytest.mark.parametrize("floor", [None, -0.2])
@pytest.mark.parametrize("seed", range(4))
def test_a_few_huge_inputs_cost_the_others_no_precision(seed, floor):
    random = np.random.default_rng(seed)
    x, weight = random.normal(size=(7 + seed, 256)), random.integers(-127, 128, (128, 256), np.int8)
    x[np.arange(len(x))[:, None], random.integers(256, size=(len(x), 5))] *= 100
    x = x.clip(floor)
    errors = [(int8_product(x, weight, wide, floor) - x @ weight.T).std() / (16 * weight.std()) for wide in (8, 0)]
    assert errors[0] < (0.005 if floor else 0.01) < 0.03 < errors[1]


@needs_int8
@pytest.mark.parametrize("floor", [None, -1])
def test_the_largest_possible_sums_of_bytes_do_not_overflow(floor):
    weight = np.repeat(np.array([[127], [-127]] * 32, np.int8), 4096, 1)
    spikes = np.where(np.arange(4096) % 1024 < int8.MOST_WIDE, 250, 1)
    x = np.vstack([np.ones(4096), -np.ones(4096), spikes, 1e6 * np.eye(1, 4096), np.zeros(4096)])
    assert int8_product(x, weight, 1024, floor) == pytest.approx(x @ weight.T, rel=0.01)


@needs_amx
@pytest.mark.parametrize(("rows", "inputs"), [(0, 64), (1, 64), (16, 768), (37, 3072)])
def test_tiles_keep_fifteen_bits_of_each_input(rows, inputs):
    random = np.random.default_rng(rows)
    x, weight = random.normal(size=(rows, inputs)), random.integers(-127, 128, (96, inputs), np.int8)
    x = (x * 10.0 ** random.integers(-6, 6, (rows, 1))).astype(np.float32)
    scale = random.uniform(0.5, 2, 96)
    found = amx.Linear(weight, scale, np.zeros(96))(x) / scale
    assert found.shape == (rows, 96)
    assert (np.abs(found - x @ weight.T).max(1) < 2e-4 * np.abs(x).max(1) * np.linalg.norm(weight[0] * 1.0)).all()


@needs_amx
def test_the_largest_possible_sums_of_tiles_do_not_overflow():
    weight, ones = np.repeat(np.array([[127], [-127]] * 16, np.int8), 4096, 1), np.ones(32)
    x = np.vstack([np.ones(4096), -np.ones(4096), 1e6 * np.eye(1, 4096), np.zeros(4096)]).astype(np.float32)
    assert amx.Linear(weight, ones, ones)(x) == pytest.approx(x @ weight.T + 1, rel=1e-4)


@needs_amx
def test_a_process_that_is_refused_the_tiles_reads_alike_with_vnni(monkeypatch):
    stored, batch = random_reader(512, 512, 8, 1), random_passages([3, 40])
    tiled = cpu.CpuReader(stored)
    expected = np.concatenate(tiled.read(batch))
    monkeypatch.setattr(amx, "is_usable", lambda: False)
    plain = cpu.CpuReader(stored)
    assert (tiled.name, plain.name) == ("Numba, int8 tiles", "Numba, 64 int8 lanes")
    assert np.concatenate(plain.read(batch)) == pytest.approx(expected, abs=0.06)


def test_gelu_is_the_exact_one_to_within_rounding():
    x, stored = np.linspace(-40, 40, 16_000, dtype=np.float32).reshape(-1, 16), random_reader()
    exact = torch.nn.functional.gelu(torch.from_numpy(x).double()).numpy()
    for kind in (LightReader, cpu.CpuReader):
        assert kind(stored).gelu(x.copy()) == pytest.approx(exact, abs=1e-5)


@needs_int16
def test_enough_work_switches_to_the_kernels(monkeypatch):
    monkeypatch.setattr(engines, "WORTH_SWITCHING", 200 * 2 * 32**2)
    engine, paths = engine_of(random_reader()), []
    for _ in range(2):
        engine.read(random_passages([10] * 10))
        paths.append(engine.path.split()[0])
    assert (paths, engine.fell_back) == (["NumPy", "Numba,"], False)


@needs_int16
@pytest.mark.parametrize("method", ["gelu", "norm", "attend"])
def test_a_faulty_kernel_is_dropped_with_a_warning(monkeypatch, caplog, method):
    right, reader, batch = getattr(cpu.CpuReader, method), random_reader(), random_passages([9])
    monkeypatch.setattr(cpu.CpuReader, method, lambda *args: right(*args) * 3)
    engine = engine_of(reader)
    engine.warm_up()
    assert (engine.fell_back, engine.path) == (True, "eager PyTorch")
    assert ["differ" in record.cause for record in caplog.records] == [True]
    assert np.array_equal(engine.read(batch), eager(reader).read(batch))


@needs_int16
@pytest.mark.parametrize(
    ("processor", "features", "path"),
    [
        ("haswell", "+avx,+avx2,+fma", "Numba, 16 int16 lanes"),
        ("generic", "", "eager PyTorch"),
        pytest.param("alderlake", "+avx,+avx2,+fma,+avxvnni", "Numba, 32 int8 lanes", marks=needs_avx_vnni),
    ],
)
def test_older_processors_get_narrower_vectors_or_float32(tmp_path, processor, features, path):
    code = """
from tests.model.reading.test_reader import *
engine = engine_of(random_reader(512, 512, 8, 1))
engine.warm_up()
print(engine.path, engine.fell_back)
"""
    variables = {"NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": features, "NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=Path(__file__).parents[3], env=os.environ | variables, capture_output=True
    )
    assert done.stdout.decode() == f"{path} False\n", done.stderr
