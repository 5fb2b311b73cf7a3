"""Candidates from a reader that judges excerpts, which is the kind that a model folder of format 1 holds.

It reads only around the matches that the prior favours, in lower case, and knows nothing of sensitive passages.
"""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from nativelike.model.compute.logistic import normalized, softmax
from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.entry import PARTS_OF_SPEECH, USES
from nativelike.model.ranking.candidates import Candidate, Prepared, odds
from nativelike.model.ranking.meanings import MeaningVectors
from nativelike.model.reading import OUTPUTS
from nativelike.model.reading.engine import ReaderEngine
from nativelike.model.reading.light import gelu
from nativelike.model.scanning.windows import Span
from nativelike.model.text.vocabulary import Vocabulary

SHORTLIST = 0.03
REACH = 14
"""Tokens on each side of a sentence's candidates."""
MOST_PIECES = 128


def with_bare_states(arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The stored arrays, with heads that hand on the encoder's states unchanged."""
    width = len(arrays["use.bias"])
    return {
        **arrays,
        "judged_use.weight": arrays["use.weight"],
        "judged_use.bias": arrays["use.bias"],
        "exits.0.weight": np.zeros((OUTPUTS, width)),
        "exits.0.bias": np.zeros(OUTPUTS),
        "use.weight": np.eye(width),
        "use.bias": np.zeros(width),
    }


class Excerpts:
    def __init__(self, reader: ReaderEngine, glossary: Glossary, vocabulary: Vocabulary) -> None:
        self._reader, self._glossary, self._vocabulary = reader, glossary, vocabulary
        self._floats = cache(reader.stored.floats)
        self._words = MeaningVectors(reader.stored, vocabulary, "encoder.words")

    def candidates(
        self, batch: Sequence[Prepared], searched: Sequence[Sequence[Span]], *, thorough: bool
    ) -> tuple[list[list[Candidate]], list[bool]]:
        found = [
            [Candidate.listed(j) for j in prepared.judged if (j.marked if thorough else j.hard) >= SHORTLIST]
            + [Candidate(span, None, {"unlisted": 1, "one_word": span[1] - span[0] == 1}) for span in spans]
            for prepared, spans in zip(batch, searched, strict=True)
        ]
        excerpts = [
            excerpt
            for prepared, own in zip(batch, found, strict=True)
            for first, tokens in prepared.passage.located()
            for excerpt in self._cut(tokens, first, [c for c in own if first <= c.span[0] < first + len(tokens)])
        ]
        for (_, asked), outputs in zip(excerpts, self._reader.read([ids for ids, _ in excerpts]), strict=True):
            for candidate, pieces in asked:
                self._judge(candidate, outputs[pieces, OUTPUTS:])
        return found, [False] * len(batch)

    def _cut(
        self, tokens: Sequence[str], first: int, candidates: Sequence[Candidate], reach: int = REACH
    ) -> list[tuple[list[int], list[tuple[Candidate, list[int]]]]]:
        """Word pieces to read, each with its candidates and their pieces."""
        if not candidates:
            return []
        start = max(min(c.places[0] for c in candidates) - first - reach, 0)
        end = max(c.places[-1] for c in candidates) - first + reach + 1
        pieces = self._vocabulary.encode(tokens[start:end], mask_names=False)
        if len(pieces.ids) + 2 > MOST_PIECES and reach:
            closer = reach if len(candidates) > 1 else reach // 2
            return [excerpt for one in candidates for excerpt in self._cut(tokens, first, [one], closer)]
        ids = [self._vocabulary.opening, *pieces.ids[: MOST_PIECES - 2], self._vocabulary.closing]
        asked = []
        for candidate in candidates:
            own = (pieces.bounds[place - first - start : place - first - start + 2] for place in candidate.places)
            asked.append((candidate, [min(1 + piece, len(ids) - 1) for bounds in own for piece in range(*bounds)]))
        return [(ids, asked)]

    def _judge(self, candidate: Candidate, states: np.ndarray) -> None:
        numbers = candidate.judged.matched.match.senses if candidate.judged else ()
        senses = [self._glossary.entries[number] for number in numbers]
        traits = np.array([_traits(sense) for sense in senses] or [[False] * (len(PARTS_OF_SPEECH) + len(USES) + 1)])
        words = np.array([10 * self._words.of(sense.meaning) for sense in senses] or [0 * states[0]])
        meanings = normalized(self._linear("meaning", np.hstack([words, traits])))
        span = states.mean(0)
        use = normalized(self._linear("judged_use", span))
        similarity, is_first = 20 * meanings @ use, np.eye(len(traits), 1)
        weights = softmax(similarity + 3 * np.hstack([traits, is_first]) @ self._floats("sense_prior.weight")[0])
        fit, best = use * (weights @ meanings), int(weights.argmax())
        seen = np.hstack([span, states[0], states[-1], 100 * fit, 5 * fit.sum(), weights @ traits])
        *grades, literal = self._linear("judge.2", gelu(self._linear("judge.0", seen))).tolist()
        marked, hard = odds(grades)
        literal *= (len(candidate.places) > 1) / 3
        candidate.features |= {"context_marked": marked, "context_hard": hard, "literal": literal}
        if senses:
            candidate.senses = [(numbers[best], 1.0)]
            candidate.features |= {
                "sense_fit": similarity[best] / 5,
                "sense_hard": senses[best].grade == 2,
                "sense_rare": senses[best].use == "rarely",
            }

    def _linear(self, name: str, x: np.ndarray) -> np.ndarray:
        return x @ self._floats(f"{name}.weight").T + self._floats(f"{name}.bias")


def _traits(sense: Entry) -> list[bool]:
    return [*(sense.pos == pos for pos in PARTS_OF_SPEECH), *(sense.use == use for use in USES), sense.grade == 2]
