"""An answer before any platform has worded it."""

from dataclasses import dataclass

from nativelike.model.results import Markup


@dataclass(frozen=True, slots=True)
class Reader:
    """All that an answer depends on. It holds no name."""

    community: str | None = None
    """Whose entries and mutes apply, and whose moderators get the counts and the suggestions."""
    language: str | None = None
    markup: Markup = Markup.PLAIN


@dataclass(frozen=True, slots=True)
class Sense:
    form: str
    meaning: str
    example: str | None = None
    regions: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    translation: str | None = None
    id: str = ""
    safe: bool | None = None
    """Whether a learner can use it without offending. None if nobody has judged that."""

    def to_dict(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in ("form", "meaning", "example", "regions", "tags", "translation")}


@dataclass(frozen=True, slots=True)
class Generated:
    """What the operator's language model said about some words of a message. It is never for a public post."""

    start: int
    end: int
    form: str
    meaning: str
    translation: str | None = None


@dataclass(frozen=True, slots=True)
class Gloss:
    words: str
    """As they were written."""
    senses: tuple[Sense, ...] = ()
    """Two if both are likely here, and none if the glossary lacks it."""
    unsure: bool = False
    generated: Generated | None = None
    start: int = 0
    end: int = 0

    @property
    def meaning(self) -> str | None:
        return self.senses[0].meaning if self.senses else self.generated.meaning if self.generated else None

    @property
    def form(self) -> str:
        return self.senses[0].form if self.senses else self.generated.form if self.generated else self.words

    @property
    def reference(self) -> str:
        """Names it to `Answers.report`, in few enough characters for a button."""
        return f"#{self.senses[0].id}" if self.senses and 0 < len(self.senses[0].id) < 80 else self.form[:80]


@dataclass(frozen=True, slots=True)
class Answer:
    glosses: tuple[Gloss, ...] = ()
    """Hardest, or best, first."""
    related: tuple[str, ...] = ()
    """Words that are worth a `define`."""
    guessed: bool = False
    """The glosses are only the closest to what was asked."""
    queued: bool = False
    """The moderators have been asked for a meaning."""
    plain: str = ""
    """A draft in plainer words."""
