"""What the commands that work on files, without Redis, have in common."""

import atexit
import gc
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, TextIO

from nativelike.model import NativelikeError
from nativelike.stream.platforms.source import Source
from nativelike.stream.records import Comment, Unreadable

if TYPE_CHECKING:
    from nativelike.model import Detector
    from nativelike.workers.settings import Settings


def load_detector(settings: "Settings") -> "Detector":
    # Start-up makes a million objects that never die; searching them for cycles would add a third to it.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    from nativelike.workers.settings.detector import detector_for

    return detector_for(settings)


def open_output(path: Path) -> TextIO:
    try:
        return path.open("w", encoding="utf-8", errors="replace", newline="")
    except OSError as error:
        raise NativelikeError(f"{path}: {error.strerror}") from error


class Faults:
    """Reports each bad record as it is met, so that the command can go on with the good ones and fail at the end."""

    def __init__(self) -> None:
        self.count = 0

    def report(self, faults: Iterable[object]) -> None:
        for fault in faults:
            self.count += 1
            print(f"error: {fault}", file=sys.stderr)

    def comments(self, source: Source) -> Iterator[list[Comment]]:
        """The source's good records, in batches of whatever has arrived."""
        for batch in source.batches(Event()):
            self.report(item for item in batch.items if isinstance(item, Unreadable))
            if comments := [item for item in batch.items if isinstance(item, Comment)]:
                yield comments

    def exit_if_any(self) -> None:
        if self.count:
            sys.exit(1)
