from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, HTTPException
from pydantic import Field, StrictBool

from nativelike.model import MAX_CHARACTERS, Method
from nativelike.model.glossary.plain import plain_english
from nativelike.model.results import Markup
from nativelike.stream.store.scans import ScanRequest
from nativelike.workers.server.context import Context, Server
from nativelike.workers.server.schemas import Community, Encodable, FlagOut, Input, Output
from nativelike.workers.server.scope import Scope, Scoped

MOST_TEXTS = 200
MOST_CHARACTERS = 2 * MAX_CHARACTERS
router = APIRouter(tags=["Scanning"])


class Options(Input):
    markup: Markup = Markup.REDDIT
    community: Community | None = None
    """Whose glossary, mutes and verdicts apply."""
    method: Method = Method.DEFAULT
    strict: StrictBool = False
    """The level that the bot uses in public."""
    asked: StrictBool = False
    """The level for a reader who asked: more flags, some of them unsure."""
    explain: StrictBool = False
    """Whether to fill `heat`."""


class TextIn(Input):
    text: Annotated[str, Encodable, Field(examples=["Can you give me a ballpark figure?"])]
    id: Annotated[str | None, Encodable] = None
    """Given back with the result."""


class ScanIn(Options, TextIn):
    pass


class ScansIn(Options):
    texts: Annotated[list[Annotated[str, Encodable] | TextIn], Field(min_length=1, max_length=MOST_TEXTS)]


class SentenceOut(Output):
    start: int
    end: int
    label: str
    scores: dict[str, float]


class WordOut(Output):
    start: int
    end: int
    score: float


class ScanOut(Output):
    id: str | None
    flags: list[FlagOut]
    sentences: list[SentenceOut]
    plain: str
    """The text in plain English: expressions are replaced where that is grammatical, and glossed where it is not."""
    heat: list[WordOut] = Field(default_factory=list)
    """Each word's CD score: about 0 for a plain word, and 4 or more for one that is likely to be hard."""


class ScansOut(Output):
    results: list[ScanOut]
    """In the order of `texts`."""


@router.post("/scan", description=f"Scan a text of up to {MAX_CHARACTERS:,} characters. Nothing is stored.")
async def scan_a_text(body: ScanIn, server: Server, scope: Scoped) -> ScanOut:
    return (await _scanned([body], body, server, scope))[0]


@router.post("/scans", description=f"Scan up to {MOST_TEXTS} texts, of {MOST_CHARACTERS:,} characters in all.")
async def scan_many_texts(body: ScansIn, server: Server, scope: Scoped) -> ScansOut:
    texts = [TextIn(text=item) if isinstance(item, str) else item for item in body.texts]
    if (size := sum(len(item.text) for item in texts)) > MOST_CHARACTERS:
        raise HTTPException(413, f"the texts have {size:,} characters; the limit is {MOST_CHARACTERS:,}")
    return ScansOut(results=await _scanned(texts, body, server, scope))


async def _scanned(texts: Sequence[TextIn], body: Options, server: Context, scope: Scope) -> list[ScanOut]:
    scope.narrowed(body.community)
    if body.strict and body.method is Method.PAPER:
        raise HTTPException(422, "the paper's rule has one fixed threshold, so it has no strict level")
    if body.asked and (body.strict or body.method is Method.PAPER):
        raise HTTPException(422, "`asked` goes with neither `strict` nor the paper's rule")
    requests = [ScanRequest(item.text, **body.model_dump(include=set(Options.model_fields))) for item in texts]
    results = await server.scanning(lambda: server.store.scans.scan_many(requests, server.settings.server_scan_seconds))
    return [
        ScanOut.model_validate(result.to_dict() | {"id": item.id, "plain": plain_english(item.text, result.flags)})
        for item, result in zip(texts, results, strict=True)
    ]
