"""Find expressions that a community uses and the glossary lacks."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from nativelike.model.compute.timing import Stopwatch
from nativelike.model.detector import Detector
from nativelike.model.glossary import Glossary
from nativelike.model.glossary import words as lexicon
from nativelike.model.ranking.features import zipf
from nativelike.model.results import Markup, Method
from nativelike.model.scanning.methods import find
from nativelike.model.text.passages import Passage, to_passages
from nativelike.model.text.sentences import Tokens, is_word, split_sentences

RARE = 3.0
"""A word below this Zipf frequency is a candidate even if the reader passes it over."""
RARE_DIFFICULTY = 0.05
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
    """The model's opinion, from 0 to 1."""
    examples: tuple[Example, ...]


@dataclass(frozen=True, slots=True)
class _Use:
    example: Example
    tokens: tuple[str, ...]
    difficulty: float
    capitalised: bool


def discover(
    detector: Detector, comments: Iterable[tuple[str, str, Markup]], own: Glossary | None = None, fewest: int = 2
) -> list[Discovery]:
    """From (id, text, markup), hard and frequent first. `own` holds entries that the community already has."""
    uses: dict[tuple[str, ...], list[_Use]] = defaultdict(list)
    passages = _distinct_passages(comments)
    while batch := list(islice(passages, 512)):
        for use in _uses(detector, batch, own):
            uses[tuple(min(lexicon.readings(word), key=len) for word in filter(is_word, use.tokens))].append(use)
    # Mostly capitalised in mid-sentence means a name.
    groups = [g for key, g in uses.items() if key and len(g) >= fewest and sum(u.capitalised for u in g) < 0.4 * len(g)]
    found = []
    for group in groups:
        forms = Counter(" ".join(use.tokens).replace(" - ", "-") for use in group)
        difficulty = round(sum(use.difficulty for use in group) / len(group), 2)
        examples = tuple(use.example for use in group[:MOST_EXAMPLES])
        found.append(Discovery(forms.most_common(1)[0][0], len(group), difficulty, examples))
    return sorted(found, key=lambda d: (-d.difficulty * math.log1p(d.count), d.form))


def _distinct_passages(comments: Iterable[tuple[str, str, Markup]]) -> Iterator[tuple[str, str, Passage, Tokens]]:
    seen: set[int] = set()
    for id_, text, markup in comments:
        for passage, tokens in to_passages(text, split_sentences(text, markup)):
            if hash(passage.sentences) not in seen:
                seen.add(hash(passage.sentences))
                yield id_, text, passage, tokens


def _uses(
    detector: Detector, batch: Sequence[tuple[str, str, Passage, Tokens]], own: Glossary | None
) -> Iterator[_Use]:
    parts, watch = detector.parts, Stopwatch()
    prepared = parts.preparer.prepare([passage for _, _, passage, _ in batch], watch)
    found, _ = find(parts, prepared, Method.DEFAULT, watch, classify=False, thorough=True)
    for (id_, text, passage, tokens), one in zip(batch, prepared, strict=True):
        listed = {place for judged in one.judged for place in judged.matched.places}
        listed |= {place for match in (own.find(tokens.tokens, tokens.cased) if own else ()) for place in match.places}
        spans = {
            (i, i + 1): RARE_DIFFICULTY
            for i, token in enumerate(tokens.tokens)
            if token.isalpha()
            and token.isascii()
            and len(token) > 2
            and zipf(token) < RARE
            and not parts.vocabulary.is_name(token)
        }
        for finding in found[passage].findings:
            if finding.entry is None:
                spans[finding.start, finding.end] = finding.score + (1 - finding.nothing - finding.score) / 3
        for first, sentence in passage.located():
            example = Example(id_, text[slice(*tokens.offsets(first, first + len(sentence)))])
            for (start, end), difficulty in sorted(spans.items()):
                new = any(i not in listed and tokens.tokens[i] not in lexicon.FUNCTION_WORDS for i in range(start, end))
                if new and first <= start < first + len(sentence):
                    capitalised = start > first and tokens.cased[start][0].isupper()
                    yield _Use(example, tokens.tokens[start:end], difficulty, capitalised)
