"""Text to tokens, and tokens to the paper's runs."""

import re
from dataclasses import dataclass

LONGEST_RUN = 128
_TOKEN = re.compile(r"\w+(?:['’]\w+)*|\S")
_RUN_ENDS = frozenset(".,;")


@dataclass(frozen=True, slots=True)
class Token:
    """`word` is `text[start:end]` in lower case, with a straight apostrophe."""

    word: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class WeighedRun:
    """A run with the network's attention. `token_weights` sum to 1, and so do the `weight`s of a document's runs."""

    tokens: tuple[Token, ...]
    token_weights: tuple[float, ...]
    weight: float


def words(text: str) -> list[str]:
    """Words and punctuation marks, in their own case."""
    return _TOKEN.findall(text.replace("’", "'"))


def split_runs(text: str) -> list[list[Token]]:
    """A run ends after `.`, `,` or `;` (several together count as one), or at LONGEST_RUN tokens. No token is lost."""
    runs: list[list[Token]] = []
    for match in _TOKEN.finditer(text.replace("’", "'")):
        token = Token(match[0].lower(), *match.span())
        if not runs or len(runs[-1]) == LONGEST_RUN or (runs[-1][-1].word in _RUN_ENDS and token.word not in _RUN_ENDS):
            runs.append([])
        runs[-1].append(token)
    return runs
