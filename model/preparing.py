"""The part of a scan that needs no device: sentences, word pieces and glossary matches."""

from collections.abc import Sequence
from dataclasses import dataclass

from nativelike.model.ranking.prior import Judged, Prior
from nativelike.model.results import Markup
from nativelike.model.text.sentences import Tokens, split_sentences
from nativelike.model.text.vocabulary import Vocabulary
from nativelike.model.timing import Stopwatch
from nativelike.model.windows import Window, Words

WARM_UP = "They fobbed us off\nwith a ballpark figure."
"""Scanning it loads the Markdown parser and every word list."""
Prepared = tuple[Window, Sequence[Judged]]


@dataclass(frozen=True)
class Preparer:
    vocabulary: Vocabulary
    prior: Prior | None
    """None if the method uses no glossary."""

    def split(self, texts: Sequence[tuple[str, Markup]], watch: Stopwatch) -> list[list[Tokens]]:
        with watch("text"):
            return [split_sentences(text, markup) for text, markup in texts]

    def prepare(self, sentences: Sequence[Words], watch: Stopwatch) -> list[Prepared]:
        with watch("text"):
            windows = [Window(words, self.vocabulary.encode(words)) for words in sentences]
        if not self.prior:
            return [(window, ()) for window in windows]
        with watch("glossary"):
            return list(zip(windows, self.prior.judge(sentences), strict=True))
