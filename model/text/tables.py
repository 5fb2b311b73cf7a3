"""Reading CSV and TSV as people save them: with titles above the header, any common separator, and stray quotes."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

HEADER_LINES = 50
"""How far down a header is looked for."""
SURE = 100
"""The rank of a row that is the header whatever follows it."""
_LONGEST_CELL = 4_000_000
_MOST_LINES_IN_A_ROW = 60_000

Row = tuple[int, list[str], str, str]
"""Its first line's number, its cells, its text, and why it cannot be read, if so."""


@dataclass(frozen=True)
class Table:
    columns: list[str]
    """In lower case."""
    rows: Iterator[Row]
    """Without blank rows and repeats of the header."""


def read_table(lines: Iterator[str], rank: Callable[[list[str]], int], *, tabs: bool = False) -> Table | None:
    """The table under the first row of the highest rank, or None if every row has rank 0.

    `rank` is given a row's cells in lower case. `tabs` prefers them where several separators would do.
    """
    csv.field_size_limit(_LONGEST_CELL)
    seen: list[str] = []
    best, header = 0, None
    for line in islice(lines, HEADER_LINES):
        seen.append(line)
        for separator in "\t,;|" if tabs else ",;\t|":
            cells = _names(next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
            # A row with a number in it is data, even if another of its cells reads "text".
            if (found := rank(cells)) > best and not (best and any(map(str.isdigit, cells))):
                best, header = found, (cells, separator, len(seen))
        if best >= SURE:
            break
    if header is None:
        return None
    columns, separator, number = header
    return Table(columns, _rows(chain(seen[number:], lines), columns, separator, number))


def _names(cells: list[str]) -> list[str]:
    return [cell.strip(" \t\xa0\ufeff'\"").lower() for cell in cells]


def _rows(lines: Iterator[str], columns: list[str], separator: str, number: int) -> Iterator[Row]:
    """A stray quote swallows the rows after it, so those are read again, and it costs only its own row."""
    taken: list[str] = []
    again: list[str] = []

    def feed() -> Iterator[str]:
        while len(taken) < _MOST_LINES_IN_A_ROW:
            # A quote left open here would run on to the same fault as the first did. Following each takes n² steps.
            if taken and again:
                return
            if (line := again.pop() if again else next(lines, None)) is None:
                return
            taken.append(line)
            yield line

    def reader() -> Iterator[list[str]]:
        return csv.reader(feed(), delimiter=separator, strict=True, skipinitialspace=True)

    rows, width = reader(), len(columns)
    while True:
        taken.clear()
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        if cells is None or (len(taken) > 1 and "".join(cells[width:]).strip()):
            again.extend(reversed(taken[1:]))
            del taken[1:]
            rows = reader()
            if separator != "\t":
                yield (number := number + 1), [], taken[0], "a quoted cell is not closed properly"
                continue
            cells = taken[0].rstrip("\r\n").split("\t")  # Many programs write TSV with no quoting at all.
        first, number = number + 1, number + len(taken)
        if len(cells) > width and "".join(cells[width:]).strip():
            fault = f"{len(cells)} cells under {width} headings; put quotes round a cell that holds {separator!r}"
            yield first, [], taken[0], fault
        elif "".join(cells).strip() and not (columns[0] in cells[0].lower() and _names(cells) == columns):
            yield first, cells, "".join(taken), ""
