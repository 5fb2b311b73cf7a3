"""Keeping a token to its communities. Every route is confined by default.

A token that is limited to communities may use a route only if the route requires a `community` (in its path, its
query or its body), which `confine` then checks, or asks for `Scoped`, and so checks for itself.
"""

import inspect
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, get_args

from fastapi import Depends, HTTPException, Request
from pydantic import BaseModel

from nativelike.stream.records import Ref, community_name
from nativelike.stream.store import Store


@dataclass(frozen=True, slots=True)
class Scope:
    communities: tuple[str, ...] | None
    """None is all."""

    def covers(self, community: str) -> bool:
        return self.communities is None or community in self.communities

    def check(self, community: str) -> None:
        if not self.covers(community):
            raise HTTPException(403, f"this token is only for {', '.join(self.communities or ())}")

    def narrowed(self, community: str | None) -> Collection[str] | None:
        """What a route with an optional `community` must keep to. None is all."""
        if community is None:
            return self.communities
        self.check(community)
        return (community,)

    def find(self, store: Store, id_: str, community: str | None) -> Ref | None:
        """The comment that an id names here, if there is one. Raises 409 if it names several."""
        if community is not None:
            self.check(community)
            return Ref(community, id_)
        names = [name for name in store.results.communities(id_) if self.covers(name)]
        if len(names) > 1:
            raise HTTPException(409, f"{', '.join(names[:10])} each have a comment with this id: add `community`")
        return Ref(names[0], id_) if names else None


async def _scope(request: Request) -> Scope:
    return Scope(request.state.token.communities)


Scoped = Annotated[Scope, Depends(_scope)]


async def confine(request: Request, scope: Scoped) -> None:
    if scope.communities is None:
        return
    if not _knows_its_community(request.scope["endpoint"]):
        raise HTTPException(403, "this acts on all communities, and the token is only for some")
    named = [*request.query_params.getlist("community"), request.path_params.get("community")]
    try:
        body = await request.json()
    except (ValueError, RecursionError):
        body = None
    for name in (*named, body.get("community") if isinstance(body, dict) else None):
        if isinstance(name, str) and (name := community_name(name)):
            scope.check(name)


@cache
def _knows_its_community(endpoint: Callable[..., Any]) -> bool:
    for name, parameter in inspect.signature(endpoint, eval_str=True).parameters.items():
        kind = parameter.annotation
        if kind == Scoped or (name == "community" and parameter.default is parameter.empty):
            return True
        for model in (kind, *get_args(kind)[:1]):
            fields = model.model_fields if isinstance(model, type) and issubclass(model, BaseModel) else {}
            if "community" in fields and fields["community"].is_required():
                return True
    return False
