import pytest

from nativelike.model import NativelikeError
from nativelike.model.glossary import Entry
from nativelike.stream.store.communities import Mode
from nativelike.stream.store.live import LiveCommunities
from nativelike.stream.store.suggestions import Suggestion
from tests.support.stores import flag_in

ENTRY = Entry("oven spring", "the last rise of a loaf", regions=("uk",))


def test_settings_start_safe_and_changes_are_checked_and_logged(store):
    communities = store.communities
    assert communities.settings("a").mode is Mode.WATCH
    communities.configure("a", mode="auto", by="mod-1")
    communities.configure("a", threshold=0.8, by="mod-2")
    with pytest.raises(NativelikeError, match="between 0 and 1"):
        communities.configure("a", threshold=8, by="mod-2")
    assert (communities.settings("a").mode, communities.settings("a").threshold) == (Mode.AUTO, 0.8)
    assert not communities.is_paused("a")
    communities.pause_all(True, by="mod-3")
    assert communities.is_paused("a")
    assert [change.by for change in store.audit.recent(community="a")] == ["mod-3", "mod-2", "mod-1"]


def test_communities_can_share_a_glossary(store):
    store.communities.add_entries("a", [ENTRY], by="mod")
    assert store.communities.entries("b") == []
    store.communities.configure("b", glossary="a", by="mod")
    assert store.communities.entries("b") == [ENTRY]
    assert store.communities.remove_entry("b", "Oven Spring", by="mod")
    assert store.communities.entries("a") == []


def test_the_scorers_view_is_rebuilt_only_when_its_community_changes(store):
    live = LiveCommunities(store.communities)
    assert live.get_many(["a", None]) == [None, None]
    store.communities.mute("a", "faff", by="mod")
    verdict = store.communities.judge("a", flag_in("gobsmacked"), False, by="mod")
    (first,) = live.get_many(["a"])
    assert (first.mutes, [v.right for v in first.verdicts]) == ({"faff"}, [False])
    store.communities.mute("b", "dodgy", by="mod")
    assert live.get_many(["a"])[0] is first
    assert store.communities.undo_verdict("a", verdict.id, by="mod")
    assert store.communities.unmute("a", "faff", by="mod")
    assert live.get_many(["a"]) == [None]


def test_suggestions_add_up_until_accepted_or_dismissed(store):
    for form in ("Oven spring", "oven  spring", "asdf"):
        store.suggestions.add("a", Suggestion(form))
    assert [(s.form, s.count) for s in store.suggestions.pending("a")] == [("oven spring", 2), ("asdf", 1)]
    store.suggestions.accept("a", "oven spring", [ENTRY], by="mod")
    assert store.suggestions.dismiss("a", "asdf", by="mod")
    assert not store.suggestions.add("a", Suggestion("asdf", "discover"))
    assert (store.suggestions.pending("a"), store.communities.entries("a")) == ([], [ENTRY])


def test_a_shared_glossary_is_built_once_and_a_change_reads_only_what_changed(store, monkeypatch):
    own, names, reads = store.communities, list("abc"), []
    own.add_entries("a", [ENTRY], by="mod")
    for name in "bc":
        own.configure(name, glossary="r/A", by="mod")
    monkeypatch.setattr(own, "glossary", lambda name, read=own.glossary: reads.append(name) or read(name))
    before = (live := LiveCommunities(own)).get_many(names)
    own.mute("b", "Faff", by="mod")
    after = live.get_many(names)
    assert [old is new for old, new in zip(before, after, strict=True)] == [True, False, True]
    assert (len({id(taught.glossary) for taught in before + after}), reads, after[1].mutes) == (1, ["a"], {"faff"})
    own.remove_entry("c", ENTRY.form, by="mod")
    assert [taught and taught.entries for taught in live.get_many(names)] == [None, (), None]
