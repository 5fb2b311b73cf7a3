"""The texts that are slowest to scan, against ordinary text of the same size."""

import random
import string
import time
from collections.abc import Callable, Sequence

from nativelike.model.detector import Detector
from nativelike.workers.bench.corpus import Sample

Maker = Callable[[random.Random], str]


def awkward_texts(forms: Sequence[str], size: int) -> dict[str, str]:
    """They are random, because a passage that is repeated is read only once."""
    words = "a I we it is so to do go no ok up on in at my".split()
    makers: dict[str, Maker] = {
        "particles": lambda r: r.choice(["get ", "it ", "on ", "off ", "up "]),
        "expressions": lambda r: f"{r.choice(forms)} ",
        "short lines": lambda r: f"{' '.join(r.choices(words, k=3))}\n\n",
        "punctuation": lambda r: r.choice(words) + r.choice(",;-%=+"),
        "random letters": lambda r: f"the {''.join(r.choices(string.ascii_letters, k=9))} ",
        "emoji": lambda r: f"{r.choice(words)} {''.join(chr(0x1F400 + r.randrange(250)) for _ in range(3))}",
        "backticks": lambda r: f"{'`' * r.randrange(1, 300)} a ",
    }
    return {name: _fill(make, size) for name, make in makers.items()}


def _fill(make: Maker, size: int) -> str:
    chance, text = random.Random(0), ""
    while len(text) < size:
        text += make(chance)
    return text[:size]


def measure_awkward(detector: Detector, samples: Sequence[Sample], size: int) -> tuple[int, dict[str, float]]:
    """The size that the samples allowed, and each kind's time as a multiple of theirs."""
    ordinary = "\n\n".join(sample.comment.text for sample in samples)[:size]

    def seconds(text: str) -> float:
        started = time.perf_counter()
        detector.scan([text], sentences=False)
        return time.perf_counter() - started

    texts = awkward_texts([entry.form for entry in detector.parts.glossary.entries], len(ordinary))
    before, times = seconds(ordinary), {name: seconds(text) for name, text in texts.items()}
    usual = (before + seconds(ordinary)) / 2
    return len(ordinary), {name: taken / usual for name, taken in times.items()}
