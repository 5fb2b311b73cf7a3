"""Stored flags as moderators should see them now: without what was muted since, and with their own meanings."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from nativelike.model import Flag
from nativelike.model.community import Community
from nativelike.stream.communities import normal
from nativelike.stream.events import FlagEvent, Kind
from nativelike.stream.records import Comment, digest
from nativelike.stream.store import Store
from nativelike.workers.server.schemas import FlaggedComment

_PAGE = 200


def flag_id(comment: Comment, flag: Flag) -> str:
    """A hash, as a verdict keeps it long after the comment has gone."""
    return digest(json.dumps([comment.id, flag.start, flag.expression]))


@dataclass(frozen=True)
class _Review:
    community: Community
    meanings: Mapping[str, str]
    verdicts: Mapping[str, str]


class Feed:
    """Safe to share between threads."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: tuple[str | None, dict[str, _Review]] = (None, {})

    def present(self, events: Sequence[FlagEvent]) -> list[FlaggedComment | None]:
        """For each event, its comment, or None if it has no flags to show."""
        revision, known = self._store.communities.revision(), self._known
        if known[0] != revision:
            known = self._known = (revision, {})
        reviews = known[1]
        for name in {event.community for event in events}.difference(list(reviews)):
            reviews[name] = self._review(name)
        return [_present(event, reviews[event.community]) for event in events]

    def walk(self, before: str | None, community: str | None) -> Iterator[tuple[str, FlaggedComment | None]]:
        """Each event's cursor, newest first, with its comment if it has one to show in this community."""
        while events := self._store.events.before(before, _PAGE, community):
            yield from zip((event.cursor for event in events), self.present(events), strict=True)
            before = events[-1].cursor

    def _review(self, name: str) -> _Review:
        communities = self._store.communities
        return _Review(
            Community(mutes=communities.mutes(name)),
            {normal(entry.form): entry.meaning for entry in communities.entries(name)},
            {verdict.id: "right" if verdict.right else "wrong" for verdict in communities.verdicts(name)},
        )


def _present(event: FlagEvent, review: _Review) -> FlaggedComment | None:
    if event.kind is not Kind.FLAGGED or event.result is None:
        return None
    flags = []
    for flag in event.result.flags:
        if review.community.is_muted(flag.expression, flag.text):
            continue
        id_ = flag_id(event.result.comment, flag)
        shown = flag.to_dict() | {"id": id_, "expression": flag.expression, "verdict": review.verdicts.get(id_)}
        if meaning := review.meanings.get(normal(flag.expression)):
            shown |= {"form": flag.expression, "meaning": meaning}
        flags.append(shown)
    data = event.result.to_dict(text=True) | {"flags": flags, "cursor": event.cursor}
    return FlaggedComment.model_validate(data) if flags else None
