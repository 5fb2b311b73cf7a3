"""JSON of any length, read a value at a time."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from nativelike.model import NativelikeError
from nativelike.stream.platforms.files.lines import HOPELESS_CHARACTERS, MAX_LINE_CHARACTERS

_SPACE = re.compile(r"[\s\ufeff]*+")
_STRING_BODY = re.compile(r'(?:[^"\\]++|\\.)*+', re.DOTALL)
_DECODER = json.JSONDecoder(strict=False)
_MOST_OPEN = 12
MOST_SKIPPED = 100_000
"""Parts are read one by one, which is too slow for millions that are not records."""


@dataclass(frozen=True)
class Long:
    """A value that is too long to hold. Its parts can be read once, and only until its parent's next part is."""

    kind: type
    parts: Iterator[Any]
    """A list's items, or a dict's keys with their values. A string has none."""


def read_values(pieces: Iterator[str], name: str) -> Iterator[Any]:
    """The values at the top of a file. What precedes a fault is given before NativelikeError is raised."""
    return _Reader(pieces, name).values()


class _Reader:
    def __init__(self, pieces: Iterator[str], name: str) -> None:
        self._pieces, self._name = pieces, name
        self._text, self._at, self._lines, self._column, self._ended = "", 0, 0, 0, False
        self._strays = 0

    def values(self) -> Iterator[Any]:
        while self._next():
            yield (value := self._value(0))
            _finish(value)

    def _value(self, depth: int) -> Any:
        first = self._next()
        try:
            value, self._at = _DECODER.raw_decode(self._text, self._at)
        except json.JSONDecodeError as error:
            # It is cut off, or has a fault that its parts will lead to.
            if first in ("[", "{") and depth < _MOST_OPEN:
                return Long(list if first == "[" else dict, self._parts(first == "{", depth + 1))
            if first == '"' and error.pos == self._at and not self._ended:
                return self._skip_string()
            self._at = error.pos
            raise self._fault(error.msg.removesuffix(" at") if first else "it ends early") from None
        except (RecursionError, ValueError):
            raise NativelikeError(f"{self._name}: the JSON is nested too deeply or holds too long a number") from None
        return value

    def _parts(self, keyed: bool, depth: int) -> Iterator[Any]:
        self._at += 1
        end = "}" if keyed else "]"
        while self._next() != end:
            if keyed:
                if self._next() != '"':
                    raise self._fault("expecting a name in double quotes")
                key = self._value(depth)
                self._take(":")
            value = self._value(depth)
            self._strays += not (value and isinstance(value, dict))
            if self._strays > MOST_SKIPPED:
                raise NativelikeError(f"{self._name}: over {MOST_SKIPPED:,} of its values are not records")
            yield (key, value) if keyed else value
            _finish(value)
            if self._next() != end:
                self._take(",")
        self._at += 1

    def _skip_string(self) -> Long:
        self._at += 1
        for _ in range(HOPELESS_CHARACTERS // MAX_LINE_CHARACTERS // 2):
            self._skip(_STRING_BODY)
            if self._text.startswith('"', self._at):
                self._at += 1
                return Long(str, iter(()))
            self._fill()
        raise self._fault("a string does not end, or is far too long")

    def _take(self, mark: str) -> None:
        if (found := self._next()) != mark:
            raise self._fault(f"expecting {mark!r}" if found else "it ends early")
        self._at += 1

    def _next(self) -> str:
        """The next character that is not a space, or "" at the end."""
        for _ in range(HOPELESS_CHARACTERS // MAX_LINE_CHARACTERS // 2):
            self._skip(_SPACE)
            if self._ended or len(self._text) - self._at >= MAX_LINE_CHARACTERS:
                return self._text[self._at : self._at + 1]
            self._fill()
        raise self._fault("far too much blank space")

    def _skip(self, pattern: re.Pattern[str]) -> None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()

    def _fill(self) -> None:
        self._lines, self._column = self._position()
        parts = [self._text[self._at :]]
        size = len(parts[0])
        while size < 2 * MAX_LINE_CHARACTERS and not self._ended:
            parts.append(piece := next(self._pieces, ""))
            size, self._ended = size + len(piece), not piece
        self._text, self._at = "".join(parts), 0

    def _position(self) -> tuple[int, int]:
        lines = self._text.count("\n", 0, self._at)
        column = self._at - self._text.rfind("\n", 0, self._at) - 1
        return self._lines + lines, column if lines else self._column + column

    def _fault(self, cause: str) -> NativelikeError:
        line, column = self._position()
        return NativelikeError(f"{self._name}: not valid JSON: {cause}, at line {line + 1}, column {column + 1}")


def _finish(value: Any) -> None:
    if isinstance(value, Long):
        for _ in value.parts:
            pass
