"""The figures as Markdown, which reads well in a terminal and can be pasted into a page."""

import math
import operator
from collections.abc import Iterator, Sequence

from nativelike.workers.bench.figures import Figures, Rate, Worker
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
        _table(
            ("Method", "Sentences/s", "Comments/s", "Of bare speed", "Token for token", "Of the limit"),
            _pipelines(figures),
        ),
        _table(("Stage, ms a sentence", *figures.pipelines), _stages(figures)),
    ]
    if worker := figures.worker:
        latencies = ", ".join(f"{name} {value:,.0f} ms" for name, value in worker.latency_ms.items())
        parts += [
            _table(("Default method", "Sentences/s", "Comments/s"), _workers(worker, setup.sentences_per_comment)),
            f"Latency of {worker.latency_samples:,} comments at {worker.offered:,.0f} a second: {latencies}.",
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


def _targets(figures: Figures) -> Iterator[Row]:
    def check(what: str, value: float | None, test: str, target: float) -> Row:
        if value is None:
            return what, "not measured", f"{test} {target:,g}", ""
        return what, _number(value), f"{test} {target:,g}", "yes" if _TESTS[test](value, target) else "NO"

    rates = {name: rate.median for name, rate in figures.search.rates.items()}
    on_cpu, worker = figures.setup.device == "cpu", figures.worker
    yield check("All spans, in bare passes", rates["bare"] / rates["tuned"], "at most", 20)
    for method, target in ("paper", 0.5), ("default", 0.25):
        own = figures.pipelines[method]
        yield check(f"Method {method}, of bare speed", own.rate.median / own.bare.median, "at least", target)
    if worker:
        yield check("One worker, of in-process speed", worker.one.median / worker.in_process.median, "at least", 0.8)
        yield check("Two workers, of one's speed", worker.two.median / worker.one.median, "at least", 1.5)
        yield check("p99 at half load, ms", worker.latency_ms["p99"], "under", 150)
    for method, found in figures.agreement.items():
        same = 100 * found.same / found.flags if found.flags else None
        yield check(f"Method {method}, % of {found.flags:,} flags as eager's", same, "at least", 99.5)
    if on_cpu:
        yield check("A worker's peak memory, MB", worker.peak_megabytes if worker else None, "under", 1000)
        yield check("A scan of one line, s", figures.scan_seconds, "at most", 3)
    else:
        yield check("All spans, of eager's speed", rates["tuned"] / rates["eager"], "at least", 5)
        yield check("All spans, sentences/s (on an H100)", rates["tuned"], "at least", 50_000)
