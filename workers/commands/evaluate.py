import json
from pathlib import Path
from typing import Annotated

import typer

from nativelike.model import Method, NativelikeError
from nativelike.workers import options
from nativelike.workers.commands.scan import MethodName, Strict
from nativelike.workers.offline import Faults, load_detector


def register(app: typer.Typer) -> None:
    app.command()(evaluate)


def evaluate(
    path: Annotated[Path, typer.Argument(metavar="LABELS.jsonl", help="Labelled sentences; see docs/training.md.")],
    method: MethodName = Method.DEFAULT,
    strict: Strict = False,
    model: options.Model = None,
    device: options.Device = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Measure flags against labelled sentences, and print the figures as JSON."""
    from nativelike.model.evaluation import measure
    from nativelike.model.labels import read_labelled

    faults = Faults()
    rows, errors = read_labelled(path)
    faults.report(errors)
    if not rows:
        raise NativelikeError(f"{path}: no labelled sentences")
    detector = load_detector(options.load_settings(config, set_, model=model, device=device))
    results = detector.scan([row.text for row in rows], method=method, strict=strict)
    print(json.dumps(measure((row.labels, result.flags) for row, result in zip(rows, results, strict=True))))
    faults.exit_if_any()
