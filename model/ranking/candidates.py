"""A span that may be an expression, with all that is known about it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from nativelike.model.ranking import EASY, HARD, NONE
from nativelike.model.ranking.prior import Judged
from nativelike.model.scanning.windows import Span
from nativelike.model.text.passages import Passage
from nativelike.model.text.vocabulary import Pieces


@dataclass(frozen=True, slots=True)
class Prepared:
    """A passage, with what can be worked out without a device."""

    passage: Passage
    pieces: Pieces | None = None
    """The reader's."""
    judged: Sequence[Judged] = ()


@dataclass(slots=True)
class Candidate:
    """Each step of ranking adds to it."""

    span: Span
    judged: Judged | None
    """None if no glossary lists it."""
    features: dict[str, float] = field(default_factory=dict)
    senses: Sequence[tuple[int, float]] = ()
    """Entries' numbers, each with the probability that its meaning fits, best first."""
    similarities: Sequence[float] = ()
    """Of its use to the meaning of each sense of its match."""
    cd_score: float | None = None

    @classmethod
    def listed(cls, judged: Judged) -> "Candidate":
        marked, hard = odds([math.log(max(p, 1e-9)) for p in judged.probabilities])
        _, easy_count, hard_count = counts = judged.counts[0].tolist()
        features = {
            **judged.matched.features,
            "prior_marked": marked,
            "prior_hard": hard,
            "seen": math.log1p(sum(counts)) / 2,
            "seen_marked": math.log1p(easy_count + hard_count) / 2,
        }
        return cls(judged.matched.span, judged, features)

    @property
    def places(self) -> Sequence[int]:
        return self.judged.matched.places if self.judged else range(*self.span)


def odds(logits: Sequence[float]) -> tuple[float, float]:
    """Half the log-odds of being marked at all, and of grade 2 against grade 1."""
    high, low = max(logits[EASY], logits[HARD]), min(logits[EASY], logits[HARD])
    return (high + math.log1p(math.exp(low - high)) - logits[NONE]) / 2, (logits[HARD] - logits[EASY]) / 2
