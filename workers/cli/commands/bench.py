import json
import os
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from nativelike.model import NativelikeError, extras
from nativelike.model.results import Markup
from nativelike.stream.platforms.files.formats import InputFormat
from nativelike.stream.platforms.files.source import read_records
from nativelike.stream.records import Comment, Unreadable
from nativelike.workers.cli import options
from nativelike.workers.cli.offline import Faults

BUNDLED = Path(__file__).parents[2] / "data" / "demo.jsonl"
MOST_RECORDS = 100_000
FEWEST_SENTENCES = 20


def register(app: typer.Typer) -> None:
    app.command()(bench)


def bench(
    path: Annotated[str | None, typer.Argument(metavar="[FILE]", help="Comments. Default: the bundled ones.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Rough figures, in about a minute.")] = False,
    short: Annotated[bool, typer.Option("--short", help="Every figure, from a third of the work.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write bench.md, bench.json and bench.png.")] = None,
    redis_url: Annotated[str | None, typer.Option(help="A Redis to use. Default: start a redis-server.")] = None,
    batch_size: Annotated[int | None, typer.Option(help="The most comments scored at once.")] = None,
    input_format: options.Input = InputFormat.AUTO,
    encoding: options.Encoding = "utf-8",
    field: options.Fields = None,
    markup: options.MarkupName = Markup.REDDIT,
    model: options.Model = None,
    device: options.Device = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Measure speed, latency and memory on this machine. Takes several minutes."""
    # Figures are for one core, and NumPy's libraries read these when they are imported.
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"))
    from nativelike.workers.bench.corpus import distinct_samples, sentences_in
    from nativelike.workers.bench.timing import FULL, QUICK, SHORT
    from nativelike.workers.runtime import open_store
    from nativelike.workers.runtime.logs import configure_logs

    path, effort = path or str(BUNDLED), QUICK if quick else SHORT if short else FULL
    options.check_files([path])
    settings = options.load_settings(
        config, set_, model=model, device=device, batch_size=batch_size, redis_url=redis_url
    )
    # A Redis that only the settings name is a live one, which must not be put under load unasked.
    settings = settings.model_copy(update={"redis_url": redis_url, "data_dir": None})
    configure_logs(settings)
    parser, faults = options.make_parser(field, markup=markup), Faults()
    records = list(islice(read_records(path, format=input_format, parser=parser, encoding=encoding), MOST_RECORDS))
    faults.report(record for record in records if isinstance(record, Unreadable))
    samples = distinct_samples((record for record in records if isinstance(record, Comment)), effort.comments)
    if (found := sentences_in(samples)) < FEWEST_SENTENCES:
        raise NativelikeError(f"{path}: bench needs {FEWEST_SENTENCES} distinct English sentences, and found {found}")
    if redis_url:
        # Under a prefix of its own, because opening the operator's store would upgrade it.
        with open_store(settings.model_copy(update={"redis_prefix": "nativelike-bench-check"})) as store:
            from nativelike.workers.bench.worker import wipe

            wipe(store)
    try:
        if out:
            out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise NativelikeError(f"{out}: {error.strerror}") from error

    from nativelike.workers.bench.run import run
    from nativelike.workers.bench.tables import render

    figures = run(samples, Path(path).name, settings, effort, lambda step: typer.echo(f"{step}...", err=True))
    tables, data = render(figures), json.dumps(asdict(figures), indent=2)
    print(data if as_json else tables)
    try:
        if out:
            (out / "bench.md").write_text(tables + "\n", encoding="utf-8")
            (out / "bench.json").write_text(data + "\n", encoding="utf-8")
        if out and extras.has("bench"):
            from nativelike.workers.bench.plot import plot

            plot(figures, out / "bench.png")
    except OSError as error:
        raise NativelikeError(f"{error.filename}: {error.strerror}") from error
    faults.exit_if_any()
