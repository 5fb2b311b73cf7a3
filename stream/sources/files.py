"""Comments from files and standard input."""

import re
import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from threading import Event, Thread

from nativelike.model import NativelikeError
from nativelike.stream.parsing import Parser
from nativelike.stream.records import Comment, Unreadable
from nativelike.stream.sources import Batch, Inbox, formats
from nativelike.stream.sources.formats import InputFormat
from nativelike.stream.sources.lines import COMPRESSED, read_lines

_READERS = {
    InputFormat.JSONL: formats.read_jsonl,
    InputFormat.JSON: formats.read_json,
    InputFormat.CSV: formats.read_csv,
    InputFormat.TEXT: formats.read_text,
    InputFormat.DOCUMENT: formats.read_document,
}
_SUFFIXES = {
    ".jsonl": InputFormat.JSONL,
    ".ndjson": InputFormat.JSONL,
    ".csv": InputFormat.CSV,
    ".tsv": InputFormat.CSV,
    ".md": InputFormat.DOCUMENT,
}


def read_records(
    path: str | Path,
    *,
    format: InputFormat = InputFormat.AUTO,
    parser: Parser | None = None,
    encoding: str = "utf-8",
    follow: Event | None = None,
) -> Iterator[Comment | Unreadable]:
    """One item for each record of a file, in order; `-` is standard input.

    A bad record is an Unreadable. NativelikeError is raised only if the file, or the rest of it, cannot be read.
    """
    path = str(path)
    lines = read_lines(path, encoding, follow)
    if format is InputFormat.AUTO:
        head = []
        for line in lines:
            head.append(line)
            if line.strip():
                break
        format = _guess(path, head[-1].strip() if head else "")
        lines = chain(head, lines)
    yield from _READERS[format](lines, "stdin" if path == "-" else path, parser or Parser())


def _guess(path: str, first_line: str) -> InputFormat:
    name = Path(path.lower())
    suffix = Path(name.stem).suffix if name.suffix in COMPRESSED else name.suffix
    if suffix not in (".csv", ".tsv", ".md") and re.match(r"\{$|\[\s*(\{|\]?$)", first_line):
        return InputFormat.JSON
    if suffix in _SUFFIXES:
        return _SUFFIXES[suffix]
    if suffix == ".json" or first_line.startswith("{"):
        return InputFormat.JSONL
    return InputFormat.CSV if re.match(r'(?i)"?id"?[,;\t](.*[,;\t])?"?(text|body)\b', first_line) else InputFormat.TEXT


@dataclass
class FileSource:
    paths: Sequence[str | Path]
    format: InputFormat = InputFormat.AUTO
    parser: Parser = field(default_factory=Parser)
    encoding: str = "utf-8"
    follow: bool = False
    rate: float | None = None
    """Records a second from each file, to replay it as if it were live."""
    name: str = "file"

    def batches(self, stop: Event) -> Generator[Batch, None, None]:
        # Reading happens in threads, so that a quiet pipe holds back neither a part-filled batch nor a stop.
        inbox, closed = Inbox(), Event()
        groups = [[path] for path in self.paths] if self.follow else [list(self.paths)]
        readers: list[Future[None]] = [Future() for _ in groups]
        for paths, done in zip(groups, readers, strict=True):
            Thread(target=self._read, args=(paths, inbox, closed, done), daemon=True).start()
        try:
            while not stop.is_set():
                ended = [reader for reader in readers if reader.done()]
                items = inbox.take(timeout=0 if len(ended) == len(readers) else 0.1)
                yield Batch(items, keep_both=True)
                if not items and len([reader.result() for reader in ended]) == len(readers):
                    return
        finally:
            closed.set()

    def _read(self, paths: Sequence[str | Path], inbox: Inbox, closed: Event, done: Future[None]) -> None:
        try:
            due = time.monotonic()
            for item in chain.from_iterable(self._records(path, closed) for path in paths):
                if self.rate:
                    closed.wait(max(0, due - time.monotonic()))
                    due = max(due, time.monotonic() - 1) + 1 / self.rate
                if not inbox.put(item, closed):
                    break
        except Exception as error:
            done.set_exception(error)
        else:
            done.set_result(None)

    def _records(self, path: str | Path, closed: Event) -> Iterator[Comment | Unreadable]:
        follow = closed if self.follow else None
        try:
            yield from read_records(path, format=self.format, parser=self.parser, encoding=self.encoding, follow=follow)
        except NativelikeError as error:
            if len(self.paths) == 1:
                raise
            yield Unreadable(str(path), str(error).removeprefix(f"{path}: "))
