from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Query

from nativelike.stream.store import Store
from nativelike.stream.suggestions import Suggestion
from nativelike.workers.server.context import Caller, Stored
from nativelike.workers.server.errors import expect, problems
from nativelike.workers.server.schemas import Name, Output

CONTEXT = 100
router = APIRouter(tags=["Glossary"])


class SuggestionOut(Output):
    community: str
    form: str
    origin: str
    """`define` for a reader's question that had no answer, or `discover`."""
    count: int
    meaning: str
    note: str
    examples: list[str]
    """Extracts from comments that use it, for as long as those are kept."""


@router.get("/suggestions")
def list_suggestions(
    store: Stored, community: Name | None = None, limit: Annotated[int, Query(ge=1, le=1000)] = 200
) -> list[SuggestionOut]:
    """Expressions that await a meaning, the most wanted first. `PUT /v1/glossary` accepts one."""
    names = [community] if community else store.communities.names()
    found = [(name, suggestion) for name in names for suggestion in store.suggestions.pending(name)]
    return [
        SuggestionOut.model_validate(asdict(suggestion) | {"community": name, "examples": _extracts(store, suggestion)})
        for name, suggestion in sorted(found, key=lambda pair: -pair[1].count)[:limit]
    ]


def _extracts(store: Store, suggestion: Suggestion) -> list[str]:
    extracts = []
    for status in store.results.statuses(suggestion.examples):
        if text := status.result and status.result.comment.text:
            at = max(0, text.lower().find(suggestion.form))
            start, end = max(0, at - CONTEXT), at + len(suggestion.form) + CONTEXT
            extracts.append("…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text)))
    return extracts


@router.delete("/suggestions", status_code=204, responses=problems(404))
def dismiss_a_suggestion(community: Name, form: Name, store: Stored, caller: Caller) -> None:
    """It will not be suggested again."""
    expect(store.suggestions.dismiss(community, form, by=caller.name), "suggestion")
