"""The figures as Markdown, which reads well in a terminal and can be pasted into a page."""

import math
import operator
from collections.abc import Iterator, Sequence

from nativelike.workers.bench.figures import TUNED, Figures, Rate, Worker
from nativelike.workers.bench.search import TOKENS

Row = Sequence[str]
SEARCH_ROWS = {
    "bare": "Bare BiLSTM",
    "reference": "All 90 spans, reference",
    "eager": "All 90 spans, eager",
    "tuned": "All 90 spans, tuned",
    "tuned_scattered": "3 scattered spans, tuned",
    "eager_plain": "Plain pass, eager",
    "tuned_plain": "Plain pass, tuned",
}
_TESTS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt}
AS_EXACT = 2
"""A library is taken to give the same flags if its error is no more than so many times the tuned reader's."""
FEWEST_FLAGS = 200
"""With fewer, one flag that differs is more than the target allows."""


def render(figures: Figures) -> str:
    setup, search = figures.setup, figures.search
    parts = [
        f"{setup.processor}, {setup.cores} cores; device: {setup.device}; torch {setup.torch}; model {setup.model}.\n"
        f"CD: {setup.path}. Context reader: {setup.reader}.\n"
        f"{setup.comments:,} comments of {setup.file}, in batches of {setup.batch_size}: "
        f"{setup.sentences_per_comment:.2f} sentences a comment, {setup.pieces_per_sentence:.1f} tokens a sentence.\n"
        + ("A quick run: one short pass of each." if setup.quick else "Medians, with the range of the repeats."),
        _table((f"{TOKENS} tokens", "Sentences/s", "Bare passes", "Of the arithmetic limit"), _search(figures)),
        f"The fastest matrix product here does {search.multiply_adds_per_second / 1e9:,.0f} billion multiply-adds a "
        f"second{_int16_peak(figures)}.\nTuned scores differ from the reference's by up to {search.difference:.0e}.",
        _table(("The reader, all layers", "Pieces/s", "Error in log-odds"), _readers(figures)),
        _table(
            ("Method", "Sentences/s", "Comments/s", "Of bare speed", "Token for token", "Of the limit"),
            _pipelines(figures),
        ),
        _table(("Stage, ms a sentence", *figures.pipelines), _stages(figures)),
        f"Texts of {figures.awkward_characters:,} characters, in times of ordinary text: "
        f"{', '.join(f'{kind} {times:.1f}' for kind, times in figures.awkward.items())}.",
    ]
    if worker := figures.worker:
        latencies, requests = (
            ", ".join(f"{name} {value:,.0f} ms" for name, value in own.items())
            for own in (worker.latency_ms, worker.request_ms)
        )
        parts += [
            _table(("Default method", "Sentences/s", "Comments/s"), _workers(worker, setup.sentences_per_comment)),
            f"Latency of {worker.latency_samples:,} comments at {worker.offered:,.0f} a second: {latencies}.\n"
            f"Of {worker.requests:,} requests while the queue is full: {requests}.",
            _table(("Comments/s", "Workers at half load", "Their memory"), _sizing(worker)),
        ]
    parts += [_table(("Check", "Measured", "Target", "Met"), _targets(figures)), *figures.notes]
    return "\n\n".join(parts)


def _table(head: Row, body: Iterator[Row]) -> str:
    rows = [head, *body]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.5 else f"{value:#.3g}"


def _rate(rate: Rate) -> str:
    spread = f" ({_number(rate.lowest)} to {_number(rate.highest)})" if rate.lowest < rate.highest else ""
    return _number(rate.median) + spread


def _int16_peak(figures: Figures) -> str:
    peak = figures.search.rounded_multiply_adds_per_second
    return f", or {peak / 1e9:,.0f} in int16" if peak != figures.search.multiply_adds_per_second else ""


def _search(figures: Figures) -> Iterator[Row]:
    rates, limits = figures.search.rates, figures.search.limits
    for name, label in SEARCH_ROWS.items():
        share = f"{rates[name].median / limits[name]:.0%}" if name in limits else ""
        yield label, _rate(rates[name]), _number(rates["bare"].median / rates[name].median), share


def _readers(figures: Figures) -> Iterator[Row]:
    return ((name, _rate(own.rate), f"{own.error:.3f}") for name, own in figures.readers.items())


def _pipelines(figures: Figures) -> Iterator[Row]:
    setup = figures.setup
    for method, own in figures.pipelines.items():
        ratio, comments = own.rate.median / own.bare.median, own.rate.median / setup.sentences_per_comment
        by_token = ratio * setup.pieces_per_sentence / TOKENS
        share = f"{own.rate.median / own.limit:.0%}" if own.limit else ""
        yield method, _rate(own.rate), _number(comments), f"{ratio:.2f}", f"{by_token:.2f}", share


