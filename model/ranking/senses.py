"""Which of a match's senses fits its sentence, if any does."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nativelike.model.compute.logistic import logit
from nativelike.model.glossary import Entry, Glossary
from nativelike.model.ranking.candidates import Candidate
from nativelike.model.ranking.evidence import VIEWS, Evidence
from nativelike.model.ranking.perceptron import Perceptron, table

MATCH_FEATURES = """
    prior_marked seen_marked one_word words content_words phrasal partial joined variant inserted unfilled inflected
    misinflected longer_rival shorter_rival longer_rival_rating capitals headword_frequency read_marked read_least
    read_before read_after read_begins read_begins_inside read_overlap
""".split()


@dataclass(frozen=True)
class SenseChooser:
    glossary: Glossary
    evidence: Evidence
    """For each sense: the labelled uses of its words that had another sense, and those that had it at each grade."""
    network: Perceptron

    def choose(self, candidates: Sequence[Candidate]) -> None:
        """Fill in the senses of the listed ones."""
        if listed := [candidate for candidate in candidates if candidate.judged]:
            counts = self.evidence.look_up(np.array(sense_keys(listed, self.glossary)))
            rows = sense_features(listed, counts, self.glossary)
            fits = np.exp(self.network.log_probabilities(table(rows, self.network.names)))[:, 1]
            set_senses(listed, rows, fits.tolist())


def sense_keys(listed: Sequence[Candidate], glossary: Glossary) -> list[list[int]]:
    matches = [candidate.judged.matched for candidate in listed if candidate.judged]
    return [matched.keys(glossary.entries[n].key) for matched in matches for n in matched.match.senses]


def sense_features(listed: Sequence[Candidate], counts: np.ndarray, glossary: Glossary) -> list[dict[str, float]]:
    """A row for each sense of each candidate, as `counts` has."""
    counted = iter(counts.tolist())
    rows = []
    for candidate in listed:
        assert candidate.judged
        senses = [glossary.entries[n] for n in candidate.judged.matched.match.senses]
        shared = {name: candidate.features[name] for name in MATCH_FEATURES}
        weights = [sense.rated.often * sense.rated.worth for sense in senses]
        for place, (sense, similarity) in enumerate(zip(senses, candidate.similarities, strict=True)):
            others = [*candidate.similarities[:place], *candidate.similarities[place + 1 :]]
            rows.append(
                {
                    **shared,
                    **_traits(sense, candidate),
                    **_counted(next(counted)),
                    "sense_similarity": 4 * similarity,
                    "sense_lead": 4 * (similarity - max(others)) if others else 0,
                    "sense_alone": not others,
                    "sense_first": not place,
                    "sense_rated_share": weights[place] / sum(weights),
                    "sense_grade_agrees": (sense.rated.hard - 0.5) * candidate.features["read_hard"],
                }
            )
    return rows


def set_senses(listed: Sequence[Candidate], rows: Sequence[dict[str, float]], fits: Sequence[float]) -> None:
    """The best sense's features become the candidate's too."""
    first = 0
    for candidate in listed:
        assert candidate.judged
        numbers = candidate.judged.matched.match.senses
        order = sorted(range(first, first + len(numbers)), key=lambda row: -fits[row])
        candidate.senses = [(numbers[row - first], fits[row]) for row in order]
        candidate.features |= rows[order[0]] | {"sense_fits": logit(fits[order[0]]) / 2}
        first += len(numbers)


def _traits(sense: Entry, candidate: Candidate) -> dict[str, float]:
    features, rated = candidate.features, sense.rated
    return {
        "sense_worth": rated.worth,
        "sense_hardness": rated.hard,
        "sense_often": rated.often,
        "sense_from_labels": sense.origin == "labels",
        "sense_regional": bool(set(sense.regions) - {"net"}),
        "sense_internet": "net" in sense.regions,
        "sense_after_determiner": features["after_determiner"] * {"n": 1, "adj": 0.5, "v": -1}.get(sense.pos, 0),
        "sense_after_subject": features["after_subject"] * (1 if sense.pos == "v" else -1),
        "sense_after_link": features["after_link"] * (1 if sense.pos == "adj" else -1),
        "sense_before_object": features["before_object"] * (1 if sense.pos == "v" else -1),
    }


def _counted(counts: Sequence[Sequence[float]]) -> dict[str, float]:
    _, easy, hard = counts[0]
    return {
        "sense_seen": math.log1p(easy + hard),
        "sense_hard_odds": math.log((hard + 0.5) / (easy + 0.5)),
        **{
            f"sense_{view}_odds": math.log((own[1] + own[2] + 0.5) / (own[0] + 0.5))
            for view, own in zip(VIEWS, counts, strict=True)
        },
    }
