"""The glossary that one community has most use for."""

from collections import Counter

from nativelike.model import Certainty
from nativelike.model.glossary import Entry, Glossary
from nativelike.model.glossary.community import Community
from nativelike.stream.store import Store


def most_met(store: Store, community: str, shipped: Glossary, days: int, count: int) -> list[Entry]:
    """The `count` most met expressions that are not muted, then the community's other entries and corrections."""
    communities = store.communities
    ours = Community(tuple(communities.entries(community)), communities.mutes(community))
    # Counts are kept by form, so the sense is the one most flagged in the comments still kept, or else the commonest.
    flags = [flag for event in store.events.latest_flagged(community) if event.result for flag in event.result.flags]
    flagged = Counter(flag.sense for flag in flags if flag.certainty is not Certainty.UNSURE)
    doubted = {flag.form for flag in flags}
    doubted -= {flag.form for flag in flags if flag.meaning and flag.certainty is not Certainty.UNSURE}
    known: dict[str, Entry] = {}
    for entry in sorted(shipped.entries, key=lambda e: (-flagged[e.key], e.use == "rarely")):
        if entry.form not in doubted:
            known.setdefault(entry.form, entry)
    known = {form: ours.corrected(entry) for form, entry in known.items()} | {e.form: e for e in ours.glossary.entries}
    met = [form for form, _ in store.stats.top_expressions(community, days, len(known) + len(doubted)) if form in known]
    top = [known[form] for form in met if not ours.is_muted(form)][:count]
    listed = {entry.key for entry in top}
    return top + [entry for entry in ours.entries if entry.key not in listed and not ours.is_muted(entry.form)]
