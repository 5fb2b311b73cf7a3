"""What the CD scores learn from: the labelled sentences, and many more that the glossary and the prior label."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from rich.progress import track

from nativelike.model.ranking import EASY, HARD
from nativelike.model.ranking.prior import Prior
from nativelike.model.text.sentences import Tokens, is_word
from nativelike.model.training.corpus import fingerprint
from nativelike.model.training.examples import Example
from nativelike.model.windows import Span, without_overlap

EASY_TARGET = 0.25
"""A grade 1 expression is not wanted, but it is no mistake either."""
PLAIN_SHARE = 0.12
"""Most sentences hold nothing; this share of them is kept."""


@dataclass(frozen=True, slots=True)
class Marked:
    """A sentence with the spans that CD should find, and how strongly, from 0 to 1."""

    tokens: tuple[str, ...]
    spans: Sequence[tuple[Span, float]]
    mined: Sequence[Span] = ()
    """What a full search with the network as it stands finds in it, right or wrong."""


def gold_sentences(examples: Sequence[Example]) -> list[Marked]:
    marked = []
    for number, example in enumerate(examples):
        labels = example.row.labels
        if example.row.literal is None and not example.held_out and (labels or number % 2):
            spans = [(span, 1 if s.grade == 2 else EASY_TARGET) for s in labels if (span := example.token_span(s))]
            marked.append(Marked(example.window.tokens, spans))
    return marked


def silver_sentences(
    sentences: Iterable[Tokens], count: int, prior: Prior, exclude: Collection[int], seed: int
) -> list[Marked]:
    rng = np.random.default_rng(seed)
    unseen = (s.tokens for s in sentences if fingerprint(filter(is_word, s.tokens)) not in exclude)
    marked = []
    for done in track(range(0, count, 1000), "Labelling with the glossary"):
        batch = list(islice(unseen, min(1000, count - done)))
        for tokens, judged in zip(batch, prior.judge(batch), strict=True):
            spans = [
                ((j.match.start, j.match.end), float(p[HARD] + EASY_TARGET * p[EASY]))
                for j in judged
                if (p := np.exp(j.log_probabilities))[HARD] > 0.05
            ]
            spans = without_overlap(sorted(spans, key=lambda span: -span[1]), lambda span: span[0])
            if any(strength > 0.25 for _, strength in spans) or rng.random() < PLAIN_SHARE:
                marked.append(Marked(tokens, spans))
    return marked
