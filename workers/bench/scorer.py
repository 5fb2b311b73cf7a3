"""`python -m nativelike.workers.bench.scorer` is `nativelike score`, except that its cache never hits.

It says when its model is ready on standard output, and ends when standard input is closed.
"""

import os
import secrets
import sys
from collections.abc import Sequence
from threading import Thread
from typing import Any

from nativelike.model.detector import Detector
from nativelike.model.results import Result
from nativelike.workers.runtime import run_process
from nativelike.workers.score import score_role
from nativelike.workers.settings import Settings
from nativelike.workers.settings.detector import detector_for


class Forgetful(Detector):
    """The version is part of every cache key, so a new one for each batch pays for the cache and gains nothing."""

    def scan(self, texts: Sequence[str], **options: Any) -> list[Result]:
        self.version = secrets.token_hex(6)
        return super().scan(texts, **options)


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main() -> None:
    Thread(target=_end_with_parent, daemon=True).start()
    settings = Settings.load()
    detector = detector_for(settings, Forgetful)
    detector.warm_up()
    print("ready", flush=True)
    run_process(settings, [score_role(detector=detector)], service=False)


if __name__ == "__main__":
    main()
