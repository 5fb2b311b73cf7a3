from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Query

from nativelike.stream.records import Ref
from nativelike.stream.store import Store
from nativelike.stream.store.suggestions import Suggestion
from nativelike.workers.server.context import Moderating, Stored
from nativelike.workers.server.errors import problems
from nativelike.workers.server.schemas import Community, Name, Output
from nativelike.workers.server.scope import Scoped

CONTEXT = 100
router = APIRouter(tags=["Glossary"])


class SuggestionOut(Output):
    community: str
    form: str
    origin: str
    """`define`: a question had no answer. `report`: a reader says `meaning` is wrong. `explainer` or `discover`."""
    count: int
    meaning: str
    note: str
    examples: list[str]
    """Extracts from comments that use it, for as long as those are kept."""


@router.get("/suggestions")
def list_suggestions(
    store: Stored,
    scope: Scoped,
    community: Community | None = None,
    reported: Annotated[bool | None, Query(description="Only those whose `origin` is, or is not, `report`.")] = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 200,
) -> list[SuggestionOut]:
    """Expressions that await a meaning, the most wanted first. `PUT /v1/glossary` accepts one."""
    names = scope.narrowed(community) or store.communities.names()
    found = [(name, suggestion) for name in names for suggestion in store.suggestions.pending(name)]
    found = [(name, each) for name, each in found if reported in (None, each.origin == "report")]
    return [
        SuggestionOut.model_validate(
            asdict(suggestion) | {"community": name, "examples": _extracts(store, name, suggestion)}
        )
        for name, suggestion in sorted(found, key=lambda pair: -pair[1].count)[:limit]
    ]


def _extracts(store: Store, community: str, suggestion: Suggestion) -> list[str]:
    extracts = []
    for status in store.results.statuses([Ref(community, id_) for id_ in suggestion.examples]):
        if text := status.result and status.result.comment.text:
            at = max(0, text.lower().find(suggestion.form))
            start, end = max(0, at - CONTEXT), at + len(suggestion.form) + CONTEXT
            extracts.append("…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text)))
    return extracts


@router.delete("/suggestions", status_code=204, responses=problems(404))
def dismiss_a_suggestion(community: Community, form: Name, moderator: Moderating) -> None:
    """It will not be suggested again."""
    moderator.dismiss(community, form)
