"""Fit the sense chooser and the final ranker, on labelled texts that no network has seen."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
from rich.progress import track

from nativelike.model.glossary import Entry
from nativelike.model.ranking.candidates import Candidate, Prepared
from nativelike.model.ranking.marks import leanings, sensitivity, suspicion
from nativelike.model.ranking.meanings import MeaningVectors
from nativelike.model.ranking.perceptron import Perceptron, table
from nativelike.model.ranking.ranker import choose, to_finding
from nativelike.model.ranking.searching import CD_FEATURES, Searching
from nativelike.model.ranking.senses import sense_features, sense_keys, set_senses
from nativelike.model.scanning.parts import Parts
from nativelike.model.scanning.windows import Finding, regroup
from nativelike.model.training.evaluation import Label
from nativelike.model.training.labels import IDIOM_TEST_FOLD
from nativelike.model.training.perceptron import Size, fit_perceptron
from nativelike.model.training.prior import FittedPrior
from nativelike.model.training.survey import UNMARKED, Example, Fit, shares_of

RANKER = Size(hidden=24, steps=1200, decay=6e-4)
CHOOSER = Size(hidden=16, steps=1000, decay=6e-4)
LITERAL_WEIGHT = 1.0
PARTS = 3
"""Of the held-out texts, in cross-validation."""
FROM_SEARCH = "from_search"


@dataclass
class HeldOut:
    """Each list has an item for each passage."""

    examples: list[Example] = field(default_factory=list)
    candidates: list[list[Candidate]] = field(default_factory=list)
    sensitivities: list[float] = field(default_factory=list)
    suspicions: list[list[tuple[float, float]]] = field(default_factory=list)
    """What each gate would see."""


def meaning_fit(vectors: MeaningVectors | None) -> Fit:
    def fit(label: Label, senses: Sequence[Entry]) -> list[float]:
        if not (vectors and label.meaning):
            return [float(not place) for place in range(len(senses))]
        similarities = np.array([vectors.of(label.meaning) @ vectors.of(sense.meaning) for sense in senses])
        # A label that has one sense's very words was compared with them all, so another must be a near paraphrase.
        lowest = 0.6 if similarities.max() > 0.999 else max(0.4, similarities.max() - 0.35)
        return ((similarities - lowest) / 0.3).clip(0, 1).tolist()

    return fit


def read_held_out(examples: Sequence[Example], prior: FittedPrior, parts: Parts) -> HeldOut:
    """Of the idiom uses, only the literal ones teach the ranker anything that the labels do not."""
    chosen = [
        (example, judged)
        for example, judged in zip(examples, prior.judged, strict=True)
        if example.row.literal is None or (example.row.literal and example.row.fold != IDIOM_TEST_FOLD)
    ]
    held_out = HeldOut([example for example, _ in chosen])
    parts.meter.fill()
    for first in track(range(0, len(chosen), 512), "Reading held-out texts"):
        batch = [
            Prepared(example.passage, parts.splitter.encode(example.passage.written) if parts.tags else None, judged)
            for example, judged in chosen[first : first + 512]
        ]
        searching = Searching(batch, parts.vocabulary, parts.search)
        offers = searching.offers()
        if parts.tags:
            found = _tagged(batch, offers, parts, held_out)
        else:
            found = parts.context.candidates(batch, offers, thorough=False)[0]
        searching.describe(found, parts.classifier)
        held_out.candidates += found
    return held_out


def _tagged(
    batch: Sequence[Prepared], offers: Sequence[Sequence[tuple[int, int]]], parts: Parts, held_out: HeldOut
) -> list[list[Candidate]]:
    leaning = list(map(leanings, batch))
    suspicions: list[list[tuple[float, float]]] = [[] for _ in batch]

    def watch(_: int, row: int, outputs: np.ndarray) -> bool:
        suspicions[row].append((suspicion(outputs, leaning[row]), sensitivity(outputs)))
        return True

    outputs = parts.reader.read([prepared.pieces.ids for prepared in batch if prepared.pieces], watch)
    held_out.suspicions += suspicions
    held_out.sensitivities += map(sensitivity, outputs)
    found = list(map(parts.gatherer.gather, batch, outputs, offers))
    for own, spans in zip(found, offers, strict=True):
        for candidate in own:
            if not candidate.judged and candidate.span in spans and candidate.features["read_overlap"] < 1:
                candidate.features[FROM_SEARCH] = 1
    return found


def fit_chooser(held_out: HeldOut, prior: FittedPrior, parts: Parts, fit: Fit, seed: int) -> Perceptron:
    """Also fills in the candidates' senses. It learns from the labelled ones: is the label's meaning this sense?"""
    glossary = parts.glossary
    pairs = [(e, c) for e, own in zip(held_out.examples, held_out.candidates, strict=True) for c in own if c.judged]
    listed = [candidate for _, candidate in pairs]
    folds, fits, weights = [], [], []
    for example, candidate in pairs:
        assert candidate.judged
        senses = [glossary.entries[number] for number in candidate.judged.matched.match.senses]
        label = example.label_of(candidate.span) if example.row.literal is None else None
        folds += [example.row.community_fold] * len(senses)
        fits += fit(label, senses) if label else [0.0] * len(senses)
        weights += [1 - shares_of(label)[0]] * len(senses)
    counts = prior.senses.look_up(np.array(sense_keys(listed, glossary)), np.array(folds))
    rows = sense_features(listed, counts, glossary)
    names, weight, fitting = list(rows[0]), np.array(weights), np.array(fits)
    features, shares = table(rows, names), np.stack([1 - fitting, fitting], 1)
    network = fit_perceptron(names, features[weight > 0], shares[weight > 0], weight[weight > 0], CHOOSER, seed)
    set_senses(listed, rows, np.exp(network.log_probabilities(features))[:, 1].tolist())
    return network


class Ranking:
    """The held-out candidates as a table, from which rankers are fitted with some of the features."""

    def __init__(self, held_out: HeldOut, seed: int) -> None:
        self._held_out, self._seed = held_out, seed
        pairs = [(e, c) for e, own in zip(held_out.examples, held_out.candidates, strict=True) for c in own]
        self.names = sorted({name for _, candidate in pairs for name in candidate.features} - {FROM_SEARCH})
        self._features = table([candidate.features for _, candidate in pairs], self.names)
        labels = [example.label_of(candidate.span) for example, candidate in pairs]
        literal = np.array([bool(example.row.literal) for example, _ in pairs])
        self._shares = np.array([shares_of(None if skip else one) for one, skip in zip(labels, literal, strict=True)])
        self._weights = np.where(literal, LITERAL_WEIGHT * np.array([one is not None for one in labels]), 1.0)
        self._searched = np.array([FROM_SEARCH in candidate.features for _, candidate in pairs])
        self._unlisted = np.array([not candidate.judged for _, candidate in pairs])
        self._parts = np.array([len(example.row.text) % PARTS for example, _ in pairs])

    def fit(self, without: Collection[str], skip: int | None = None) -> Perceptron:
        columns = [column for column, name in enumerate(self.names) if name not in without]
        rows = self._available(without) & (self._weights > 0) & (self._parts != skip)
        names, features = [self.names[column] for column in columns], self._features[rows][:, columns]
        return fit_perceptron(names, features, self._shares[rows], self._weights[rows], RANKER, self._seed)

    def cross_validate(self, without: Collection[str]) -> list[list[Finding]]:
        """Each passage's findings, by a ranker that was fitted on the other parts."""
        p = np.zeros(self._shares.shape)
        for part in range(PARTS):
            network, rows = self.fit(without, part), self._parts == part
            p[rows] = np.exp(network.log_probabilities(self._features[rows][:, network.columns(self.names)]))
        p[~self._available(without)] = UNMARKED
        candidates = self._held_out.candidates
        return [[to_finding(*pair) for pair in own] for own in map(choose, candidates, regroup(p, candidates))]

    def _available(self, without: Collection[str]) -> np.ndarray:
        """A source's own spans go with its features."""
        return ~((self._searched & (CD_FEATURES[0] in without)) | (self._unlisted & ("unlisted" in without)))
