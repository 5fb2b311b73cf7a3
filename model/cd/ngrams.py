"""The spans that the search tries."""

from collections.abc import Sequence

from nativelike.model.text.prose import BARRIER
from nativelike.model.text.sentences import is_word

LONGEST = 5


def ngrams(tokens: Sequence[str]) -> list[tuple[int, int]]:
    """Every run of 1 to 5 words, as (first token, one past the last). Punctuation between words comes along."""
    spans = []
    recent: list[int] = []
    for place, token in enumerate(tokens):
        if token == BARRIER:
            recent = []
        elif is_word(token):
            recent = [place, *recent[: LONGEST - 1]]
            spans += [(first, place + 1) for first in recent]
    return spans
