"""The comments that a run uses."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from nativelike.model.results import MAX_CHARACTERS
from nativelike.model.text.sentences import split_sentences
from nativelike.stream.records import Comment


@dataclass(frozen=True, slots=True)
class Sample:
    comment: Comment
    sentences: tuple[tuple[str, ...], ...]


Batch = Sequence[Sample]


def distinct_samples(comments: Iterable[Comment], most: int) -> list[Sample]:
    """A fixed shuffle, less any comment that repeats a text or a sentence: the detector would score that only once."""
    by_text = {c.text: c for c in comments if not c.deleted and len(c.text) <= MAX_CHARACTERS}
    shuffled = random.Random(0).sample(list(by_text.values()), len(by_text))
    samples: list[Sample] = []
    seen: set[tuple[str, ...]] = set()
    for comment in shuffled:
        own = tuple(w.tokens for sentence in split_sentences(comment.text, comment.markup) for w in sentence.windows())
        if seen.isdisjoint(own) and len(set(own)) == len(own):
            seen.update(own)
            samples.append(Sample(comment, own))
        if len(samples) == most:
            break
    return samples


def batches(samples: Sequence[Sample], size: int) -> Iterator[Batch]:
    """Round and round. With `size` no more than their number, no batch holds a sample twice."""
    return ([samples[n % len(samples)] for n in range(first, first + size)] for first in count(0, size))


def sentences_in(batch: Batch) -> int:
    return sum(len(sample.sentences) for sample in batch)
