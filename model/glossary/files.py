"""Glossaries as CSV or TSV files."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from nativelike.model.errors import NativelikeError
from nativelike.model.glossary.entry import COLUMNS, Entry
from nativelike.model.text.spreadsheet import original_cell, safe_cell
from nativelike.model.text.tables import HEADER_LINES, SURE, read_table

FORMAT = 1
_VERSION = re.compile(r"# nativelike glossary, format (\d+)")
_REQUIRED = {"form", "meaning"}


def read_entries(path: Path | str, encoding: str = "utf-8") -> tuple[list[Entry], list[str]]:
    """The good rows, and a line about each bad one. A file that states no format is read as format 1."""
    lines = _read_lines(path, encoding)
    table = read_table(iter(lines), lambda names: SURE * _REQUIRED.issubset(names))
    for line in lines[:HEADER_LINES]:
        if (version := _VERSION.search(line)) and int(version[1]) != FORMAT:
            raise NativelikeError(f"{path}: glossary format {version[1]} needs a newer nativelike")
    if table is None:
        raise NativelikeError(f"{path}: no header row with the columns form and meaning")
    entries, errors, names = [], [], table.columns
    for number, cells, _, fault in table.rows:
        try:
            if fault:
                raise NativelikeError(fault)
            entries.append(Entry.from_row({n: original_cell(c) for n, c in zip(names, cells, strict=False) if c}))
        except NativelikeError as error:
            errors.append(f"{path}:{number}: {error}")
    return entries, errors


def _read_lines(path: Path | str, encoding: str) -> list[str]:
    try:
        with Path(path).open(encoding=encoding, newline="") as file:
            lines = file.readlines()
    except OSError as error:
        raise NativelikeError(f"{path}: {error.strerror}") from error
    except LookupError:
        raise NativelikeError(f"unknown encoding {encoding!r}") from None
    except UnicodeError as error:
        remedy = "save it as CSV UTF-8, or give --encoding (to `scan`, --glossary-encoding)"
        raise NativelikeError(f"{path}: not {encoding.upper()} text; {remedy}") from error
    return [line.removeprefix("\ufeff") for line in lines[:1]] + lines[1:]


def write_entries(entries: Iterable[Entry], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(COLUMNS)
    writer.writerows([safe_cell(cell) for cell in entry.to_row().values()] for entry in entries)
