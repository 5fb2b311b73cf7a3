"""What one community has taught the detector: its own entries, its mutes and its moderators' verdicts."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.patterns import fixed_words
from nativelike.model.logistic import logit, sigmoid
from nativelike.model.text.folding import fold

EXPRESSION_PRIOR = 0.25
"""The penalty on one expression's shift: a sure flag survives one "wrong", but not three."""
SHARED_PRIOR = 20.0
"""The penalty on what verdicts teach about other expressions, which takes dozens of them to show."""


@dataclass(frozen=True)
class Verdict:
    """A moderator's judgement of one flag. It holds none of the comment's text."""

    expression: str
    right: bool
    score: float
    features: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Community:
    entries: tuple[Entry, ...] = ()
    mutes: frozenset[str] = frozenset()
    verdicts: tuple[Verdict, ...] = ()

    @cached_property
    def glossary(self) -> Glossary:
        return Glossary(self.entries)

    def is_muted(self, *wordings: str) -> bool:
        """Case, slots, articles and hyphens make no difference."""
        return bool(self.mutes) and not self._muted.isdisjoint(map(_mute_key, wordings))

    @cached_property
    def _muted(self) -> frozenset[str]:
        return frozenset(map(_mute_key, self.mutes))

    def shift(self, expression: str, features: Mapping[str, float]) -> float:
        """What the verdicts add to the log-odds of a flag. It is refitted from them, so dropping one undoes it."""
        by_expression, by_feature = self._fit
        return by_expression.get(expression, 0.0) + sum(w * features.get(name, 0.0) for name, w in by_feature.items())

    @cached_property
    def _fit(self) -> tuple[dict[str, float], dict[str, float]]:
        """Ridge logistic regression on top of the shipped ranker, by alternating damped Newton steps."""
        if not self.verdicts:
            return {}, {}
        numbers: dict[str, int] = defaultdict(lambda: len(numbers))
        which = np.array([numbers[v.expression] for v in self.verdicts])
        names = sorted({name for v in self.verdicts for name in v.features} - {"logit"})
        x = np.array([[v.features.get(name, 0.0) for name in names] for v in self.verdicts])
        right = np.array([float(v.right) for v in self.verdicts])
        # The ranker's own log-odds, where the flag carried them: its score already included earlier verdicts.
        base = np.array([v.features.get("logit", logit(v.score)) for v in self.verdicts])
        own, shared = np.zeros(len(numbers)), np.zeros(len(names))

        def error() -> np.ndarray:
            return right - sigmoid(base + own[which] + x @ shared)

        # A quarter bounds the logistic curvature, which makes every step an improvement.
        inverse = np.linalg.inv(x.T @ x / 4 + SHARED_PRIOR * np.eye(len(names)))
        curvature = np.bincount(which) / 4 + EXPRESSION_PRIOR
        for _ in range(100):
            own += (np.bincount(which, error()) - EXPRESSION_PRIOR * own) / curvature
            shared += inverse @ (x.T @ error() - SHARED_PRIOR * shared)
        return dict(zip(numbers, own.tolist(), strict=True)), dict(zip(names, shared.tolist(), strict=True))


def _mute_key(wording: str) -> str:
    return "".join(fixed_words(fold(wording)))
