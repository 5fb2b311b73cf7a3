"""What one community has taught the detector: its entries and corrections, its mutes and its moderators' verdicts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from nativelike.model.compute.logistic import logit, sigmoid
from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.corrections import corrected, is_correction, senses_of
from nativelike.model.glossary.patterns import fixed_words
from nativelike.model.text.folding import fold

EXPRESSION_PRIOR = 0.25
"""The penalty on one expression's shift: a sure flag survives one "wrong", but not three."""


@dataclass(frozen=True)
class Verdict:
    """A moderator's judgement of one flag. It holds none of the comment's text."""

    expression: str
    right: bool
    score: float
    features: Mapping[str, float] = field(default_factory=dict)
    """The flag's."""


@dataclass(frozen=True)
class Community:
    entries: tuple[Entry, ...] = ()
    """Its own, and its corrections of shipped senses."""
    mutes: frozenset[str] = frozenset()
    verdicts: tuple[Verdict, ...] = ()

    @cached_property
    def glossary(self) -> Glossary:
        """Its own entries, which always match."""
        return Glossary(entry for entry in self.entries if not is_correction(entry))

    def corrected(self, sense: Entry) -> Entry:
        """A shipped sense as this community would have it."""
        correction = self._corrections.get(sense.key) if self._corrections else None
        return corrected(sense, correction) if correction else sense

    def senses(self, form: str, shipped: Glossary) -> list[Entry]:
        """Its own entry of exactly this form, or else the shipped senses as it would have them."""
        if own := self._own.get(fold(form)):
            return [own]
        return [self.corrected(sense) for sense in senses_of(shipped, form)]

    @cached_property
    def _corrections(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self.entries if is_correction(entry)}

    @cached_property
    def _own(self) -> dict[str, Entry]:
        return {fold(entry.form): entry for entry in self.entries if not is_correction(entry)}

    def is_muted(self, *wordings: str) -> bool:
        """Case, slots, articles and hyphens make no difference."""
        return bool(self.mutes) and not self._muted.isdisjoint(map(_mute_key, wordings))

    @cached_property
    def _muted(self) -> frozenset[str]:
        return frozenset(map(_mute_key, self.mutes))

    def shift(self, expression: str) -> float:
        """What its own verdicts add to an expression's log-odds. It is refitted, so dropping one undoes it."""
        return self._shifts.get(_mute_key(expression), 0.0)

    @cached_property
    def _shifts(self) -> dict[str, float]:
        """Ridge logistic regression on top of the ranker, with one term for each expression and nothing shared.

        Moderators judge the flags that catch their eye, so their verdicts are no fair sample of the others.
        """
        if not self.verdicts:
            return {}
        names, which = np.unique([_mute_key(v.expression) for v in self.verdicts], return_inverse=True)
        right = np.array([float(v.right) for v in self.verdicts])
        base = np.array([v.features.get("logit", logit(v.score)) for v in self.verdicts])
        shifts = np.zeros(len(names))
        # A quarter bounds the logistic curvature, which makes every step an improvement.
        curvature = np.bincount(which) / 4 + EXPRESSION_PRIOR
        for _ in range(100):
            error = right - sigmoid(base + shifts[which])
            shifts += (np.bincount(which, error) - EXPRESSION_PRIOR * shifts) / curvature
        return dict(zip(names.tolist(), shifts.tolist(), strict=True))


def _mute_key(wording: str) -> str:
    return "".join(fixed_words(fold(wording)))
