from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import Field

from nativelike.model.glossary import Entry
from nativelike.model.glossary.corrections import is_correction
from nativelike.model.glossary.entry import LONGEST_FORM, LONGEST_MEANING
from nativelike.workers.server.context import Moderating, Stored
from nativelike.workers.server.errors import problems
from nativelike.workers.server.schemas import Community, Encodable, Input, Name, Output

router = APIRouter(tags=["Glossary"])


class EntryIn(Input):
    """What is left out is taken from the community's entry of this form, or else from the shipped glossary's."""

    community: Community
    form: Annotated[str, Field(min_length=1, max_length=LONGEST_FORM, examples=["fob someone off"]), Encodable]
    """Uninflected, with someone, something or one's for words that vary."""
    meaning: Annotated[str, Field(min_length=1, max_length=LONGEST_MEANING), Encodable]
    plain: Annotated[str, Field(max_length=LONGEST_MEANING), Encodable] | None = None
    """Easier words that can take its place."""
    pos: Literal["v", "n", "adj", "adv", "x"] | None = None
    """The part of speech, which decides the endings that match."""
    tags: list[Literal["insult", "slur", "sexual", "vulgar"]] | None = None
    """The bot never repeats a tagged expression unasked."""
    suggestion: Name | None = None
    """The form of the suggestion that this entry answers, if it differs from `form`."""
    sense: Name | None = None
    """The shipped sense to correct, as a flag names it; `pos` is then ignored. Null makes an own entry.

    If it is left out, a form that the community has only corrected stays a correction.
    """


class EntryOut(Output):
    form: str
    meaning: str
    plain: str
    pos: str
    tags: list[str]
    sense: str | None
    """The shipped sense that this corrects, which the model still judges. Null for an own entry."""


def _shown(entry: Entry) -> EntryOut:
    return EntryOut.model_validate(asdict(entry) | {"sense": entry.id if is_correction(entry) else None})


@router.get("/glossary")
def list_entries(community: Community, store: Stored) -> list[EntryOut]:
    """The community's own entries, and its corrections of shipped senses."""
    return [_shown(entry) for entry in store.communities.entries(community)]


@router.put("/glossary", responses=problems(404, 409))
def define_an_expression(body: EntryIn, moderator: Moderating) -> EntryOut:
    """Add an entry, change a meaning, or accept a suggestion. A community's own entries always match."""
    sense = body.sense if "sense" in body.model_fields_set else moderator.corrected_sense(body.community, body.form)
    if sense:
        return _shown(moderator.correct(sense=sense, **body.model_dump(exclude={"sense", "pos"})))
    return _shown(moderator.define(**body.model_dump(exclude={"sense"})))


@router.delete("/glossary", status_code=204, responses=problems(404))
def remove_an_entry(community: Community, form: Name, moderator: Moderating, sense: Name | None = None) -> None:
    """The shipped glossary's entry of this form, if it has one, applies again. `sense` names one correction."""
    moderator.undefine(community, form, sense)
