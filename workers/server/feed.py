"""Stored flags as moderators should see them now: without what was muted since, and with their own meanings."""

from collections.abc import Sequence

from nativelike.model import Certainty
from nativelike.stream.records import flag_ids, normal
from nativelike.stream.store import Store
from nativelike.stream.store.events import FlagEvent, Kind
from nativelike.stream.store.live import LiveCommunities, Taught
from nativelike.workers.server.schemas import FlaggedComment

_VERDICTS = {True: "right", False: "wrong", None: None}
_UNTAUGHT = Taught()


class Feed:
    """Safe to share between threads."""

    def __init__(self, store: Store) -> None:
        self._communities = LiveCommunities(store.communities)

    def present(self, events: Sequence[FlagEvent]) -> list[FlaggedComment | None]:
        """For each event, its comment, or None if it has no flags to show."""
        taught = self._communities.get_many([event.community for event in events])
        return [_present(event, own or _UNTAUGHT) for event, own in zip(events, taught, strict=True)]


def _present(event: FlagEvent, taught: Taught) -> FlaggedComment | None:
    if event.kind is not Kind.FLAGGED or event.result is None:
        return None
    flags = []
    for flag, id_ in zip(event.result.flags, flag_ids(event.result, taught.judged), strict=True):
        if taught.is_muted(flag.expression, flag.text):
            continue
        verdict = _VERDICTS[taught.judged.get(id_)]
        shown = flag.to_dict() | {"id": id_, "expression": flag.expression, "verdict": verdict}
        if entry := taught.shared.own.get(normal(flag.expression)):
            # An own entry always matches, whatever the model made of these words.
            shown |= {"form": flag.expression, "other_meaning": None, "certainty": Certainty.SURE, "own": True}
        elif entry := taught.shared.corrections.get(flag.sense):
            shown |= {"corrected": True}
        if entry:
            # A flag's tags cover its other meaning too.
            tags = {*entry.tags, *(flag.tags if shown["other_meaning"] else ())}
            shown |= {"meaning": entry.meaning, "tags": sorted(tags)}
        flags.append(shown)
    data = event.result.to_dict(text=True) | {"flags": flags, "cursor": event.cursor}
    return FlaggedComment.model_validate(data) if flags else None
