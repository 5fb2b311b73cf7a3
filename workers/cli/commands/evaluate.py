import json
from pathlib import Path
from typing import Annotated

import typer

from nativelike.model import Method, NativelikeError
from nativelike.workers.cli import options
from nativelike.workers.cli.commands.scan import Asked, MethodName, Strict
from nativelike.workers.cli.offline import Faults, load_detector


def register(app: typer.Typer) -> None:
    app.command()(evaluate)


def evaluate(
    path: Annotated[Path, typer.Argument(metavar="LABELS.jsonl", help="Labelled sentences; see docs/training.md.")],
    method: MethodName = Method.DEFAULT,
    strict: Strict = False,
    asked: Asked = False,
    model: options.Model = None,
    device: options.Device = None,
    config: options.Config = None,
    set_: options.Set = None,
) -> None:
    """Measure flags against labelled sentences, and print the figures as JSON."""
    from nativelike.model.training.evaluation import measure, measure_sensitive
    from nativelike.model.training.labels import read_labelled

    faults = Faults()
    rows, errors = read_labelled(path)
    faults.report(errors)
    if not rows:
        raise NativelikeError(f"{path}: no labelled sentences")
    settings = options.load_settings(config, set_, model=model, device=device)
    detector = load_detector(settings)
    results = detector.scan([row.text for row in rows], method=method, strict=strict, asked=asked, sentences=False)
    figures: dict[str, object] = {}
    figures |= measure((row.labels, result.flags) for row, result in zip(rows, results, strict=True))
    figures |= measure_sensitive((row.sensitive, r.sensitive) for row, r in zip(rows, results, strict=True))
    if asked and settings.explainer_url:
        from nativelike.workers.answers.evaluation import measure_explainer

        figures |= {"with_explainer": measure_explainer(settings, rows, results)}
    print(json.dumps(figures))
    faults.exit_if_any()
