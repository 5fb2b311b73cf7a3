from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import Field

from nativelike.model.glossary import Entry
from nativelike.model.glossary.entry import LONGEST_FORM, LONGEST_MEANING
from nativelike.stream.communities import normal
from nativelike.workers.server.context import Caller, Context, Server, Stored
from nativelike.workers.server.errors import expect, problems
from nativelike.workers.server.schemas import Encodable, Input, Name, Output

router = APIRouter(tags=["Glossary"])


class EntryIn(Input):
    """What is left out is taken from the community's entry of this form, or else from the shipped glossary's."""

    community: Name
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


class EntryOut(Output):
    form: str
    meaning: str
    plain: str
    pos: str
    tags: list[str]


@router.get("/glossary")
def list_entries(community: Name, store: Stored) -> list[EntryOut]:
    """The community's own entries."""
    return [EntryOut.model_validate(entry) for entry in store.communities.entries(community)]


@router.put("/glossary")
def define_an_expression(body: EntryIn, server: Server, caller: Caller) -> EntryOut:
    """Add an entry, change a meaning, or accept a suggestion. A community's own entries always match."""
    entry = _entry(body, server)
    server.store.suggestions.accept(body.community, body.suggestion or entry.form, entry, by=caller.name)
    return EntryOut.model_validate(entry)


def _entry(body: EntryIn, server: Context) -> Entry:
    form, meaning = normal(body.form), " ".join(body.meaning.split())
    own = [entry for entry in server.store.communities.entries(body.community) if normal(entry.form) == form]
    senses = own or server.shipped.get(form) or [Entry(form, meaning)]
    known = next((sense for sense in senses if sense.meaning == meaning), senses[0])
    # A new wording must not make an insult fit to post, nor keep a replacement that suited another sense.
    tags = {tag for sense in senses for tag in sense.tags} if body.tags is None else set(body.tags)
    plain = (known.plain if known.meaning == meaning else "") if body.plain is None else " ".join(body.plain.split())
    return replace(known, meaning=meaning, plain=plain, pos=body.pos or known.pos, tags=tuple(sorted(tags)), origin="")


@router.delete("/glossary", status_code=204, responses=problems(404))
def remove_an_entry(community: Name, form: Name, store: Stored, caller: Caller) -> None:
    """The shipped glossary's entry of this form, if it has one, applies again."""
    expect(store.communities.remove_entry(community, form, by=caller.name), "entry")
