import json
import os
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from nativelike.model import NativelikeError
from nativelike.model.results import Markup
from nativelike.stream.records import Comment, Unreadable
from nativelike.stream.sources.files import read_records
from nativelike.stream.sources.formats import InputFormat
from nativelike.workers import options
from nativelike.workers.offline import Faults

BUNDLED = Path(__file__).parents[1] / "data" / "demo.jsonl"
MOST_RECORDS = 100_000
FEWEST_SENTENCES = 20


def register(app: typer.Typer) -> None:
    app.command()(bench)


def bench(
    path: Annotated[str | None, typer.Argument(metavar="[FILE]", help="Comments. Default: the bundled ones.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Rough figures, in about a minute.")] = False,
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
    """Measure speed, latency and memory on this machine. Takes about four minutes."""
    # Figures are for one core, and NumPy's libraries read these when they are imported.
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"))
    from nativelike.workers.bench.corpus import distinct_samples, sentences_in
    from nativelike.workers.bench.timing import FULL, QUICK
    from nativelike.workers.logs import configure_logs
    from nativelike.workers.runtime import open_store

    path, effort = path or str(BUNDLED), QUICK if quick else FULL
    options.check_files([path])
    settings = options.load_settings(
        config, set_, model=model, device=device, batch_size=batch_size, redis_url=redis_url
    )
    # A Redis that only the settings name is a live one, which must not be put under load unasked.
    settings = settings.model_copy(update={"redis_url": redis_url})
    configure_logs(settings)
    parser, faults = options.make_parser(field, markup=markup), Faults()
    records = list(islice(read_records(path, format=input_format, parser=parser, encoding=encoding), MOST_RECORDS))
    faults.report(record for record in records if isinstance(record, Unreadable))
    samples = distinct_samples((record for record in records if isinstance(record, Comment)), effort.comments)
    if (found := sentences_in(samples)) < FEWEST_SENTENCES:
        raise NativelikeError(f"{path}: bench needs {FEWEST_SENTENCES} distinct English sentences, and found {found}")
    if redis_url:
        with open_store(settings):
            pass
    try:
        if out:
            out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise NativelikeError(f"{out}: {error.strerror}") from error

    from nativelike.workers.bench.plot import plot
    from nativelike.workers.bench.run import run
    from nativelike.workers.bench.tables import render

    figures = run(samples, Path(path).name, settings, effort, lambda step: typer.echo(f"{step}...", err=True))
    tables, data = render(figures), json.dumps(asdict(figures), indent=2)
    print(data if as_json else tables)
    try:
        if out:
            (out / "bench.md").write_text(tables + "\n", encoding="utf-8")
            (out / "bench.json").write_text(data + "\n", encoding="utf-8")
            plot(figures, out / "bench.png")
    except OSError as error:
        raise NativelikeError(f"{error.filename}: {error.strerror}") from error
    faults.exit_if_any()
