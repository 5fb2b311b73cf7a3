import json
import os
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from nativelike.model import NativelikeError
from nativelike.workers import options
from nativelike.workers.offline import Faults


class Stage(StrEnum):
    CLASSIFIER = "classifier"
    SPANS = "spans"
    CONTEXT = "context"
    RANKER = "ranker"


def register(app: typer.Typer) -> None:
    app.command()(train)


def train(
    out: Annotated[Path, typer.Option(help="The model folder to write. Run the same command again to resume.")],
    native: Annotated[list[Path] | None, typer.Option(help="Native writers' text: AUTHOR<TAB>TEXT or TEXT.")] = None,
    l2: Annotated[list[Path] | None, typer.Option("--l2", help="Second-language writers' text, likewise.")] = None,
    corpus: Annotated[Path | None, typer.Option(help="An L2-Reddit folder, of PART/COUNTRY.tsv files.")] = None,
    labels: Annotated[list[Path] | None, typer.Option(help="Labelled sentences, which train the ranker.")] = None,
    idioms: Annotated[Path | None, typer.Option(help="Literal and idiomatic uses, such as MAGPIE.")] = None,
    exclude: Annotated[list[Path] | None, typer.Option(help="Labelled test sentences to keep out.")] = None,
    stage: Annotated[list[Stage] | None, typer.Option(help="Train only this. Default: all the data allows.")] = None,
    base: Annotated[Path | None, typer.Option(help="Supplies the rest. Default: the shipped model.")] = None,
    paper: Annotated[bool, typer.Option("--paper", help="The paper's classifier settings; slower.")] = False,
    epochs: Annotated[float | None, typer.Option(min=0.001, help="Of the classifier. Default: 1, or 3.")] = None,
    batch_size: Annotated[int | None, typer.Option(min=1, help="Of the classifier. Default: 256, or 1024.")] = None,
    neutral_share: Annotated[float, typer.Option(min=0, max=1, help="Of sentences, after calibration.")] = 0.82,
    span_epochs: Annotated[float, typer.Option(min=0.001, help="With true CD; thrice as many come first.")] = 1,
    silver: Annotated[int, typer.Option(min=0, help="Unlabelled sentences for the CD scores.")] = 600_000,
    context_epochs: Annotated[int, typer.Option(min=1, help="Of the context reader.")] = 3,
    embeddings: Annotated[str | None, typer.Option(help="Model name or folder. Default: BERT, uncased.")] = None,
    encoder: Annotated[str | None, typer.Option(help="Model name or folder. Default: MiniLM-L6.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
    device: options.Device = None,
) -> None:
    """Train a model on your own text, your own labels, or both."""
    from nativelike.model.labels import read_idiom_uses, read_labelled

    options.check_files([str(path) for path in (*(native or ()), *(l2 or ()))])
    if not (native or l2 or corpus or labels):
        raise NativelikeError("nothing to train on: give --native and --l2, --corpus, or --labels")
    faults = Faults()
    read = [read_labelled(path) for path in labels or ()] + ([read_idiom_uses(idioms)] if idioms else [])
    excluded = [read_labelled(path) for path in exclude or ()]
    faults.report(error for _, errors in read + excluded for error in errors)

    from nativelike.model.training import recipe as training
    from nativelike.model.training.corpus import CorpusFile, l2reddit_files
    from nativelike.model.training.nativeness import PAPER, NativenessSettings
    from nativelike.model.training.pretrained import BERT, MINILM
    from nativelike.model.training.spans import SpanSettings

    files = [CorpusFile(path, True) for path in native or ()] + [CorpusFile(path, False) for path in l2 or ()]
    files += l2reddit_files(corpus) if corpus else []
    settings = PAPER if paper else NativenessSettings()
    possible = [each for each in Stage if (files if each is Stage.CLASSIFIER else labels)]
    recipe = training.Recipe(
        files=files,
        labelled=[row for rows, _ in read for row in rows],
        exclude=[row.text for rows, _ in excluded for row in rows],
        stages=[each.value for each in stage or possible],
        base=base,
        nativeness=replace(
            settings,
            epochs=epochs or settings.epochs,
            batch_size=batch_size or settings.batch_size,
            neutral_share=neutral_share,
        ),
        spans=SpanSettings(3 * span_epochs, span_epochs, silver),
        context_epochs=context_epochs,
        embeddings=embeddings or BERT,
        encoder=encoder or MINILM,
        seed=seed,
    )
    figures = training.train(recipe, out, device or "auto", jobs=min(os.cpu_count() or 1, 8))
    print(json.dumps(figures, indent=2))
    print(f"Use it with --model {out}. Its checkpoints folder is no longer needed.")
    faults.exit_if_any()
