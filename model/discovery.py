"""Find expressions that a community uses and the glossary lacks."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from nativelike.model.detector import Detector
from nativelike.model.glossary import Glossary
from nativelike.model.glossary import words as lexicon
from nativelike.model.ranking import EASY, HARD
from nativelike.model.ranking.features import zipf
from nativelike.model.results import Markup
from nativelike.model.text.sentences import Tokens, is_word, split_sentences
from nativelike.model.windows import Span, Window

RARE = 3.0
"""A word below this Zipf frequency is a candidate even if the CD search passes it over."""
HINT = -3.0
MOST_EXAMPLES = 4


@dataclass(frozen=True, slots=True)
class Example:
    id: str
    """Of the comment."""
    sentence: str


@dataclass(frozen=True, slots=True)
class Discovery:
    form: str
    count: int
    """Different sentences that hold it."""
    difficulty: float
    """The context reader's opinion, from 0 to 1."""
    examples: tuple[Example, ...]


@dataclass(frozen=True, slots=True)
class _Use:
    example: Example
    window: Window
    span: Span
    capitalised: bool


def discover(
    detector: Detector, comments: Iterable[tuple[str, str, Markup]], own: Glossary | None = None, fewest: int = 2
) -> list[Discovery]:
    """From (id, text, markup), hard and frequent first. `own` holds entries that the community already has."""
    uses: dict[tuple[str, ...], list[_Use]] = defaultdict(list)
    sentences = _distinct_sentences(comments)
    while batch := list(islice(sentences, 512)):
        for use in _uses(detector, batch, own):
            words = filter(is_word, use.window.tokens[slice(*use.span)])
            uses[tuple(min(lexicon.readings(word), key=len) for word in words)].append(use)
    # Mostly capitalised in mid-sentence means a name.
    groups = [g for key, g in uses.items() if key and len(g) >= fewest and sum(u.capitalised for u in g) < 0.4 * len(g)]
    sample = [use for group in groups for use in group[:MOST_EXAMPLES]]
    readings = iter(detector.parts.gatherer.read([u.window for u in sample], [[(u.span, None)] for u in sample]))
    found = []
    for group in groups:
        logits = np.array([next(readings).grades for _ in group[:MOST_EXAMPLES]])
        p = np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)).mean(0)
        forms = Counter(" ".join(use.window.tokens[slice(*use.span)]).replace(" - ", "-") for use in group)
        examples = tuple(use.example for use in group[:MOST_EXAMPLES])
        found.append(
            Discovery(forms.most_common(1)[0][0], len(group), round(float(p[HARD] + p[EASY] / 3), 2), examples)
        )
    return sorted(found, key=lambda d: (-d.difficulty * math.log1p(d.count), d.form))


def _distinct_sentences(comments: Iterable[tuple[str, str, Markup]]) -> Iterator[tuple[str, str, Tokens]]:
    seen: set[int] = set()
    for id_, text, markup in comments:
        for window in (window for sentence in split_sentences(text, markup) for window in sentence.windows()):
            if hash(window.tokens) not in seen:
                seen.add(hash(window.tokens))
                yield id_, text, window


def _uses(detector: Detector, batch: Sequence[tuple[str, str, Tokens]], own: Glossary | None) -> Iterator[_Use]:
    parts = detector.parts
    windows = [Window(tokens.tokens, parts.vocabulary.encode(tokens.tokens)) for *_, tokens in batch]
    judged = parts.prior.judge([window.tokens for window in windows])
    hints = parts.search.hints(windows)
    searched = [parts.gatherer.unexplained(*row, least_hint=HINT) for row in zip(windows, judged, hints, strict=True)]
    for (id_, text, tokens), window, known, findings in zip(
        batch, windows, judged, parts.search.best(windows, searched), strict=True
    ):
        matches = [j.match for j in known] + (own.find(window.tokens) if own else [])
        listed = {place for match in matches for place in match.places}
        spans = {(f.start, f.end) for f in findings} | {
            (i, i + 1)
            for i, token in enumerate(window.tokens)
            if token.isalpha()
            and token.isascii()
            and len(token) > 2
            and zipf(token) < RARE
            and not parts.vocabulary.is_name(token)
        }
        example = Example(id_, text[slice(*tokens.offsets(0, len(window.tokens)))])
        for start, end in sorted(spans):
            if any(i not in listed and window.tokens[i] not in lexicon.FUNCTION_WORDS for i in range(start, end)):
                written = text[slice(*tokens.offsets(start, end))]
                yield _Use(example, window, (start, end), start > 0 and written[0].isupper())
