"""`ETag` and `If-Match`, so that nobody overwrites what they have not seen."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Header, HTTPException

from nativelike.stream.records import digest
from nativelike.stream.store import Store
from nativelike.workers.server.context import Stored

T = TypeVar("T")


def etag(state: object) -> str:
    """For a value whose `repr` says all about it."""
    return f'"{digest(repr(state))}"'


@dataclass(frozen=True)
class Condition:
    store: Store
    header: str

    def change(self, version: Callable[[], str], action: Callable[[], T]) -> T:
        """Does `action` if `version` gives what the client saw, with no other change in between. Else raises 412."""
        # A proxy that compresses a reply marks its tag as weak.
        seen = {tag.strip().removeprefix("W/") for tag in self.header.split(",")}

        def checked() -> T:
            if "*" not in seen and version() not in seen:
                raise HTTPException(412, "someone has changed this since you read it; read it again")
            return action()

        return self.store.communities.atomically(checked)


async def _condition(
    store: Stored,
    if_match: Annotated[str, Header(description="The `ETag` that you read. If it has changed, nothing is done.")] = "*",
) -> Condition:
    return Condition(store, if_match)


IfMatch = Annotated[Condition, Depends(_condition)]
