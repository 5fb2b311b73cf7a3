"""Printing the results of the comments that this process ingests, in their order, as they arrive."""

import json
from collections import deque
from collections.abc import Sequence
from functools import partial

from rich.console import Console

from nativelike.stream.platforms.source import Source
from nativelike.stream.records import Ref, Scored
from nativelike.stream.store.queue import Outcome, Receipt
from nativelike.stream.store.results import State
from nativelike.workers.cli.views.terminal import print_flagged
from nativelike.workers.ingest import Ingest
from nativelike.workers.runtime import Role, Runtime

NAME = "print"


class Printer:
    def __init__(self, source: Source, format: str) -> None:
        """`format` is jsonl for every result, text for flagged comments, or none."""
        self._format, self._console = format, Console(highlight=False)
        self._waiting: deque[Ref] = deque()
        self.ingest = Ingest(source, self._expect)
        self.results = self.flagged = self.failed = 0

    def roles(self, *, stay: bool) -> list[Role]:
        """Unless `stay` is set, the process ends once the source has ended and all its results are in."""
        return [self.ingest.role, Role(NAME, self._run, ends_process=not stay)]

    @property
    def complete(self) -> bool:
        return self.ingest.finished and not self._waiting

    def _expect(self, receipts: Sequence[Receipt]) -> None:
        self._waiting.extend(r.ref for r in receipts if r.outcome not in (Outcome.DELETED, Outcome.STALE))

    def _run(self, runtime: Runtime) -> None:
        runtime.health.ready(NAME)
        while not runtime.stop.is_set() and not self.complete:
            if not self._print_ready(runtime):
                runtime.stop.wait(0.05)

    def _print_ready(self, runtime: Runtime) -> bool:
        """False if it had to stop at a comment that is still queued, or there was none."""
        ids = [self._waiting[index] for index in range(min(len(self._waiting), 32))]
        for status in runtime.retry(NAME, partial(runtime.store.results.statuses, ids)):
            if status.state is State.QUEUED:
                return False
            self._waiting.popleft()
            self.failed += status.state in (State.DEAD, State.UNKNOWN)
            if status.result:
                self._print(status.result)
        return bool(ids)

    def _print(self, result: Scored) -> None:
        self.results += 1
        self.flagged += bool(result.flags)
        if self._format == "jsonl":
            print(json.dumps(result.to_dict()), flush=True)
        elif self._format == "text" and result.flags:
            comment = result.comment
            print_flagged(self._console, f"{comment.community}  {comment.id}", comment.text, result.flags)
