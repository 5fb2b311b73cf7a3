"""Glossaries as CSV or TSV files."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from nativelike.model.errors import NativelikeError
from nativelike.model.glossary.entry import COLUMNS, Entry
from nativelike.model.spreadsheet import original_cell, safe_cell

FORMAT = 1
_VERSION = re.compile(r"# nativelike glossary, format (\d+)")
_HEADER = re.compile(r"""(?=.*\bmeaning\b)(?:.*([,;\t|]))?[ "']*form[ "']*([,;\t|])?.*""", re.IGNORECASE)


def read_entries(path: Path | str) -> tuple[list[Entry], list[str]]:
    """The good rows, and a line about each bad one. A file that states no format is read as format 1."""
    try:
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            lines = file.readlines()
    except OSError as error:
        raise NativelikeError(f"{path}: {error.strerror}") from error
    except UnicodeError as error:
        raise NativelikeError(f"{path}: not UTF-8 text; save it as CSV UTF-8") from error

    for skipped, line in enumerate(lines[:50]):
        if (version := _VERSION.search(line)) and int(version[1]) != FORMAT:
            raise NativelikeError(f"{path}: glossary format {version[1]} needs a newer nativelike")
        if (header := _HEADER.match(line)) and (delimiter := header[1] or header[2]):
            return _read_table(lines[skipped:], delimiter, f"{path}:", skipped)
    raise NativelikeError(f"{path}: no header row with the columns form and meaning")


def _read_table(lines: list[str], delimiter: str, place: str, skipped: int) -> tuple[list[Entry], list[str]]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    entries: list[Entry] = []
    errors: list[str] = []
    names: list[str] = []
    while True:
        line = skipped + reader.line_num + 1
        try:
            cells = next(reader)
            if not names:
                names = [cell.strip().lower() for cell in cells]
            elif any(cells[len(names) :]):
                raise NativelikeError(f"more cells than columns; put quotes round a cell that holds {delimiter!r}")
            elif "".join(cells).strip() and [cell.lower() for cell in cells[:2]] != names[:2]:
                entries.append(Entry.from_row({n: original_cell(c) for n, c in zip(names, cells, strict=False) if c}))
        except StopIteration:
            return entries, errors
        except (NativelikeError, csv.Error) as error:
            errors.append(f"{place}{line}: {error}")


def write_entries(entries: Iterable[Entry], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(COLUMNS)
    writer.writerows([safe_cell(cell) for cell in entry.to_row().values()] for entry in entries)
