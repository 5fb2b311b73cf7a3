import json
import os
from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from nativelike.model import NativelikeError, extras
from nativelike.workers.cli import options
from nativelike.workers.cli.offline import Faults

T = TypeVar("T")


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
    warm_up: Annotated[list[Path] | None, typer.Option(help="Labels that the reader reads once, first.")] = None,
    idioms: Annotated[Path | None, typer.Option(help="Literal and idiomatic uses, such as MAGPIE.")] = None,
    exclude: Annotated[list[Path] | None, typer.Option(help="Labelled test sentences to keep out.")] = None,
    stage: Annotated[list[Stage] | None, typer.Option(help="Train only this. Default: all the data allows.")] = None,
    base: Annotated[Path | None, typer.Option(help="Supplies the rest. Default: the shipped model.")] = None,
    further: Annotated[bool, typer.Option("--further", help="Go on from the base's classifier and CD scores.")] = False,
    paper: Annotated[bool, typer.Option("--paper", help="The paper's classifier settings; slower.")] = False,
    epochs: Annotated[float | None, typer.Option(min=0.001, help="Of the classifier. Default: 1, or 3.")] = None,
    batch_size: Annotated[int | None, typer.Option(min=1, help="Of the classifier. Default: 256, or 1024.")] = None,
    neutral_share: Annotated[float, typer.Option(min=0, max=1, help="Of sentences, after calibration.")] = 0.82,
    span_epochs: Annotated[float, typer.Option(min=0.001, help="With true CD; 8 times as many come first.")] = 0.375,
    silver: Annotated[int, typer.Option(min=0, help="Sentences of the corpus for the CD scores.")] = 0,
    context_epochs: Annotated[float, typer.Option(min=0.001, help="Of the reader, over --labels.")] = 1,
    embeddings: Annotated[str | None, typer.Option(help="Model name or folder. Default: BERT, uncased.")] = None,
    encoder: Annotated[str | None, typer.Option(help="Model name or folder. Default: RoBERTa base.")] = None,
    layers: Annotated[int | None, typer.Option(min=1, help="Of the encoder. Default: 10, or all of --encoder.")] = None,
    meanings: Annotated[str | None, typer.Option(help="A sentence encoder. Default: MiniLM-L6.")] = None,
    teacher: Annotated[Path | None, typer.Option(help="A model folder to distil, on --unlabelled.")] = None,
    unlabelled: Annotated[Path | None, typer.Option(help="JSON Lines of texts, for --teacher or the spans.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
    device: options.Device = None,
) -> None:
    """Train a model on your own text, your own labels, or both."""
    extras.require("train", "train")
    from nativelike.model.training.labels import read_idiom_uses, read_labelled, read_texts

    options.check_files([str(path) for path in (*(native or ()), *(l2 or ()))])
    if not (native or l2 or corpus or labels):
        raise NativelikeError("nothing to train on: give --native and --l2, --corpus, or --labels")
    if teacher and not unlabelled:
        raise NativelikeError("--teacher needs --unlabelled, the texts that it is to label")
    faults = Faults()

    def read(reader: Callable[[Path], tuple[list[T], list[str]]], *paths: Path | None) -> list[T]:
        tables = [reader(path) for path in paths if path]
        faults.report(error for _, errors in tables for error in errors)
        return [row for rows, _ in tables for row in rows]

    labelled, excluded = read(read_labelled, *labels or ()), read(read_labelled, *exclude or ())
    warm_ups = [read(read_labelled, path) for path in warm_up or ()]
    uses, texts = read(read_idiom_uses, idioms), read(read_texts, unlabelled)

    from nativelike.model.training import recipe as training
    from nativelike.model.training.context import ReaderSettings
    from nativelike.model.training.corpus import CorpusFile, l2reddit_files
    from nativelike.model.training.nativeness import PAPER, NativenessSettings
    from nativelike.model.training.pretrained import BERT
    from nativelike.model.training.spans import SpanSettings

    files = [CorpusFile(path, True) for path in native or ()] + [CorpusFile(path, False) for path in l2 or ()]
    files += l2reddit_files(corpus) if corpus else []
    settings = PAPER if paper else NativenessSettings()
    usual = ReaderSettings()
    possible = [each for each in Stage if (files if each is Stage.CLASSIFIER else labels)]
    recipe = training.Recipe(
        files=files,
        labelled=labelled,
        warm_ups=warm_ups,
        idioms=uses,
        exclude=[row.text for row in excluded],
        stages=[each.value for each in stage or possible],
        base=base,
        further=further,
        unlabelled=texts,
        nativeness=replace(
            settings,
            epochs=epochs or settings.epochs,
            batch_size=batch_size or settings.batch_size,
            neutral_share=neutral_share,
        ),
        spans=SpanSettings(8 * span_epochs, span_epochs, silver),
        reader=ReaderSettings(
            encoder or usual.encoder,
            layers or (None if encoder else usual.layers),
            context_epochs,
            # Someone who names a local folder may have no network.
            meanings or (encoder if encoder and Path(encoder).is_dir() else usual.meanings),
            teacher,
        ),
        embeddings=embeddings or BERT,
        seed=seed,
    )
    figures = training.train(recipe, out, device or "auto", jobs=min(os.cpu_count() or 1, 8))
    print(json.dumps(figures, indent=2))
    print(f"Use it with --model {out}. Its checkpoints folder is no longer needed.")
    faults.exit_if_any()
