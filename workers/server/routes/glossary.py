from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import AfterValidator, Field

from nativelike.model.glossary import Entry
from nativelike.model.glossary.community import Community as Taught
from nativelike.model.glossary.corrections import is_correction, senses_of
from nativelike.model.glossary.entry import LONGEST_FORM, LONGEST_MEANING
from nativelike.stream.records import normal
from nativelike.stream.store import Store
from nativelike.workers.answers.reference import model_glossary
from nativelike.workers.server.context import Moderating, Stored
from nativelike.workers.server.errors import problems
from nativelike.workers.server.schemas import Community, Encodable, Input, Name, Output
from nativelike.workers.server.scope import Scoped
from nativelike.workers.server.versions import IfMatch, etag

router = APIRouter(tags=["Glossary"])


def _has_a_word(form: str) -> str:
    if not any(map(str.isalnum, form)):
        raise ValueError("an expression needs a word")
    return form


Form = Annotated[
    str,
    Field(min_length=1, max_length=LONGEST_FORM, examples=["fob someone off"]),
    Encodable,
    AfterValidator(_has_a_word),
]


class EntryIn(Input):
    """What is left out is taken from the community's entry of this form, or else from the shipped glossary's."""

    community: Community
    form: Form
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


class ShippedOut(EntryOut):
    """As the community has it."""

    original: str
    """The meaning before any correction."""


class ExpressionOut(Output):
    own: EntryOut | None
    """The community's own entry, which hides the shipped senses."""
    shipped: list[ShippedOut]
    mutes: list[str]
    """Those that keep it from being flagged."""


class Sharing(Output):
    glossary: str
    communities: list[str]
    """The others that use it, and that the token covers."""
    unseen: int
    """How many more use it."""


def _held(store: Store, community: str, form: str) -> tuple[str, tuple[Entry, ...]]:
    """The glossary's name, with its own entry of this form and its corrections: all that a change can overwrite."""
    glossary = store.communities.settings(community).glossary
    return glossary, tuple(e for e in store.communities.glossary(glossary) if normal(e.form) == normal(form))


def _shown(entry: Entry) -> EntryOut:
    return EntryOut.model_validate(asdict(entry) | {"sense": entry.id if is_correction(entry) else None})


@router.get("/glossary")
def list_entries(community: Community, store: Stored) -> list[EntryOut]:
    """The community's own entries, and its corrections of shipped senses."""
    return [_shown(entry) for entry in store.communities.entries(community)]


@router.get("/glossary/expression")
def read_an_expression(community: Community, form: Form, moderator: Moderating, response: Response) -> ExpressionOut:
    """All that is known of exactly this form. The `ETag` is for `If-Match`, when you define or remove it."""
    _, entries = held = _held(moderator.store, community, form)
    response.headers["ETag"] = etag(held)
    shipped = [
        asdict(Taught(entries).corrected(sense)) | {"sense": sense.key, "original": sense.meaning}
        for sense in senses_of(model_glossary(moderator.model), normal(form))
    ]
    own = next((_shown(entry) for entry in entries if not is_correction(entry)), None)
    return ExpressionOut.model_validate({"own": own, "shipped": shipped, "mutes": moderator.mutes_of(community, form)})


@router.get("/glossary/sharing")
def read_who_shares_a_glossary(community: Community, store: Stored, scope: Scoped) -> Sharing:
    """The communities in which a change to this one's entries also applies."""
    glossary = store.communities.settings(community).glossary
    others = [name for name in store.communities.sharing(glossary) if name != community]
    seen = list(filter(scope.covers, others))
    return Sharing(glossary=glossary, communities=seen, unseen=len(others) - len(seen))


@router.put("/glossary", responses=problems(404, 409, 412))
def define_an_expression(body: EntryIn, moderator: Moderating, condition: IfMatch) -> EntryOut:
    """Add an entry, change a meaning, or accept a suggestion. A community's own entries always match."""

    def define() -> Entry:
        sense = body.sense if "sense" in body.model_fields_set else moderator.corrected_sense(body.community, body.form)
        if sense:
            return moderator.correct(sense=sense, **body.model_dump(exclude={"sense", "pos"}))
        return moderator.define(**body.model_dump(exclude={"sense"}))

    return _shown(condition.change(lambda: etag(_held(moderator.store, body.community, body.form)), define))


@router.delete("/glossary", status_code=204, responses=problems(404, 412))
def remove_an_entry(
    community: Community, form: Name, moderator: Moderating, condition: IfMatch, sense: Name | None = None
) -> None:
    """The shipped glossary's entry of this form, if it has one, applies again. `sense` names one correction."""
    condition.change(
        lambda: etag(_held(moderator.store, community, form)), lambda: moderator.undefine(community, form, sense)
    )
