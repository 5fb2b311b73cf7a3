"""What to train, and how."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from nativelike.model.errors import NativelikeError


class Kind(StrEnum):
    HAN = "han"
    NGRAM = "ngram"
    HYBRID = "hybrid"


class Embeddings(StrEnum):
    """The paper's runs 1, 2 and 3."""

    FIXED = "fixed"
    TUNED = "tuned"
    RANDOM = "random"


class View(StrEnum):
    """A way to read a text as n-grams."""

    WORDS = "words"
    PAIRS = "pairs"
    CHARACTERS = "characters"
    FRAGMENTS = "fragments"
    SKELETON = "skeleton"
    SHAPE = "shape"


def parse_views(names: Collection[str] | None) -> tuple[View, ...]:
    """The views of these names; all of them if none is named."""
    if unknown := sorted(set(names or ()) - set(View)):
        raise NativelikeError(f"--view: {unknown[0]!r} is not one of {', '.join(View)}")
    return tuple(view for view in View if not names or view in names)


@dataclass(frozen=True)
class Recipe:
    kind: Kind = Kind.HYBRID
    views: tuple[View, ...] = tuple(View)
    embeddings: Embeddings = Embeddings.FIXED
    vectors: Path | None = None
    """A word2vec or GloVe file, in place of BERT's input embeddings."""
    bert: str | None = None
    units: int = 256
    """Of the GRU that reads words. The one that reads runs has half, and random embeddings halve both."""
    epochs: int = 30
    patience: int = 3
    batch_size: int = 32
    learning_rate: float = 0.002
    validation_share: float = 0.1
    seed: int = 0
    device: str = "auto"

    def __post_init__(self) -> None:
        if self.vectors and self.bert:
            raise NativelikeError("give --vectors or --bert, not both")
        if self.vectors and (self.kind is Kind.NGRAM or self.embeddings is Embeddings.RANDOM):
            raise NativelikeError("--vectors would go unused with --model ngram or --embeddings random")