def _stages(figures: Figures) -> Iterator[Row]:
    columns = [pipeline.stages for pipeline in figures.pipelines.values()]
    for stage in dict.fromkeys(stage for column in columns for stage in column):
        yield stage, *(f"{column[stage]:.3f}" if stage in column else "" for column in columns)


def _workers(worker: Worker, sentences_per_comment: float) -> Iterator[Row]:
    for label, rate in ("In process", worker.in_process), ("One worker", worker.one), ("Two workers", worker.two):
        yield label, _rate(rate), _number(rate.median / sentences_per_comment)


def _sizing(worker: Worker) -> Iterator[Row]:
    for comments in (10, 100, 1000, 10_000):
        needed = math.ceil(comments / worker.offered)
        memory = f"{needed * worker.peak_megabytes / 1000:,.1f} GB" if worker.peak_megabytes else ""
        yield f"{comments:,}", f"{needed:,}", memory


def _check(what: str, value: float | None, test: str, target: float) -> Row:
    if value is None:
        return what, "not measured", f"{test} {target:,g}", ""
    return what, _number(value), f"{test} {target:,g}", "yes" if _TESTS[test](value, target) else "NO"


def _figure(what: str, value: float) -> Row:
    return what, _number(value), "", ""


def _targets(figures: Figures) -> Iterator[Row]:
    """The table of docs/speed.md."""
    yield from _scoring_targets(figures)
    yield from _worker_targets(figures)
    for method, found in figures.agreement.items():
        same = 100 * found.same / found.flags if found.flags else None
        *row, met = _check(f"Method {method}, % of {found.flags:,} flags as eager's", same, "at least", 99.5)
        yield *row, met if found.flags >= FEWEST_FLAGS else "too few to say"
    if sizes := figures.installed_megabytes:
        yield _figure("Installed with the image's extras, MB", sizes["image"])
        yield _figure("Left out of the image, MB", sizes["all"] - sizes["image"])
    if store := figures.storage:
        yield _check(
            f"Redis bytes a comment, {store.flagged_share:.0%} flagged", store.bytes_per_comment, "at most", 500
        )
        yield _check("Comments a second of one Redis core", store.comments_per_second, "at least", 5000)
        for kind, milliseconds in store.page_ms.items():
            yield _check(f"A page for one {kind} among {store.flags:,} flags, ms", milliseconds, "at most", 50)
        yield _check("Builds of a glossary that 100 communities share", store.glossary_builds, "at most", 1)
        yield _check("Communities reloaded after a mute", store.reloads, "at most", 1)


def _scoring_targets(figures: Figures) -> Iterator[Row]:
    if tuned := figures.readers.get(TUNED):
        for name, own in figures.readers.items():
            yield _figure(f"Reader, pieces/s: {name} (error {own.error:.3f})", own.rate.median)
        others = [own for name, own in figures.readers.items() if name != TUNED]
        fastest = max(own.rate.median for own in others if own.error <= AS_EXACT * tuned.error)
        yield _check("Reader, of the fastest library that is as exact", tuned.rate.median / fastest, "at least", 1.3)
    rates = {name: rate.median for name, rate in figures.search.rates.items()}
    yield _check("All spans, in bare passes", rates["bare"] / rates["tuned"], "at most", 6)
    if figures.setup.device != "cpu":
        yield _check("All spans, of eager's speed", rates["tuned"] / rates["eager"], "at least", 5)
        yield _check("All spans, sentences/s (on an H100)", rates["tuned"], "at least", 50_000)
    paper = figures.pipelines["paper"]
    yield _check("Method paper, of bare speed", paper.rate.median / paper.bare.median, "at least", 0.5)
    slowest = f"The slowest text of {figures.awkward_characters:,} characters, in times of ordinary text"
    yield _check(slowest, max(figures.awkward.values()), "at most", 3)
    yield _check("A scan of one line, s", figures.scan_seconds, "at most", 3)


def _worker_targets(figures: Figures) -> Iterator[Row]:
    worker, on_cpu = figures.worker, figures.setup.device == "cpu"
    rate = worker.one if worker else figures.pipelines["default"].rate
    comments = rate.median / figures.setup.sentences_per_comment
    what = f"Default method, comments/s {'through one worker' if worker else 'in process'}"
    yield _check(what, comments, "at least", 250) if on_cpu else _check(f"{what} (H100)", comments, "at least", 5000)
    if not worker:
        return
    yield _check("One worker, of in-process speed", worker.one.median / worker.in_process.median, "at least", 0.8)
    yield _check("Two workers, of one's speed", worker.two.median / worker.one.median, "at least", 1.5)
    yield _check("p99 at half load, ms", worker.latency_ms["p99"], "at most", 100)
    yield _check("p99 of a reader's request while the queue is full, ms", worker.request_ms["p99"], "at most", 300)
    if on_cpu:
        yield _check("A worker's peak memory, MB", worker.peak_megabytes, "under", 1200)
