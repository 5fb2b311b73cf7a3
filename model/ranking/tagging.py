"""Candidates from a reader that tags: every passage is read once, and its spans join the glossary's matches."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nativelike.model.glossary import Glossary
from nativelike.model.manifest import Levels
from nativelike.model.ranking.candidates import Candidate, Prepared
from nativelike.model.ranking.features import word_features
from nativelike.model.ranking.marks import Gates, Marks, leanings, sensitivity
from nativelike.model.ranking.meanings import MeaningVectors
from nativelike.model.ranking.senses import SenseChooser
from nativelike.model.reading import OUTPUTS
from nativelike.model.reading.engine import ReaderEngine
from nativelike.model.scanning.windows import Span, dice
from nativelike.model.text.names import named_places
from nativelike.model.text.passages import Passage
from nativelike.model.text.vocabulary import Vocabulary

SHORTLIST = 0.04
"""A match is a candidate if the prior or the reader thinks it this likely to be marked."""
SAME_SPAN = 0.99


@dataclass(frozen=True)
class Gatherer:
    """From what the reader made of one passage to its candidates."""

    glossary: Glossary
    vocabulary: Vocabulary
    meanings: MeaningVectors

    def gather(self, prepared: Prepared, outputs: np.ndarray, searched: Sequence[Span] = ()) -> list[Candidate]:
        """`searched` are the spans that the CD search offers."""
        if outputs.shape[1] == OUTPUTS or not prepared.pieces:
            return []
        passage, marks = prepared.passage, Marks(outputs, prepared.pieces)
        candidates = [
            Candidate.listed(judged)
            for judged in prepared.judged
            if max(judged.marked, min([marks.marked[place] for place in judged.matched.places])) >= SHORTLIST
        ]
        listed = [candidate.span for candidate in candidates]
        own: list[Span] = []
        for first, tokens in passage.located():
            spans, cased = list(marks.spans(first, tokens)), passage.cased[first : first + len(tokens)]
            own += spans
            for start, end in dict.fromkeys([*spans, *(s for s in searched if first <= s[0] < first + len(tokens))]):
                if (overlap := max([dice((start, end), span) for span in listed], default=0)) < SAME_SPAN:
                    words = word_features(
                        tokens, cased, range(start - first, end - first), end - first, self.vocabulary
                    )
                    features = words | {"unlisted": 1, "listed_overlap": max(overlap, 0)}
                    candidates.append(Candidate((start, end), None, features))
        if candidates and (named := named_places(passage)):
            candidates = [c for c in candidates if not named.issuperset(c.places) or self._has_capitals(c, passage)]
        for candidate in candidates:
            candidate.features |= marks.features(candidate.span, candidate.places)
            candidate.features["read_overlap"] = max([0, *(dice(candidate.span, span) for span in own)])
            if candidate.judged:
                use, entries = marks.use(candidate.span), self.glossary.entries
                senses = candidate.judged.matched.match.senses
                candidate.similarities = [float(use @ self.meanings.of(entries[n].meaning)) for n in senses]
        return candidates

    def _has_capitals(self, candidate: Candidate, passage: Passage) -> bool:
        """As "Groundhog Day" has in its entry's example, so that they make no name of it."""
        senses = candidate.judged.matched.match.senses if candidate.judged else ()
        return any(passage.cased[candidate.places[-1]] in self.glossary.entries[n].example[1:] for n in senses)


@dataclass(frozen=True)
class Tagging:
    reader: ReaderEngine
    gatherer: Gatherer
    chooser: SenseChooser
    levels: Levels

    def candidates(
        self, batch: Sequence[Prepared], searched: Sequence[Sequence[Span]], *, thorough: bool
    ) -> tuple[list[list[Candidate]], list[bool]]:
        """Each passage's, and whether it is sensitive. Unless `thorough`, plain passages leave early, with none."""
        gates = None if thorough or not self.levels.gates else Gates(self.levels.gates, list(map(leanings, batch)))
        outputs = self.reader.read([prepared.pieces.ids for prepared in batch if prepared.pieces], gates)
        found = list(map(self.gatherer.gather, batch, outputs, searched))
        self.chooser.choose([candidate for own in found for candidate in own])
        return found, [own.shape[1] > OUTPUTS and sensitivity(own) > self.levels.sensitive for own in outputs]
