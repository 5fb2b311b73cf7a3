"""The JSON shapes that several routes share."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from nativelike.model.results import Certainty
from nativelike.stream.parsing import MAX_NAME_CHARACTERS
from nativelike.stream.records import community_name

CURSOR = r"^(0|[1-9][0-9]{0,17})-(0|[1-9][0-9]{0,17})$"


def _without_lone_surrogates(value: Any) -> Any:
    """JSON can carry half of an emoji, which nothing can encode. One code point stands in, so offsets hold."""
    return re.sub("[\ud800-\udfff]", "\ufffd", value) if isinstance(value, str) else value


def _printable(name: str) -> str:
    if not name.isprintable():
        raise ValueError("use only printable characters")
    return name


def _community(name: str) -> str:
    if not (name := community_name(name)):
        raise ValueError("a community needs a name")
    return name


Encodable = BeforeValidator(_without_lone_surrogates)
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_CHARACTERS), AfterValidator(_printable)]
Community = Annotated[Name, AfterValidator(_community)]
Cursor = Annotated[str, Field(pattern=CURSOR)]


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


class Output(BaseModel):
    model_config = ConfigDict(
        from_attributes=True, use_attribute_docstrings=True, json_schema_serialization_defaults_required=True
    )


class FlagOut(Output):
    start: int
    """Offsets count Unicode code points in the text as it was received."""
    end: int
    text: str
    form: str | None
    """The glossary's form; null, like `meaning`, if the glossary lacks the expression."""
    meaning: str | None
    """Also null if none of the form's senses is likely to fit."""
    score: float
    """The probability that many second-language readers would not understand it."""
    cd_score: float
    plain: str | None
    """Easier words that can stand in for `text`."""
    tags: list[str]
    """Any of insult, slur, sexual and vulgar."""
    sense: str | None
    """The id of the glossary's entry."""
    other_meaning: str | None
    """A second sense that is nearly as likely here."""
    certainty: Certainty
    """Of the flag and its meaning together."""


class ResultOut(Output):
    id: str
    flags: list[FlagOut]
    community: str
    platform: str
    thread: str | None
    link: str | None
    version: float
    received: float
    """Unix time, as all times are."""
    model: str


class ReviewedFlag(FlagOut):
    id: str
    """Names this flag in a verdict. It outlasts an edit of the comment."""
    expression: str
    """The name under which it is muted and counted."""
    verdict: Literal["right", "wrong"] | None
    corrected: bool = False
    """`meaning` is the community's correction of `sense`."""
    own: bool = False
    """The community has its own entry, which is flagged whatever the verdicts."""


class FlaggedComment(ResultOut):
    flags: list[ReviewedFlag]  # type: ignore[assignment]
    text: str
    cursor: str
    """Its place in the feed, and its event's id."""


class LineOut(Output):
    """One expression that a post explains."""

    expression: str
    meaning: str
    unsure: bool = False
    """It is given as what the expression may mean."""
