from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, HTTPException
from pydantic import Field, StrictBool

from nativelike.model import MAX_CHARACTERS, Method
from nativelike.model.plain import plain_english
from nativelike.model.results import Markup
from nativelike.stream.scans import ScanRequest
from nativelike.workers.server.context import Server
from nativelike.workers.server.schemas import Encodable, FlagOut, Input, Name, Output

router = APIRouter(tags=["Scanning"])


class ScanIn(Input):
    text: Annotated[str, Encodable, Field(examples=["Can you give me a ballpark figure?"])]
    id: Annotated[str | None, Encodable] = None
    """Given back with the result."""
    markup: Markup = Markup.REDDIT
    community: Name | None = None
    """Whose glossary, mutes and verdicts apply."""
    method: Method = Method.DEFAULT
    strict: StrictBool = False
    """The level that the bot uses in public."""
    explain: StrictBool = False
    """Whether to fill `heat`."""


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


@router.post("/scan", description=f"Scan a text of up to {MAX_CHARACTERS:,} characters. Nothing is stored.")
async def scan_a_text(body: ScanIn, server: Server) -> ScanOut:
    if body.strict and body.method is Method.PAPER:
        raise HTTPException(422, "the paper's rule has one fixed threshold, so it has no strict level")
    if not server.scans.available_tokens:
        raise HTTPException(503, f"{server.scans.total_tokens} scans are already waiting; try again shortly")
    request, patience = ScanRequest(**body.model_dump(exclude={"id"})), server.settings.server_scan_seconds
    result = await to_thread.run_sync(server.store.scans.scan, request, patience, limiter=server.scans)
    return ScanOut.model_validate(result.to_dict() | {"id": body.id, "plain": plain_english(body.text, result.flags)})
