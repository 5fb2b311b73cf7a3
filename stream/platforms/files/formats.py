"""How lines become records: JSON Lines, a JSON array, CSV and plain text."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from enum import StrEnum
from functools import cache, partial
from itertools import chain, islice, tee
from typing import Any

from nativelike.model import MAX_CHARACTERS, NativelikeError
from nativelike.model.results import Markup
from nativelike.model.text.tables import SURE, Table, read_table
from nativelike.stream.parsing import OTHER_TEXT_NAMES, Parser, choose_among
from nativelike.stream.platforms.files import exports
from nativelike.stream.platforms.files.json_values import MOST_SKIPPED, Long, read_values
from nativelike.stream.platforms.files.lines import MAX_LINE_CHARACTERS
from nativelike.stream.platforms.files.wrapped import listings
from nativelike.stream.records import DEFAULT_COMMUNITY, Comment, Unreadable

Records = Iterator[Comment | Unreadable]
_BAD_BYTES = re.compile("[\udc80-\udcff\0]")
_BAD_ENCODING = "not valid text in this encoding; save the file as UTF-8 or give --encoding"
_TOO_LONG = f"far over the limit of {MAX_CHARACTERS:,} characters"
_INDENT = re.compile(r"(?:[ \xa0]*\t|[ \xa0]{4})[ \xa0\t]*")
_WORD_JOINER = "\u2060"
_SAMPLE_ROWS = 20


class InputFormat(StrEnum):
    AUTO = "auto"
    JSONL = "jsonl"
    JSON = "json"
    CSV = "csv"
    TEXT = "text"
    """One comment a line."""
    DOCUMENT = "document"
    """The whole input is one comment."""


def _fault(raw: str, place: str, parser: Parser) -> Unreadable | None:
    if len(raw) > MAX_LINE_CHARACTERS:
        return parser.unreadable(place, _TOO_LONG)
    return parser.unreadable(place, _BAD_ENCODING, raw) if _BAD_BYTES.search(raw) else None


def read_jsonl(lines: Iterator[str], name: str, parser: Parser) -> Records:
    for number, line in enumerate(lines, 1):
        # Joining files leaves byte order marks in the middle.
        if line := line.lstrip("\ufeff").rstrip("\r\n") if line.strip() else "":
            yield _fault(line, f"{name}:{number}", parser) or parser.from_json(line, f"{name}:{number}")


def read_text(lines: Iterator[str], name: str, parser: Parser) -> Records:
    for number, line in enumerate(lines, 1):
        if line.strip():
            place, text = f"{name}:{number}", line.rstrip("\r\n")
            if parser.markup is Markup.REDDIT and (indent := _INDENT.match(text)):
                # Markdown would take the line for code. Invisible characters in its place keep the offsets.
                text = _WORD_JOINER * indent.end() + text[indent.end() :]
            yield _fault(line, place, parser) or parser.from_object({parser.names("text")[0]: text}, place)


def read_document(lines: Iterator[str], name: str, parser: Parser) -> Records:
    parts, size = [], 0
    for line in lines:
        parts.append(line)
        if (size := size + len(line)) > MAX_LINE_CHARACTERS:
            break
    text = "".join(parts)
    yield _fault(text, name, parser) or parser.from_object({parser.names("text")[0]: text}, name)


def read_json(pieces: Iterator[str], name: str, parser: Parser, slack: Callable[[], exports.SlackPlace]) -> Records:
    """`slack` is called only if the file turns out to be a day of a Slack channel."""
    number, slack = 0, cache(slack)
    for value in read_values(_valid(pieces, name), name):
        for listing in listings(value, name, parser):
            for item in listing.items:
                place = f"{name}:{(number := number + 1)}"
                if isinstance(item, Long):
                    # Reading it to its end raises if it is not long but damaged.
                    if sum(1 for _ in islice(item.parts, MOST_SKIPPED)) == MOST_SKIPPED:
                        raise NativelikeError(f"{place}: {_TOO_LONG}")
                    yield parser.unreadable(place, _TOO_LONG)
                else:
                    yield from _record(item, place, parser, exports.converter(listing.about, item, slack))


def _valid(pieces: Iterator[str], name: str) -> Iterator[str]:
    for piece in pieces:
        if _BAD_BYTES.search(piece):
            raise NativelikeError(f"{name}: {_BAD_ENCODING}")
        yield piece


def _record(data: Any, place: str, parser: Parser, convert: exports.Convert | None) -> Records:
    if convert is None or "text" in (parser.fields or ()):
        yield parser.from_object(data, place)
    elif record := convert(data):
        # What the user named wins over what the export says.
        record |= {field: parser.field(data, field) for field in parser.fields or ()}
        if parser.community != DEFAULT_COMMUNITY:
            record["community"] = parser.community
        if parser.markup is not Markup.REDDIT:
            record["markup"] = parser.markup
        yield replace(parser, fields=None).from_object(record, place)


def read_csv(lines: Iterator[str], name: str, parser: Parser) -> Records:
    lines, ahead = tee(lines)
    table = read_table(lines, partial(_rank, parser), tabs=".tsv" in name.lower())
    if table is None:
        if head := [line for line in islice(ahead, _SAMPLE_ROWS) if line.strip()]:
            raise NativelikeError(f"{name}: {_no_header(head, parser)}")
        return
    del ahead
    convert = exports.table_converter(table.columns, name)
    for number, cells, raw, fault in _with_one_text(table, name, parser).rows:
        place = f"{name}:{number}"
        if unreadable := _fault(raw, place, parser) or (fault and parser.unreadable(place, fault, raw)):
            yield unreadable
        else:
            yield from _record(dict(zip(table.columns, cells, strict=False)), place, parser, convert)


def _rank(parser: Parser, cells: list[str]) -> int:
    """A title above the table may well be "Title" or "Comment", so such a row gives way to a better one."""
    names = set(cells)
    known = len(names & parser.known_names)
    if any(name.lower() in names for name in parser.names("text")):
        return SURE + known
    if names.intersection(parser.other_text_names):
        return SURE + known if known else 2
    return int(any(name.lower() in names for name in parser.names("title")))


def _no_header(head: list[str], parser: Parser) -> str:
    if any("\0" in line for line in head):
        return _BAD_ENCODING
    widest = max((re.split(r"[,;\t|]", line[:2000]) for line in head[:3]), key=len)
    columns = ", ".join(repr(cell.strip(' "\r\n')[:30]) for cell in widest[:12])
    return f'no header row with a "{parser.names("text")[0]}" column; name one of {columns} with --field text=COLUMN'


def _with_one_text(table: Table, name: str, parser: Parser) -> Table:
    """Refuses the whole table if its text could be in several columns, so that its rows cannot be read two ways."""
    if any(text.lower() in table.columns for text in parser.names("text")):
        return table
    rows, candidates = table.rows, [column for column in table.columns if column in OTHER_TEXT_NAMES]
    if not candidates:
        sample = list(islice(rows, _SAMPLE_ROWS))
        records: list[Mapping[str, str]] = [dict(zip(table.columns, row[1], strict=False)) for row in sample]
        candidates = list(dict.fromkeys(column for record in records for column in parser.text_candidates(record)))
        rows = chain(sample, rows)
    if len(candidates) > 1:
        raise NativelikeError(f"{name}: {choose_among(candidates)}")
    return Table(table.columns, rows)
