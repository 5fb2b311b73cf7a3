"""What the CD scores learn from: the labelled sentences, and any number more that the glossary and the prior label."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from rich.progress import track

from nativelike.model.ranking import EASY
from nativelike.model.ranking.prior import Prior
from nativelike.model.scanning.windows import Span, without_overlap
from nativelike.model.text.passages import Passage
from nativelike.model.text.sentences import Tokens, is_word, split_sentences
from nativelike.model.training.corpus import fingerprint
from nativelike.model.training.labels import Labelled
from nativelike.model.training.lessons import token_span
from nativelike.model.training.survey import shares_of

STRENGTHS = np.array([0, 0.25, 1])
"""Of each grade. A grade 1 expression is not wanted, but it is no mistake either."""
PLAIN_GOLD, PLAIN_SILVER = 0.4, 0.3
"""Most sentences hold nothing; these shares of them are kept."""


@dataclass(frozen=True, slots=True)
class Marked:
    """A sentence with the spans that CD should find, and how strongly, from 0 to 1."""

    tokens: tuple[str, ...]
    spans: Sequence[tuple[Span, float]]
    mined: Sequence[Span] = ()
    """What a full search with the network as it stands finds in it, right or wrong."""


def gold_sentences(rows: Sequence[Labelled], seed: int) -> list[Marked]:
    rng = np.random.default_rng(seed)
    marked = []
    for row in track(rows, "Preparing sentences"):
        if row.literal is None and not (row.held_out or row.written) and (row.labels or rng.random() < PLAIN_GOLD):
            for window in (window for sentence in split_sentences(row.text) for window in sentence.windows()):
                spans = [(span, float(shares_of(s) @ STRENGTHS)) for s in row.labels if (span := token_span(window, s))]
                marked.append(Marked(window.tokens, spans))
    return marked


def silver_sentences(sentences: Iterable[Tokens], prior: Prior, exclude: Collection[int], seed: int) -> list[Marked]:
    rng = np.random.default_rng(seed)
    unseen = [s for s in sentences if fingerprint(filter(is_word, s.tokens)) not in exclude]
    marked = []
    for done in track(range(0, len(unseen), 1000), "Labelling with the glossary"):
        batch = [Passage((s.tokens,), s.cased, s.cased) for s in unseen[done : done + 1000]]
        for passage, judged in zip(batch, prior.judge(batch), strict=True):
            spans = [(j.matched.span, float(STRENGTHS @ j.probabilities)) for j in judged if j.hard > 0.05]
            spans = without_overlap(sorted(spans, key=lambda span: -span[1]), lambda span: span[0])
            if any(strength > STRENGTHS[EASY] for _, strength in spans) or rng.random() < PLAIN_SILVER:
                marked.append(Marked(passage.sentences[0], spans))
    return marked
