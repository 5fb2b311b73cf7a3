"""The `l1` commands. They import `nativelike.model.l1` only when they run, so no other process loads it."""

import json
import os
import sys
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal

import typer

from nativelike.model import NativelikeError, extras
from nativelike.workers.cli import l1_files, options
from nativelike.workers.cli.commands import group
from nativelike.workers.cli.offline import Faults, open_output

Data = Annotated[Path, typer.Argument(metavar="DATA", help="JSON Lines, CSV, or a folder of XML files.")]
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `l1 train` wrote.")]
Fields = Annotated[
    list[str] | None, typer.Option("--field", metavar="OURS=YOURS", help="Your name for id, text or label.")
]
Key = Annotated[Path | None, typer.Option("--labels", help="For XML: lines of a file name, a tab and a label.")]
KindName = Annotated[Literal["han", "ngram", "hybrid"], typer.Option("--model", help="The kind of model.")]
EmbeddingsName = Annotated[
    Literal["fixed", "tuned", "random"], typer.Option(help="Pretrained vectors, kept fixed or trained on; or random.")
]
Vectors = Annotated[Path | None, typer.Option(help="A word2vec or GloVe file. Default: BERT's input embeddings.")]
Bert = Annotated[str | None, typer.Option(help="Model name or folder. Default: BERT, uncased.")]
Views = Annotated[
    list[str] | None,
    typer.Option("--view", help="words, pairs, characters, fragments, skeleton or shape; repeatable. Default: all."),
]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1)]
Json = Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")]
Plot = Annotated[Path | None, typer.Option(help="Draw the confusion matrix in this .png, .svg or .pdf file.")]


def register(app: typer.Typer) -> None:
    commands = group(app, "l1", "Identify writers' first languages, offline, for research on a corpus.")
    for command in (train, evaluate, predict, cross_validate, split_reddit):
        commands.command()(command)


def train(
    data: Data,
    out: Annotated[Path, typer.Option(help="The model folder to write.")],
    model: KindName = "hybrid",
    embeddings: EmbeddingsName = "fixed",
    vectors: Vectors = None,
    bert: Bert = None,
    view: Views = None,
    units: Annotated[int, typer.Option(min=4, max=2048, help="Of the GRU that reads words.")] = 256,
    epochs: Annotated[int, typer.Option(min=1, help="At most.")] = 30,
    patience: Annotated[int, typer.Option(min=1, help="Stop after this many epochs with no gain.")] = 3,
    batch_size: Annotated[int, typer.Option(min=1)] = 32,
    learning_rate: Annotated[float, typer.Option(min=0, max=1)] = 0.002,
    validation_share: Annotated[float, typer.Option(min=0, max=0.5, help="Kept from the network.")] = 0.1,
    seed: Seed = 0,
    device: options.Device = None,
    field: Fields = None,
    labels: Key = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Train a model on labelled documents."""
    extras.require("l1", "l1")
    from nativelike.model.l1 import folder, training
    from nativelike.model.l1.recipe import Embeddings, Kind, Recipe, parse_views

    recipe = Recipe(
        kind=Kind(model),
        views=parse_views(view),
        embeddings=Embeddings(embeddings),
        vectors=vectors,
        bert=bert,
        units=units,
        epochs=epochs,
        patience=patience,
        batch_size=batch_size,
        learning_rate=learning_rate,
        validation_share=validation_share,
        seed=seed,
        device=device or "auto",
    )
    faults = Faults()
    documents = l1_files.read_documents(data, field, labels, encoding, faults, labelled=True)
    l1_files.check_writable(out)
    trained = training.train(documents, recipe)
    folder.save(trained, out)
    print(json.dumps({"model": model, "documents": len(documents), "labels": trained.labels, **trained.figures}))
    faults.exit_if_any()


def evaluate(
    model: Folder,
    data: Data,
    json_: Json = False,
    plot: Plot = None,
    device: options.Device = None,
    field: Fields = None,
    labels: Key = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Measure a model on labelled documents. The confusion matrix goes to DIR/confusion.png, or to --plot."""
    extras.require("l1", "l1")
    from nativelike.model.l1 import folder
    from nativelike.model.l1.evaluation import Confusion
    from nativelike.model.l1.inli import respell

    l1_files.check_plot(plot)
    faults = Faults()
    documents = l1_files.read_documents(data, field, labels, encoding, faults, labelled=True)
    identifier = folder.load(model, device or "auto")
    true = respell((str(document.label) for document in documents), identifier.labels)
    if unknown := sorted(set(true) - set(identifier.labels)):
        typer.echo(f"note: the model was not trained on {', '.join(unknown)}; those count as wrong", err=True)
    predictions = identifier.predict([document.text for document in documents])
    plot = plot or (model / "confusion.png" if os.access(model, os.W_OK) else None)
    l1_files.report(Confusion.of(true, [p.label for p in predictions]), json_, plot)
    faults.exit_if_any()


def predict(
    model: Folder,
    data: Data,
    format: Annotated[
        l1_files.Format, typer.Option(help="inli is lines of a file name, a tab and a code.")
    ] = l1_files.Format.JSONL,
    out: Annotated[Path | None, typer.Option(help="Default: standard output.")] = None,
    explain: Annotated[Path | None, typer.Option(metavar="PAGE.html", help="Also write a page of attention.")] = None,
    device: options.Device = None,
    field: Fields = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Predict each document's first language, and count the predictions on standard error."""
    extras.require("l1", "l1")
    from nativelike.model.l1 import folder, page

    if data.resolve() in (path.resolve() for path in (out, explain) if path):
        raise NativelikeError(f"{data}: is the input, and would be overwritten")
    faults = Faults()
    documents = l1_files.read_documents(data, field, None, encoding, faults, labelled=False)
    identifier = folder.load(model, device or "auto")
    if explain and not identifier.han:
        raise NativelikeError("--explain shows attention, which an ngram model lacks; train a han or a hybrid")
    predicted = list(zip(documents, identifier.predict([document.text for document in documents]), strict=True))
    with open_output(out) if out else nullcontext(sys.stdout) as file:
        l1_files.write_predictions(predicted, identifier.labels, format, file)
    if explain:
        with open_output(explain) as file:
            file.writelines(page.explain(identifier, predicted))
    for label, count in Counter(prediction.label for _, prediction in predicted).most_common():
        typer.echo(f"{count:7,} {count / len(predicted):6.1%}  {label}", err=True)
    faults.exit_if_any()


def cross_validate(
    data: Data,
    model: KindName = "ngram",
    folds: Annotated[int, typer.Option(min=2)] = 5,
    embeddings: EmbeddingsName = "fixed",
    vectors: Vectors = None,
    bert: Bert = None,
    view: Views = None,
    seed: Seed = 0,
    json_: Json = False,
    plot: Plot = None,
    device: options.Device = None,
    field: Fields = None,
    labels: Key = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Measure a kind of model on data that has no test set."""
    extras.require("l1", "l1")
    from nativelike.model.l1 import training
    from nativelike.model.l1.evaluation import Confusion
    from nativelike.model.l1.recipe import Embeddings, Kind, Recipe, parse_views

    l1_files.check_plot(plot)
    recipe = Recipe(
        Kind(model), parse_views(view), Embeddings(embeddings), vectors, bert, seed=seed, device=device or "auto"
    )
    faults = Faults()
    documents = l1_files.read_documents(data, field, labels, encoding, faults, labelled=True)
    predicted = training.cross_validate(documents, recipe, folds)
    l1_files.report(Confusion.of([str(document.label) for document in documents], predicted), json_, plot)
    faults.exit_if_any()


def split_reddit(
    corpus: Annotated[Path, typer.Argument(help="An L2-Reddit folder, of europe/ and other/COUNTRY.tsv files.")],
    out: Annotated[Path, typer.Option(help="The folder for train.jsonl, test-europe.jsonl and test-other.jsonl.")],
    languages: Annotated[int, typer.Option(min=2, help="Those with most authors.")] = 10,
    authors: Annotated[int, typer.Option(min=4, help="Of each language in europe/, at most.")] = 1000,
    sentences: Annotated[int, typer.Option(min=1, max=200, help="Of each author, at most.")] = 100,
    seed: Seed = 0,
) -> None:
    """Turn the L2-Reddit corpus into a training set and two test sets that share no author."""
    from nativelike.model.l1.reddit import split_by_author

    l1_files.check_writable(out)
    for name, documents in split_by_author(corpus, languages, authors, sentences, seed).items():
        with open_output(out / f"{name}.jsonl") as file:
            file.writelines(json.dumps({"id": d.id, "l1": d.label, "text": d.text}) + "\n" for d in documents)
        print(f"{out / name}.jsonl: {len(documents):,} authors")
