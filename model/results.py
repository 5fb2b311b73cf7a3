"""What the detector returns. Offsets count Unicode code points in the text as it was received."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from nativelike.model.text.folding import fold

MAX_CHARACTERS = 50_000
LABELS = ("native", "neutral", "l2")
NATIVE, NEUTRAL, L2 = range(3)


class Method(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"
    CD = "cd"


class Level(StrEnum):
    ASKED = "asked"
    """For a reader who asked: both grades, and better unsure than silent."""
    DEFAULT = "default"
    STRICT = "strict"
    """For unasked public posts."""


class Certainty(StrEnum):
    """Of a flag and of its meaning together."""

    SURE = "sure"
    LIKELY = "likely"
    UNSURE = "unsure"
    """Say "may mean", and never say it unasked."""


class Markup(StrEnum):
    """The dialect that a text is written in, which decides what counts as a quote, code, link or spoiler."""

    REDDIT = "reddit"
    DISCORD = "discord"
    SLACK = "slack"
    PLAIN = "plain"
    HTML = "html"


@dataclass(frozen=True, slots=True)
class Flag:
    """One expression in a text. `form` is None if the glossary lacks it, and `meaning` if it lacks this sense."""

    start: int
    end: int
    text: str
    form: str | None
    meaning: str | None
    score: float
    """The probability that many second-language readers would not understand it."""
    cd_score: float
    plain: str | None = None
    """Easier words that can stand in for `text`, inflected to fit, if there are any."""
    tags: tuple[str, ...] = ()
    """Any of insult, slur, sexual and vulgar."""
    features: Mapping[str, float] = field(default_factory=dict, repr=False)
    """For a verdict to keep: `logit`, the ranker's own log-odds, if earlier verdicts have moved `score`."""
    sense: str | None = None
    """The id of the glossary's entry."""
    other_meaning: str | None = None
    """A second sense that is nearly as likely here. `tags` covers it too."""
    certainty: Certainty = Certainty.SURE

    @property
    def expression(self) -> str:
        """The name under which mutes, verdicts and counts are kept."""
        return fold(self.form or self.text)

    def to_dict(self, *, features: bool = False) -> dict[str, Any]:
        data = asdict(self) | {"tags": list(self.tags)}
        if not features:
            del data["features"]
        return data


@dataclass(frozen=True, slots=True)
class Sentence:
    """The classifier's view of one English sentence. Never stored: a record of these would be a profile."""

    start: int
    end: int
    label: str
    scores: Mapping[str, float]


@dataclass(frozen=True, slots=True)
class WordScore:
    """One cell of the heat map: the CD score of a single word."""

    start: int
    end: int
    score: float


@dataclass(frozen=True, slots=True)
class Result:
    flags: tuple[Flag, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    heat: tuple[WordScore, ...] = ()
    """Filled only by `scan(..., explain=True)`."""
    sensitive: bool = field(default=False, repr=False)
    """A public note about its wording would be tactless. Only for keeping the bot quiet: never show or export it."""

    def to_dict(self) -> dict[str, Any]:
        data = {"flags": [f.to_dict() for f in self.flags], "sentences": [asdict(s) for s in self.sentences]}
        return data | {"heat": [asdict(w) for w in self.heat]} if self.heat else data
