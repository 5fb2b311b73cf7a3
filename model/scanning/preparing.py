"""The part of a scan that needs no device: sentences, word pieces and glossary matches."""

from collections.abc import Sequence
from dataclasses import dataclass

from nativelike.model.compute.timing import Stopwatch
from nativelike.model.ranking.candidates import Prepared
from nativelike.model.ranking.prior import Prior
from nativelike.model.reading.pieces import Splitter
from nativelike.model.results import Markup
from nativelike.model.text.passages import Passage
from nativelike.model.text.sentences import Tokens, split_sentences

WARM_UP = "They fobbed us off\nwith a ballpark figure."
"""Scanning it loads the Markdown parser and every word list."""


@dataclass(frozen=True)
class Preparer:
    """A method that uses no glossary needs neither part."""

    prior: Prior | None = None
    splitter: Splitter | None = None

    def split(self, texts: Sequence[tuple[str, Markup]], watch: Stopwatch) -> list[list[Tokens]]:
        with watch("text"):
            return [split_sentences(text, markup) for text, markup in texts]

    def prepare(self, passages: Sequence[Passage], watch: Stopwatch) -> list[Prepared]:
        if not self.prior:
            return list(map(Prepared, passages))
        with watch("text"):
            pieces = [self.splitter.encode(passage.written) if self.splitter else None for passage in passages]
        with watch("glossary"):
            return list(map(Prepared, passages, pieces, self.prior.judge(passages)))
