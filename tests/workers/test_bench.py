import json
import time
from itertools import islice

import pytest
import redis
import torch.utils.flop_counter

from nativelike.model.ranking.encoder import Encoder
from nativelike.model.ranking.excerpts import Excerpt, Question
from nativelike.stream.records import Comment
from nativelike.stream.store import Store
from nativelike.workers.bench import limits, processes
from nativelike.workers.bench.corpus import batches, distinct_samples
from nativelike.workers.bench.timing import in_turn
from nativelike.workers.bench.worker import Load
from nativelike.workers.settings import Settings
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
    text, hidden = "We left at six.", 200
    pieces = len(detector.parts.vocabulary.encode(("we", "left", "at", "six", ".")).ids)
    plain = 2 * (pieces - 1) * 4 * hidden**2
    assert limits.least_seconds(detector, lambda: detector.scan([text]), limits.Peaks(1, 1)) == 2 * plain
    with torch.utils.flop_counter.FlopCounterMode(display=False) as counter:
        Encoder(9, 9, 8, 24, 2, 3).eval()(torch.ones(1, 5, dtype=torch.long), torch.tensor([1, 2]))
    excerpt = Excerpt((1,) * 5, (Question((1, 2), ()), Question((2,), ())))
    linear = counter.get_flop_counts()["Global"][torch.ops.aten.addmm] // 2
    assert limits.reader_multiply_adds([excerpt], (9, 9, 8, 24, 2, 3)) == linear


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
            assert len(list(store.results)) == len(store.connection.redis.keys("*:sentence:*")) == 6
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
    assert agreement["flags"] == agreement["same"] > 0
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
