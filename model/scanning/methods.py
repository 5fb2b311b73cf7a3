"""The three methods, from prepared passages to findings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nativelike.model.cd.search import paper_rule
from nativelike.model.compute.device import is_out_of_memory
from nativelike.model.compute.timing import Stopwatch
from nativelike.model.ranking.candidates import Prepared
from nativelike.model.ranking.ranker import rank, to_finding
from nativelike.model.ranking.searching import Searching
from nativelike.model.results import Method
from nativelike.model.scanning.parts import Parts
from nativelike.model.scanning.windows import Found, Window, Words
from nativelike.model.text.names import named_places
from nativelike.model.text.passages import Passage

Answers = tuple[dict[Passage, Found], dict[Words, np.ndarray]]
"""What each passage holds, and the classifier's output for each sentence if that was asked for."""


def find(
    parts: Parts, batch: Sequence[Prepared], method: Method, watch: Stopwatch, *, classify: bool, thorough: bool = False
) -> Answers:
    """A pass that the device has no room for is halved until it has."""
    try:
        return _find(parts, batch, method, watch, classify=classify, thorough=thorough)
    except RuntimeError as error:
        if len(batch) == 1 or not is_out_of_memory(error):
            raise
    # Out here the exception, and the tensors that its frames held, are gone.
    halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
    first, second = (find(parts, half, method, watch, classify=classify, thorough=thorough) for half in halves)
    return first[0] | second[0], first[1] | second[1]


def _find(
    parts: Parts, batch: Sequence[Prepared], method: Method, watch: Stopwatch, *, classify: bool, thorough: bool
) -> Answers:
    passages = [prepared.passage for prepared in batch]
    sentences = list(dict.fromkeys(tokens for passage in passages for tokens in passage.sentences))
    windows: list[Window] = []
    if classify or method is not Method.DEFAULT:
        with watch("text"):
            windows = [Window(tokens, parts.vocabulary.encode(tokens)) for tokens in sentences]
    y = np.empty(0)
    if classify or method is Method.PAPER:
        with watch("classifier"):
            y = parts.classifier.outputs([window.pieces.ids for window in windows])
    if method is Method.DEFAULT:
        found = _default(parts, batch, watch, thorough=thorough)
    else:
        with watch("cd"):
            own = paper_rule(parts.classifier, windows, y) if method is Method.PAPER else parts.search.search(windows)
        of = dict(zip(sentences, own, strict=True))
        found = [
            Found([replace(f, start=f.start + at, end=f.end + at) for at, words in p.located() for f in of[words]])
            for p in passages
        ]
        if method is Method.CD:
            found = list(map(_without_names, passages, found))
    return dict(zip(passages, found, strict=True)), dict(zip(sentences, y, strict=False))


def _without_names(passage: Passage, found: Found) -> Found:
    """The BiLSTM reads lower case, so to it a name is just a rare word."""
    named = named_places(passage, shortest=1) if found.findings else set()
    return Found([finding for finding in found.findings if named.isdisjoint(range(finding.start, finding.end))])


def _default(parts: Parts, batch: Sequence[Prepared], watch: Stopwatch, *, thorough: bool) -> list[Found]:
    """The CD search runs only for a ranker that weighs it. Otherwise it just scores what is found."""
    searching = Searching(batch, parts.vocabulary, parts.search)
    with watch("cd"):
        offers = searching.offers() if parts.weighs_cd else [[] for _ in batch]
    with watch("context"):
        candidates, sensitive = parts.context.candidates(batch, offers, thorough=thorough)
    if parts.weighs_cd:
        with watch("cd"):
            searching.describe(candidates, parts.classifier)
    with watch("ranker"):
        ranked = rank(parts.ranker, candidates)
    with watch("cd"):
        searching.score([[candidate for candidate, _ in own] for own in ranked])
    return [Found([to_finding(*pair) for pair in own], flag) for own, flag in zip(ranked, sensitive, strict=True)]
