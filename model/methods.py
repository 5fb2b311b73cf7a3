"""The three methods, from prepared windows to findings."""

from collections.abc import Sequence

import numpy as np

from nativelike.model.cd.search import paper_rule
from nativelike.model.device import is_out_of_memory
from nativelike.model.parts import Parts
from nativelike.model.preparing import Prepared
from nativelike.model.ranking.ranker import rank
from nativelike.model.results import Method
from nativelike.model.timing import Stopwatch
from nativelike.model.windows import Finding, Words

Found = tuple[dict[Words, list[Finding]], dict[Words, np.ndarray]]
"""Each window's findings, and the classifier's output for it if that was asked for."""


def find(parts: Parts, prepared: Sequence[Prepared], method: Method, watch: Stopwatch, *, classify: bool) -> Found:
    """A pass that the device has no room for is halved until it has."""
    try:
        return _find(parts, prepared, method, watch, classify=classify)
    except RuntimeError as error:
        if len(prepared) == 1 or not is_out_of_memory(error):
            raise
    # Out here the exception, and the tensors that its frames held, are gone.
    halves = prepared[: len(prepared) // 2], prepared[len(prepared) // 2 :]
    first, second = (find(parts, half, method, watch, classify=classify) for half in halves)
    return first[0] | second[0], first[1] | second[1]


def _find(parts: Parts, prepared: Sequence[Prepared], method: Method, watch: Stopwatch, *, classify: bool) -> Found:
    windows, judged = zip(*prepared, strict=True)

    def outputs() -> np.ndarray:
        with watch("classifier"):
            return parts.classifier.outputs([window.pieces.ids for window in windows])

    y = outputs() if classify else None
    if method is Method.DEFAULT:
        candidates = parts.gatherer.gather(windows, judged, y, watch)
        with watch("ranker"):
            findings = rank(parts.ranker, candidates)
    elif method is Method.PAPER:
        y = outputs() if y is None else y
        with watch("cd"):
            findings = paper_rule(parts.classifier, windows, y)
    else:
        with watch("cd"):
            findings = parts.search.search(windows)
    words = [window.tokens for window in windows]
    return dict(zip(words, findings, strict=True)), {} if y is None else dict(zip(words, y, strict=True))
