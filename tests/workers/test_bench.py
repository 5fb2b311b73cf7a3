import json
import time
from itertools import islice

import numpy as np
import pytest
import redis
import torch

from nativelike.model.reading import OUTPUTS
from nativelike.stream.records import Comment
from nativelike.stream.store import Store
from nativelike.workers.bench import limits, processes
from nativelike.workers.bench.corpus import batches, distinct_samples
from nativelike.workers.bench.onnx_reader import onnx_reader
from nativelike.workers.bench.timing import in_turn
from nativelike.workers.bench.worker import Load
from nativelike.workers.settings import Settings
from tests.model.reading.test_reader import eager, random_passages, random_reader
from tests.support.services import free_port, require


def samples_of(*texts):
    return distinct_samples([Comment(str(number), text) for number, text in enumerate(texts)], 100)


def test_no_batch_holds_a_sentence_twice():
    samples = samples_of(
        "It is late. Go home.", "Go home.", "We agree. We agree.", "Fine by me.", "Fine by me.", "Why?"
    )
    assert len(samples) == 3
    for batch in islice(batches(samples, 2), 5):
        sentences = [words for sample in batch for words in sample.sentences]
        assert len(sentences) == len(set(sentences))


def test_jobs_take_turns_and_report_the_median_and_range(monkeypatch):
    monkeypatch.setattr(time, "perf_counter", iter(range(0, 100, 2)).__next__)
    done = iter([2, 20, 8, 40, 4, 60])
    rates = in_turn({"a": done.__next__, "b": done.__next__}, 3)
    assert [(rate.lowest, rate.median, rate.highest) for rate in rates.values()] == [(1, 2, 4), (10, 20, 30)]
    done = iter([2, 20, 8, 40])
    assert [rate.median for rate in in_turn({"a": done.__next__, "b": done.__next__}, 1, turns=2).values()] == [2.5, 15]


def test_the_arithmetic_limit_counts_the_products_that_a_method_needs(detector):
    parts, hidden, peaks = detector.parts, 200, limits.Peaks(1, 1)
    detector.warm_up()
    plain = limits.least_seconds(detector, lambda: parts.classifier.outputs([[5] * 7]), peaks)
    assert plain == 2 * 6 * 4 * hidden**2
    shape = parts.reader.shape
    matrices = [own for name, own in parts.reader.stored.arrays.items() if ".layers.0." in name and own.ndim == 2]
    layer = 7 * sum(own.size for own in matrices) / limits.times_int16(parts.reader.path)
    for gate, layers in (None, shape.layers), (lambda *_: False, shape.exits[0]):
        assert limits.least_seconds(detector, lambda g=gate: parts.reader.read([[5] * 7], g), peaks) == layers * layer


@pytest.mark.parametrize(("int8", "tolerance"), [(False, 1e-4), (True, 0.15)])
def test_onnx_runtime_is_given_the_same_reader(int8, tolerance):
    stored, batch = random_reader(), random_passages([9, 9])
    reader = eager(stored)
    x = reader.network.encoder(torch.tensor(batch), None, 0, 0).numpy()
    expected = np.array(reader.read(batch))[..., :OUTPUTS]
    assert onnx_reader(stored, int8=int8)(x) == pytest.approx(expected, abs=tolerance)


def test_the_measured_worker_writes_to_the_cache_but_is_never_served_by_it(tmp_path):
    require("redis-server")
    samples = samples_of("They fobbed us off.", "It is a rule of thumb.")
    with processes.own_redis(tmp_path) as url:
        store = Store(url)
        settings = Settings(redis_url=url, device="cpu", threads=1, metrics_port=0)
        with processes.scoring_worker(settings, tmp_path) as worker:
            load = Load(store)
            load.workers.append(worker)
            assert [load.drain([samples]) for _ in range(3)] == [2, 2, 2]
            assert len(list(store.results)) == 6
            worker.stdin.close()
            assert worker.wait(60) == 0


def test_a_quick_run_measures_everything_and_leaves_redis_as_it_was(cli, tmp_path, redis_url):
    client = redis.Redis.from_url(redis_url)
    client.set("nativelike:format", "1")
    done = cli.run(
        "bench", "--quick", "--json", "--out", "out", "--redis-url", redis_url, "--batch-size", 8, device="cpu"
    )
    assert done.returncode == 0, done.stderr
    figures = json.loads(done.stdout)
    assert figures == json.loads((tmp_path / "out" / "bench.json").read_text())
    assert figures["setup"]["path"].startswith("Numba")
    assert {"bare", "reference", "eager", "tuned"} <= figures["search"]["rates"].keys()
    assert figures["search"]["difference"] < 2e-3
    assert {"text", "classifier", "cd"} <= figures["pipelines"]["paper"]["stages"].keys()
    agreement = figures["agreement"]["default"]
    assert agreement["same"] >= max(agreement["flags"] - 1, 1)
    assert figures["worker"]["request_ms"]["p99"] > 0
    assert min(figures["awkward"].values()) > 0
    assert figures["installed_megabytes"]["all"] > figures["installed_megabytes"]["image"] + 300
    assert figures["storage"]["glossary_builds"] == figures["storage"]["reloads"] == 1
    latencies = list(figures["worker"]["latency_ms"].values())
    assert latencies == sorted(latencies)
    assert latencies[0] > 0
    assert "| Two workers, of one's speed " in (tmp_path / "out" / "bench.md").read_text()
    assert (tmp_path / "out" / "bench.png").read_bytes().startswith(b"\x89PNG")
    assert client.keys() == [b"nativelike:format"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["missing.jsonl"], "missing.jsonl: no such file"),
        (["few.txt"], "few.txt: bench needs 20 distinct English sentences, and found 1"),
        (["--out", "few.txt"], "few.txt: File exists"),
        (["--redis-url", "redis://127.0.0.1:{port}"], "cannot use Redis"),
    ],
)
def test_bad_input_is_refused_before_any_measuring(cli, tmp_path, args, cause):
    (tmp_path / "few.txt").write_text("This is the only sentence.\n" * 50)
    done = cli.run("bench", *(arg.format(port=free_port()) for arg in args))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr
