"""What the `l1` commands read and write."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, TextIO

import typer

from nativelike.model import NativelikeError
from nativelike.model.text.spreadsheet import safe_cell
from nativelike.stream.parsing import Parser
from nativelike.stream.records import Comment, Unreadable
from nativelike.workers.cli import options
from nativelike.workers.cli.offline import Faults

if TYPE_CHECKING:
    from nativelike.model.l1.documents import Document
    from nativelike.model.l1.evaluation import Confusion
    from nativelike.model.l1.identifier import Prediction

COLUMNS = {"id": ("id",), "text": ("text", "body"), "label": ("l1", "label", "language")}
PLOT_FORMATS = ("png", "svg", "pdf")


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    INLI = "inli"


@dataclass(frozen=True)
class _RowParser(Parser):
    """Reads only an id, a text and a label. A Comment has no label, so that travels as its flair."""

    def names(self, field: str) -> tuple[str, ...]:
        column = "label" if field == "flair" else field
        return (self.fields[column],) if self.fields and column in self.fields else COLUMNS.get(column, ())


def read_documents(
    path: Path, fields: list[str] | None, key: Path | None, encoding: str, faults: Faults, labelled: bool
) -> list["Document"]:
    from nativelike.model.l1.documents import Document
    from nativelike.model.l1.inli import read_folder, respell
    from nativelike.stream.platforms.files.source import read_records

    columns = options.pairs("--field", fields)
    if unknown := sorted(columns.keys() - COLUMNS.keys()):
        raise NativelikeError(f"--field: {unknown[0]!r} is not one of {', '.join(COLUMNS)}")
    if path.is_dir():
        documents, errors = read_folder(path, key)
        faults.report(errors)
        advice = "put the files in a subfolder for each label, or give --labels with their names"
    else:
        if key or path.suffix.lower() == ".xml":
            raise NativelikeError(f"{path}: for XML files and --labels, give the folder that holds the files")
        items = list(read_records(path, parser=_RowParser(fields=columns), encoding=encoding))
        faults.report(item for item in items if isinstance(item, Unreadable))
        documents = [Document(i.id, i.text, i.flair or None) for i in items if isinstance(i, Comment)]
        advice = 'add a field "l1", or name yours with --field label=NAME'

    if labelled and documents and not any(document.label for document in documents):
        raise NativelikeError(f"{path}: no labels; {advice}")
    usable = []
    for document in documents:
        if lack := "text" if not document.text.strip() else "label" if labelled and not document.label else None:
            faults.report([f"{path}: {document.id} has no {lack}"])
        else:
            usable.append(document)
    if not usable:
        raise NativelikeError(f"{path}: no documents that can be used")
    labels = [document.label or "" for document in usable]
    labels = respell(labels, (label for label, _ in Counter(labels).most_common()))
    return [Document(d.id, d.text, label or None) for d, label in zip(usable, labels, strict=True)]


def check_writable(folder: Path) -> None:
    """Before the work, not after it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise NativelikeError(f"{folder}: cannot write in this folder: {error.strerror}") from error


def check_plot(path: Path | None) -> None:
    if path and path.suffix[1:].lower() not in PLOT_FORMATS:
        raise NativelikeError(f"{path}: a plot's name must end in .{', .'.join(PLOT_FORMATS)}")


def report(confusion: "Confusion", as_json: bool, plot: Path | None) -> None:
    print(json.dumps(confusion.figures()) if as_json else confusion.table())
    if plot:
        try:
            plot.write_bytes(confusion.plot(plot.suffix[1:].lower()))
        except OSError as error:
            raise NativelikeError(f"{plot}: {error.strerror}; name another file with --plot") from error
        typer.echo(f"The confusion matrix is in {plot}", err=True)


def write_predictions(
    predicted: Iterable[tuple["Document", "Prediction"]], labels: Sequence[str], format: Format, file: TextIO
) -> None:
    from nativelike.model.l1.inli import code

    table = csv.writer(file, lineterminator="\n")
    if format is Format.CSV:
        table.writerow(["id", "l1", *(f"p({label})" for label in labels)])
    for document, prediction in predicted:
        scores = {label: round(score, 4) for label, score in prediction.scores.items()}
        match format:
            case Format.JSONL:
                print(json.dumps({"id": document.id, "l1": prediction.label, "scores": scores}), file=file)
            case Format.CSV:
                table.writerow([safe_cell(document.id), safe_cell(prediction.label), *map(scores.get, labels)])
            case Format.INLI:
                print(f"{document.id}\t{code(prediction.label)}", file=file)
