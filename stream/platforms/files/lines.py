"""The lines of a file that may be compressed, growing or standard input."""

import codecs
import gzip
import io
import os
import sys
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from threading import Event
from typing import Any, TextIO
from zipfile import BadZipFile

import zstandard

from nativelike.model import NativelikeError

COMPRESSED = (".gz", ".zst", ".zip")
MAX_LINE_CHARACTERS = 2_000_000
HOPELESS_CHARACTERS = 50_000_000
"""Past this a line is not even skipped: a few compressed kilobytes could otherwise fill zstd's whole window."""
_REDDIT_DUMP_WINDOW = 2**31
_ZSTD_BYTES = 512
"""Four bytes can stand for 128 kB, and whatever is fed to the decompressor comes out at once."""


def read_pieces(path: str | zipfile.Path, encoding: str = "utf-8", follow: Event | None = None) -> Iterator[str]:
    """Lines with their endings, one over MAX_LINE_CHARACTERS in several pieces. Bad bytes become surrogates.

    With `follow`, waits for whole new lines until it is set, and starts again if the file is rotated or emptied.
    """
    if follow and str(path).lower().endswith(COMPRESSED):
        raise NativelikeError(f"{path}: a compressed file cannot be followed")
    try:
        while True:
            with _open(path, encoding) as file:
                yield from _pieces(file, str(path), follow if path != "-" else None)
            if follow is None or follow.is_set() or path == "-":
                return
    except LookupError:
        raise NativelikeError(f"unknown encoding {encoding!r}") from None
    # zipfile raises RuntimeError for a password, or a method that it lacks.
    except (OSError, EOFError, UnicodeError, RuntimeError, zlib.error, zstandard.ZstdError, BadZipFile) as error:
        raise NativelikeError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from None


def whole_lines(pieces: Iterator[str], name: str) -> Iterator[str]:
    """A line over MAX_LINE_CHARACTERS is cut to its first piece, which is just past that."""
    for number, line in enumerate(pieces, 1):
        piece, length = line, len(line)
        while len(piece) > MAX_LINE_CHARACTERS and not piece.endswith(("\n", "\r")):
            piece = next(pieces, "")
            if (length := length + len(piece)) > HOPELESS_CHARACTERS:
                raise NativelikeError(f"{name}: line {number} has over {HOPELESS_CHARACTERS:,} characters")
        yield line


def _open(path: str | zipfile.Path, encoding: str) -> TextIO:
    encoding = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    raw: Any
    if isinstance(path, zipfile.Path):
        raw = path.open("rb")
    elif path == "-":
        # A reader of its own: a thread blocked on sys.stdin's would hold its lock while the interpreter exits.
        raw = io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False))
    elif path.lower().endswith(".gz"):
        raw = gzip.open(path)  # noqa: SIM115
    elif path.lower().endswith(".zst"):
        raw = io.BufferedReader(_Zstd(Path(path).open("rb")))  # noqa: SIM115
    else:
        raw = Path(path).open("rb")  # noqa: SIM115
    return io.TextIOWrapper(raw, encoding, errors="surrogateescape", newline="")


def _pieces(file: TextIO, path: str, follow: Event | None) -> Iterator[str]:
    line = ""
    while True:
        line += (piece := file.readline(MAX_LINE_CHARACTERS + 1 - len(line)))
        if piece.endswith(("\n", "\r")) or len(line) > MAX_LINE_CHARACTERS:
            yield line
            line = ""
        elif not piece:
            if follow is None or _replaced(file, path):
                break
            if follow.wait(0.05):
                return
    if line:
        yield line


def _replaced(file: TextIO, path: str) -> bool:
    try:
        now = Path(path).stat()
    except FileNotFoundError:
        return False
    return now.st_ino != os.fstat(file.fileno()).st_ino or now.st_size < os.lseek(file.fileno(), 0, os.SEEK_CUR)


class _Zstd(io.RawIOBase):
    """zstandard's own reader takes a download that was cut short for a whole file; this one raises."""

    def __init__(self, file: io.BufferedReader) -> None:
        self._file = file
        self._decompressor = zstandard.ZstdDecompressor(max_window_size=_REDDIT_DUMP_WINDOW)
        self._frame: Any = None
        self._ready = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._ready:
            between_frames = self._frame is None or self._frame.eof
            data = (self._frame and between_frames and self._frame.unused_data) or self._file.read(_ZSTD_BYTES)
            if not data:
                if between_frames:
                    return 0
                raise EOFError("the compressed data ends early")
            if between_frames:
                self._frame = self._decompressor.decompressobj(write_size=16384)
            self._ready = memoryview(self._frame.decompress(data))
        size = min(len(buffer), len(self._ready))
        buffer[:size], self._ready = self._ready[:size], self._ready[size:]
        return size

    def close(self) -> None:
        self._file.close()
        super().close()
