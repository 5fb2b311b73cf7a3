"""One run of every measurement."""

import os
import platform
import re
import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from nativelike.model import extras
from nativelike.model.detector import Detector
from nativelike.model.results import Method
from nativelike.workers.bench import limits, processes
from nativelike.workers.bench.awkward import measure_awkward
from nativelike.workers.bench.corpus import Sample, batches, sentences_in
from nativelike.workers.bench.figures import Figures, Setup, Storage
from nativelike.workers.bench.pipeline import measure_agreement, measure_pipeline, scan
from nativelike.workers.bench.reader import measure_readers
from nativelike.workers.bench.search import measure_search
from nativelike.workers.bench.store import measure_store
from nativelike.workers.bench.timing import QUICK, Effort
from nativelike.workers.bench.worker import measure_worker, wipe
from nativelike.workers.runtime import open_store
from nativelike.workers.settings import Settings
from nativelike.workers.settings.detector import detector_for

EAGER_UNITS = 10
"""For the methods other than the default."""
COPIES = 5
"""The store is given each scored comment so many times, as scoring takes far longer than storing."""


def run(samples: Sequence[Sample], file: str, given: Settings, effort: Effort, say: Callable[[str], None]) -> Figures:
    """Of `given`, only the model, the device, preparers, batching and Redis's URL count. With no URL, it starts one."""
    settings = _settings(given, len(samples))
    say("Loading the model")
    detector = detector_for(settings)
    detector.warm_up()
    pieces = [id_ for one in samples for words in one.sentences for id_ in detector.parts.vocabulary.encode(words).ids]
    notes = []

    wall, cpu = time.perf_counter(), time.process_time()
    say("The CD search")
    search = measure_search(detector.parts.classifier, pieces, effort)
    say("The reader")
    readers = measure_readers(detector.parts, samples, effort)
    pipelines, agreement, work = {}, {}, batches(samples, settings.batch_size)
    peaks = limits.Peaks(search.multiply_adds_per_second, search.rounded_multiply_adds_per_second)
    for method in Method:
        say(f"The whole pipeline, --method {method}")
        counted = samples[: effort.comments // 20]
        least = limits.least_seconds(detector, partial(scan, detector, counted, method=method), peaks)
        measured = measure_pipeline(detector, method, work, effort)
        pipelines[method.value] = replace(measured, limit=sentences_in(counted) / least if least else None)
    say("Awkward texts")
    awkward = measure_awkward(detector, samples, effort.characters)
    for method in Method:
        units = effort.eager_units if method is Method.DEFAULT else EAGER_UNITS
        say(f"Tuned against eager, --method {method}")
        agreement[method.value] = measure_agreement(detector, method, samples, units * effort.seconds)
    share = (time.process_time() - cpu) / (time.perf_counter() - wall)
    if share < 0.9 and detector.device == "cpu" and not detector.feeder.preparers:
        notes.append(f"The machine was busy: this process had {share:.0%} of a core. The figures are unreliable.")
    if len(samples) < 5000:
        notes.append(
            f"With {len(samples):,} comments, repeats meet words that the tokeniser and the glossary remember. "
            "A full run on 10,000 or more is closer to live traffic."
        )

    with TemporaryDirectory(prefix="nativelike-") as name:
        folder, worker = Path(name), None
        say("A scan of one line")
        scan_seconds = processes.scan_seconds(settings, folder, min(effort.repeats, 3))
        with nullcontext(given.redis_url) if given.redis_url else processes.own_redis(folder) as url:
            if url:
                say("Workers, through Redis")
                connected = settings.model_copy(update={"redis_url": url})
                worker = measure_worker(detector, samples, pipelines[Method.DEFAULT].rate, connected, folder, effort)
            else:
                notes.append("Workers were not measured: install redis-server, or give --redis-url.")
        say("The store")
        storage = run_store(detector, samples, settings, given.redis_url, folder / "store", effort)

    setup = Setup(
        processor=_processor(),
        cores=len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1,
        device="cpu" if detector.device == "cpu" else torch.cuda.get_device_name(detector.device),
        path=detector.parts.classifier.path,
        fell_back=detector.fell_back,
        torch=str(torch.__version__),
        model=detector.version,
        batch_size=settings.batch_size,
        quick=effort is QUICK,
        file=file,
        comments=len(samples),
        sentences_per_comment=sentences_in(samples) / len(samples),
        pieces_per_sentence=len(pieces) / sentences_in(samples),
        reader=detector.parts.reader.path,
        preparers=detector.feeder.preparers,
    )
    if setup.fell_back:
        notes.append("The tuned path failed its check, so the rows called tuned are eager too.")
    if worker and worker.stolen >= 0.02:
        notes.append(f"The host withheld {worker.stolen:.0%} of a core while latency was measured, which raises it.")
    if setup.preparers:
        notes.append(
            f"Each scorer had {setup.preparers} more processes to prepare text, so it used more than one core."
        )
    sizes = {}
    if extras.has("bench"):
        from nativelike.workers.bench.installed import IMAGE, LEFT_OUT, installed_megabytes

        sizes = {"image": installed_megabytes(IMAGE), "all": installed_megabytes([*IMAGE, *LEFT_OUT])}
    else:
        notes.append(f"ONNX Runtime, the installed size and the picture need an extra: {extras.remedy('bench')}.")
    return Figures(setup, search, pipelines, agreement, worker, scan_seconds, notes, storage, readers, *awkward, sizes)


def run_store(
    detector: Detector, samples: Sequence[Sample], settings: Settings, url: str | None, folder: Path, effort: Effort
) -> Storage | None:
    """With no URL, on a Redis that writes to disk as the bundled ones do. None if there is no redis-server."""
    folder.mkdir()
    durable = "--appendonly", "yes", "--appendfsync", "always", "--auto-aof-rewrite-percentage", "0"
    with nullcontext(url) if url else processes.own_redis(folder, *durable) as url:
        if not url:
            return None
        comments = [sample.comment for sample in samples[: effort.comments // COPIES]]
        results = detector.scan([c.text for c in comments], markups=[c.markup for c in comments], sentences=False)
        pairs = list(zip(comments, results, strict=True))
        copies = [(replace(c, id=f"{n}{c.id}"), result) for n in range(COPIES) for c, result in pairs]
        with open_store(settings.model_copy(update={"redis_url": url})) as store:
            try:
                return measure_store(store, copies, effort.flags)
            finally:
                wipe(store)


def _settings(given: Settings, comments: int) -> Settings:
    return Settings.model_validate(
        {
            "model": given.model and given.model.resolve(),
            "device": given.device,
            "threads": 1,
            "preparers": given.preparers,
            "batch_size": min(given.batch_size, comments),
            "batch_wait_seconds": given.batch_wait_seconds,
            "redis_password": given.redis_password if given.redis_url else None,
            "redis_prefix": f"nativelike-bench-{secrets.token_hex(4)}",
            "redis_wait_seconds": 5,
            "retention_hours": 1,
            "queue_limit": 10**9,
            "metrics_port": 0,
            "log_level": "warning",
        }
    )


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return found[1] if found else platform.processor() or platform.machine()
