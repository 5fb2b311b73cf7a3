from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, HTTPException, Query
from pydantic import Field, StrictBool

from nativelike.model import MAX_CHARACTERS
from nativelike.model.glossary.lookup import LONGEST_QUERY
from nativelike.model.glossary.translations import LANGUAGES, chosen_language
from nativelike.model.results import Markup
from nativelike.stream.platforms.table import POSTING
from nativelike.stream.store import Store
from nativelike.stream.store.requests import KEPT_DAYS, Requests
from nativelike.workers.answers.language import accepted_language
from nativelike.workers.answers.records import Reader
from nativelike.workers.server.context import Server, Stored
from nativelike.workers.server.schemas import Community, Encodable, Input, Name, Output
from nativelike.workers.server.scope import Scoped

router = APIRouter(tags=["Answers"])


async def _language(
    language: Annotated[
        str | None, Query(description=f"{', '.join(LANGUAGES)} or off. It overrides the header.", examples=["es"])
    ] = None,
    accept_language: Annotated[str, Header()] = "",
) -> str | None:
    return chosen_language(language) if language else accepted_language(accept_language)


Language = Annotated[str | None, Depends(_language)]


class SenseOut(Output):
    form: str
    meaning: str
    example: str | None
    regions: list[str]
    """Any of uk, ie, au, nz, us, ca, in and net. Empty for general English."""
    tags: list[str]
    """Any of insult, slur, sexual and vulgar."""
    translation: str | None
    """The meaning in the language that was asked for, if the glossary has it."""


class SensesOut(Output):
    senses: list[SenseOut]


class FoundOut(SenseOut):
    id: str
    """A shipped sense's is the `sense` of its correction."""


class SearchOut(Output):
    senses: list[FoundOut]
    next: int | None
    """The `offset` of the next page."""


class ExplainIn(Input):
    text: Annotated[str, Encodable, Field(examples=["They fobbed us off again."])]
    markup: Markup = Markup.REDDIT
    community: Community | None = None
    """Whose glossary and mutes apply, and whose moderators get the count and any suggestion."""
    preview: StrictBool = False
    """For trying it out: nothing is counted or suggested, and the operator's language model is not asked."""


class ReadingOut(Output):
    markup: Markup
    """The community's: that of its latest flagged comment, or else of its platform."""
    markups: list[Markup]
    languages: dict[str, str]
    """Their names, by their codes."""


class GeneratedOut(Output):
    form: str
    meaning: str
    translation: str | None


class GlossOut(Output):
    start: int
    end: int
    words: str
    """As they were written."""
    senses: list[SenseOut]
    """Two if both are likely here, and none if the glossary lacks the expression."""
    unsure: bool
    """Say "may mean"."""
    generated: GeneratedOut | None
    """From the operator's language model. Show it as text, marked as generated, and only to the reader who asked."""
    reference: str
    """For `POST /v1/reports`."""


class ExplainOut(Output):
    glosses: list[GlossOut]
    """Hardest first."""
    related: list[str]
    """If there is no meaning to give: words of the text that are worth a `define`."""


class ReportIn(Input):
    community: Community
    expression: Name
    """Its words, or a gloss's `reference`."""


class AskedFor(Output):
    form: str
    count: int


class DemandOut(Output):
    requests: dict[str, int]
    """For explain, define and check."""
    expressions: list[AskedFor]
    """The glossary's forms, the most asked for first."""


@router.get("/define")
def look_up_an_expression(
    q: Annotated[str, Query(min_length=1, max_length=LONGEST_QUERY, examples=["balpark figure"])],
    server: Server,
    scope: Scoped,
    language: Language,
    community: Community | None = None,
) -> SensesOut:
    """Up to ten senses, best first, for words that may be inflected, mistyped, partial, a question or a sentence."""
    scope.narrowed(community)
    return SensesOut.model_validate({"senses": server.answers.reference(Reader(community, language)).define(q)})


@router.get("/glossary/search")
def search_the_glossary(
    server: Server,
    scope: Scoped,
    language: Language,
    q: Annotated[str, Query(max_length=200, description="Each word must begin a word of a form or its meaning.")] = "",
    region: Name | None = None,
    tag: Name | None = None,
    community: Community | None = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 25,
    offset: Annotated[int, Query(ge=0, le=1_000_000)] = 0,
) -> SearchOut:
    """The model's glossary and the community's. Forms come before meanings."""
    scope.narrowed(community)
    reference = server.answers.reference(Reader(community, language))
    fitting = (e for e in reference.search(q) if region in (None, *e.regions) and tag in (None, *e.tags))
    page = [reference.sense(entry) for entry in islice(reference.unmuted(fitting), offset, offset + limit + 1)]
    return SearchOut.model_validate({"senses": page[:limit], "next": offset + limit if page[limit:] else None})


@router.post("/explain", description=f"What the bot's Explain gives, for up to {MAX_CHARACTERS:,} characters.")
async def explain_a_text(body: ExplainIn, server: Server, scope: Scoped, language: Language) -> ExplainOut:
    scope.narrowed(body.community)
    reader = Reader(body.community, language, body.markup)
    return ExplainOut.model_validate(
        await server.scanning(lambda: server.answers.explain(reader, body.text, preview=body.preview))
    )


@router.get("/reading")
def list_ways_to_read(store: Stored, scope: Scoped, community: Community | None = None) -> ReadingOut:
    """What to give as the `markup` and the `language` of a scan or an explanation."""
    scope.narrowed(community)
    markup = _markup_of(store, community) if community else None
    return ReadingOut(markup=markup or ExplainIn(text="").markup, markups=list(Markup), languages=LANGUAGES)


def _markup_of(store: Store, community: str) -> Markup | None:
    events, _ = store.events.flagged(None, 1, [community])
    if events and events[0].result:
        return events[0].result.comment.markup
    return next((p.style.markup for name, p in POSTING.items() if community.startswith(f"{name}:")), None)


@router.post("/reports", status_code=204)
def report_a_wrong_answer(body: ReportIn, server: Server) -> None:
    """It becomes a suggestion whose `origin` is `report`, with no name."""
    if not server.answers.report(Reader(body.community), body.expression):
        raise HTTPException(422, "expression: this is neither in the glossary nor a plausible expression")


@router.get("/requests", response_model=DemandOut)
def count_private_requests(
    store: Stored,
    scope: Scoped,
    community: Community | None = None,
    days: Annotated[int, Query(ge=1, le=KEPT_DAYS - 1)] = 7,
    limit: Annotated[int, Query(ge=1, le=1000)] = 20,
) -> Any:
    """How often readers asked in private, and about what, today (UTC) and on the days before."""
    demand = Requests(store.connection).demand([*(scope.narrowed(community) or store.communities.names())], days, limit)
    return {"requests": demand.requests, "expressions": [{"form": f, "count": n} for f, n in demand.expressions]}
