"""What an unasked post keeps away from: sensitive talk. It errs towards silence."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from nativelike.stream.records import Ref, Scored
from nativelike.stream.store import Store


def any_sensitive(store: Store, community: str, ids: Iterable[str]) -> bool:
    """Of those that were scored, and are still kept."""
    return any(status.sensitive for status in store.results.statuses([Ref(community, id_) for id_ in ids]))


def with_surroundings(store: Store, results: Sequence[Scored]) -> list[Scored]:
    """Each counts as sensitive too if its parent or its thread's opening is."""
    around = [_above(result) for result in results]
    refs = list({ref for some in around for ref in some})
    sensitive = {ref for ref, status in zip(refs, store.results.statuses(refs), strict=True) if status.sensitive}
    return [replace(r, sensitive=True) if some & sensitive else r for r, some in zip(results, around, strict=True)]


def _above(result: Scored) -> set[Ref]:
    """A live source puts a prefix before its ids, and a Reddit dump puts one before its parents'."""
    comment = result.comment
    prefix = "".join(comment.id.rpartition(":")[:2])
    names = filter(None, (comment.parent, comment.thread))
    return {Ref(comment.community, id_) for n in names for id_ in (n, prefix + n, re.sub(r"^t\d_", "", n))}
