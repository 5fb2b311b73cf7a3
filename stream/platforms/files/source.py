"""Comments from files and standard input."""

import json
import re
import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from threading import Event, Thread

from nativelike.model import NativelikeError
from nativelike.model.results import Markup
from nativelike.stream.parsing import Parser
from nativelike.stream.platforms.files import formats, slack_export
from nativelike.stream.platforms.files.formats import InputFormat
from nativelike.stream.platforms.files.lines import COMPRESSED, MAX_LINE_CHARACTERS, read_pieces, whole_lines
from nativelike.stream.platforms.files.wrapped import wraps_records
from nativelike.stream.platforms.source import Batch, Inbox
from nativelike.stream.records import Comment, Unreadable

_LINE_READERS = {
    InputFormat.JSONL: formats.read_jsonl,
    InputFormat.CSV: formats.read_csv,
    InputFormat.TEXT: formats.read_text,
    InputFormat.DOCUMENT: formats.read_document,
}
_SUFFIXES = {".csv": InputFormat.CSV, ".tsv": InputFormat.CSV} | dict.fromkeys(
    (".md", ".html", ".htm"), InputFormat.DOCUMENT
)
_JSON_LINES = (".jsonl", ".ndjson")
_CSV_HEADER = re.compile(r'(?i)"?(id"?[,;\t](.*[,;\t])?"?(text|body|comment|content|message)\b|AuthorID"?,"?Author\b)')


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
    path, parser = str(path), parser or Parser()
    name, suffix = "stdin" if path == "-" else path, _suffix(path)
    if path.lower().endswith(".zip") and not follow:
        yield from slack_export.read_zip(path, parser, encoding)
        return
    if suffix in (".html", ".htm") and parser.markup is Markup.REDDIT:
        parser = replace(parser, markup=Markup.HTML)
    pieces = read_pieces(path, encoding, follow)
    if format is InputFormat.AUTO:
        head = []
        for piece in pieces:
            head.append(piece)
            if piece.strip() or len(piece) > MAX_LINE_CHARACTERS:
                break
        format = _SUFFIXES.get(suffix) or _guess(suffix, head[-1] if head else "", parser)
        pieces = chain(head, pieces)
    if format is InputFormat.JSON:
        yield from formats.read_json(pieces, name, parser, partial(slack_export.place_of, path))
    else:
        yield from _LINE_READERS[format](whole_lines(pieces, name), name, parser)


def _suffix(path: str) -> str:
    name = Path(path.lower())
    return Path(name.stem).suffix if name.suffix in COMPRESSED else name.suffix


def _guess(suffix: str, first: str, parser: Parser) -> InputFormat:
    line = first.strip()
    if re.match(r"\{$|\[\s*(\{|\]?$)", line):
        return InputFormat.JSON
    if suffix in _JSON_LINES:
        return InputFormat.JSONL
    if line.startswith("{"):
        if line.endswith(("[", "{", ",")) or (len(first) > MAX_LINE_CHARACTERS and re.search(r":\s*\[\s*\{", line)):
            return InputFormat.JSON
        with suppress(ValueError, RecursionError):
            if wraps_records(json.loads(line, strict=False), parser):
                return InputFormat.JSON
        return InputFormat.JSONL
    if suffix == ".json":
        return InputFormat.JSON if line.startswith("[") else InputFormat.JSONL
    return InputFormat.CSV if _CSV_HEADER.match(line[:2000]) else InputFormat.TEXT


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
