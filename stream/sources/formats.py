"""How lines become records: JSON Lines, a JSON array, CSV and plain text."""

import csv
import json
import re
from collections.abc import Iterator
from enum import StrEnum
from itertools import chain, islice

from nativelike.model import MAX_CHARACTERS, NativelikeError
from nativelike.stream.parsing import Parser
from nativelike.stream.records import Comment, Unreadable
from nativelike.stream.sources.lines import MAX_LINE_CHARACTERS

Records = Iterator[Comment | Unreadable]
_BAD_BYTES = re.compile("[\udc80-\udcff\0]")
_MAX_JSON_CHARACTERS = 100_000_000
_HEADER_SEARCH_LINES = 20


class InputFormat(StrEnum):
    AUTO = "auto"
    JSONL = "jsonl"
    JSON = "json"
    CSV = "csv"
    TEXT = "text"
    """One comment a line."""
    DOCUMENT = "document"
    """The whole input is one comment."""


def _fault(raw: str, place: str) -> Unreadable | None:
    if len(raw) > MAX_LINE_CHARACTERS:
        return Unreadable(place, f"far over the limit of {MAX_CHARACTERS:,} characters")
    if _BAD_BYTES.search(raw):
        return Unreadable(place, "not valid text in this encoding; save the file as UTF-8 or give --encoding", raw)
    return None


def read_jsonl(lines: Iterator[str], name: str, parser: Parser) -> Records:
    for number, line in enumerate(lines, 1):
        # Joining files leaves byte order marks in the middle.
        if line := line.lstrip("\ufeff").rstrip("\r\n") if line.strip() else "":
            yield _fault(line, f"{name}:{number}") or parser.from_json(line, f"{name}:{number}")


def read_text(lines: Iterator[str], name: str, parser: Parser) -> Records:
    for number, line in enumerate(lines, 1):
        if line.strip():
            place = f"{name}:{number}"
            yield _fault(line, place) or parser.from_object({parser.names("text")[0]: line.rstrip("\r\n")}, place)


def read_document(lines: Iterator[str], name: str, parser: Parser) -> Records:
    text = _join(lines, MAX_LINE_CHARACTERS)
    yield _fault(text, name) or parser.from_object({parser.names("text")[0]: text}, name)


def read_json(lines: Iterator[str], name: str, parser: Parser) -> Records:
    text = _join(lines, _MAX_JSON_CHARACTERS)
    if len(text) > _MAX_JSON_CHARACTERS:
        raise NativelikeError(f"{name}: too large for one JSON document; save it as JSON Lines")
    if _BAD_BYTES.search(text):
        raise NativelikeError(f"{name}: not valid text in this encoding; save it as UTF-8 or give --encoding")
    try:
        data = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise NativelikeError(f"{name}: not valid JSON: {error}") from None
    for number, item in enumerate(data if isinstance(data, list) else [data], 1):
        yield parser.from_object(item, f"{name}:{number}")


def _join(lines: Iterator[str], limit: int) -> str:
    parts, size = [], 0
    for line in lines:
        parts.append(line)
        if (size := size + len(line)) > limit:
            break
    return "".join(parts)


def read_csv(lines: Iterator[str], name: str, parser: Parser) -> Records:
    csv.field_size_limit(2 * MAX_LINE_CHARACTERS)
    first = next(lines, None)
    if first is None:
        return
    header, delimiter, number = _find_header(chain([first], lines), name, parser)
    taken: list[str] = []
    again: list[str] = []

    def feed() -> Iterator[str]:
        while (line := again.pop() if again else next(lines, None)) is not None:
            taken.append(line)
            yield line

    while True:
        taken.clear()
        place = f"{name}:{number + 1}"
        try:
            row = next(csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=True), None)
        except csv.Error:
            # A stray quote swallows the rows after it, so read those again.
            again.extend(reversed(taken[1:]))
            number += 1
            if delimiter != "\t":
                yield Unreadable(place, "a quoted cell is not closed properly", taken[0])
                continue
            del taken[1:]
            row = taken[0].rstrip("\r\n").split("\t")  # Many programs write TSV with no quoting at all.
        else:
            number += len(taken)
        if row is None:
            return
        if not any(cell.strip() for cell in row) or [cell.strip().lower() for cell in row] == header:
            continue
        raw = "".join(taken)
        if any(cell.strip() for cell in row[len(header) :]):
            yield Unreadable(place, f"{len(row)} cells under {len(header)} headings; put quotes round the text", raw)
        else:
            yield _fault(raw, place) or parser.from_object(dict(zip(header, row, strict=False)), place)


def _find_header(lines: Iterator[str], name: str, parser: Parser) -> tuple[list[str], str, int]:
    """The first row that names a text column: spreadsheets put titles and blank rows above it."""
    wanted = {column.lower() for column in (*parser.names("text"), *parser.names("title"))}
    for number, line in enumerate(islice(lines, _HEADER_SEARCH_LINES), 1):
        if "\0" in line:
            raise NativelikeError(f"{name}: not valid text in this encoding; save it as UTF-8 or give --encoding")
        for delimiter in "\t,;|" if ".tsv" in name.lower() else ",;\t|":
            header = [
                cell.strip().lower()
                for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            ]
            if wanted & set(header):
                return header, delimiter, number
    column = parser.names("text")[0]
    raise NativelikeError(f'{name}: no header row with a "{column}" column; name yours with --field text=COLUMN')
