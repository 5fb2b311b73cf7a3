"""The lines of a file that may be compressed, growing or standard input."""

import codecs
import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from threading import Event
from typing import Any, TextIO

import zstandard

from nativelike.model import NativelikeError

COMPRESSED = (".gz", ".zst")
MAX_LINE_CHARACTERS = 2_000_000
_REDDIT_DUMP_WINDOW = 2**31


def read_lines(path: str, encoding: str = "utf-8", follow: Event | None = None) -> Iterator[str]:
    """Lines with their endings. One over MAX_LINE_CHARACTERS is cut just past that; bad bytes become surrogates.

    With `follow`, waits for whole new lines until it is set, and starts again if the file is rotated or emptied.
    """
    if follow and path.lower().endswith(COMPRESSED):
        raise NativelikeError(f"{path}: a compressed file cannot be followed")
    try:
        while True:
            with _open(path, encoding) as file:
                yield from _lines(file, path, follow if path != "-" else None)
            if follow is None or follow.is_set() or path == "-":
                return
    except LookupError:
        raise NativelikeError(f"unknown encoding {encoding!r}") from None
    except (OSError, EOFError, UnicodeError, zlib.error, zstandard.ZstdError) as error:
        raise NativelikeError(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}") from None


def _open(path: str, encoding: str) -> TextIO:
    encoding = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    raw: Any
    if path == "-":
        # A reader of its own: a thread blocked on sys.stdin's would hold its lock while the interpreter exits.
        raw = io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False))
    elif path.lower().endswith(".gz"):
        raw = gzip.open(path)  # noqa: SIM115
    elif path.lower().endswith(".zst"):
        raw = io.BufferedReader(_Zstd(Path(path).open("rb")))  # noqa: SIM115
    else:
        raw = Path(path).open("rb")  # noqa: SIM115
    return io.TextIOWrapper(raw, encoding, errors="surrogateescape", newline="")


def _lines(file: TextIO, path: str, follow: Event | None) -> Iterator[str]:
    line = ""
    while True:
        piece = file.readline(MAX_LINE_CHARACTERS)
        line = (line + piece)[: MAX_LINE_CHARACTERS + 1]
        if piece.endswith(("\n", "\r")):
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
            data = (self._frame and between_frames and self._frame.unused_data) or self._file.read(4096)
            if not data:
                if between_frames:
                    return 0
                raise EOFError("the compressed data ends early")
            if between_frames:
                self._frame = self._decompressor.decompressobj()
            self._ready = memoryview(self._frame.decompress(data))
        size = min(len(buffer), len(self._ready))
        buffer[:size], self._ready = self._ready[:size], self._ready[size:]
        return size

    def close(self) -> None:
        self._file.close()
        super().close()
