"""Each deletion finds its own comment and no other, and leaves none of its words."""

import json
import random
from dataclasses import replace

import pytest

from nativelike.model import Flag
from nativelike.stream.parsing import Parser
from nativelike.stream.records import Comment, Ref, Unreadable
from nativelike.stream.store.live import LiveCommunities
from tests.support.stores import everything_in, settle

NORTH, SOUTH = Comment("1", "Zebras, gobsmacked", "north"), Comment("1", "Llamas, gobsmacked", "south")


def send(store, *records, **options):
    """As a file would."""
    items = [Parser(**options).from_object(r, "f:1") if isinstance(r, dict) else r for r in records]
    outcomes = [receipt.outcome for receipt in store.queue.submit(items, keep_both=True)]
    settle(store)
    return outcomes


def texts(store):
    return {result.comment.ref: result.comment.text for result in store.results}


def test_one_id_in_two_communities_is_two_comments(store):
    assert send(store, NORTH, SOUTH) == ["queued"] * 2
    assert texts(store) == {NORTH.ref: NORTH.text, SOUTH.ref: SOUTH.text}
    assert [event.result.comment for event in store.events.after()] == [NORTH, SOUTH]
    assert send(store, {"id": 1, "deleted": True}) == ["ambiguous"]
    assert send(store, {"id": 1, "deleted": True}, community="r/North") == ["deleted"]
    assert (texts(store), "Zebras" in everything_in(store)) == ({SOUTH.ref: SOUTH.text}, False)
    assert store.results.communities("1") == ["north", "south"]


def test_an_early_deletion_takes_one_comment_even_if_it_comes_again(store):
    unnamed = Comment("1", deleted=True)
    assert send(store, unnamed, NORTH, SOUTH, NORTH) == ["deleted", "stale", "queued", "stale"]
    send(store, unnamed, Comment("2", community="north", deleted=True), replace(SOUTH, id="2"))
    assert list(texts(store)) == [("south", "1"), ("south", "2")]


def test_a_platforms_deletion_takes_its_own_comment(store):
    send(store, NORTH, replace(SOUTH, platform="discord"), Comment("1", platform="discord", deleted=True))
    assert list(texts(store)) == [NORTH.ref]


@pytest.mark.parametrize("seed", range(3))
def test_communities_with_the_same_ids_end_as_each_would_alone(store, seed):
    rng, wanted, history = random.Random(seed), {}, []
    for ref in (Ref(name, id_) for name in ("a", "b", 'c"\\') for id_ in ("1", "2", "\na\n1")):
        history += [Comment(ref.id, f"gobsmacked {ref} {v}", ref.community, version=v) for v in range(2)]
        if rng.random() < 0.4:
            history.append(Comment(ref.id, community=ref.community, deleted=True))
        else:
            wanted[ref] = history[-1].text
    for comment in rng.sample(history, len(history)):
        settle(store, comment)
    assert texts(store) == wanted == {e.ref: e.result.comment.text for e in store.events.flagged()[0]}


@pytest.mark.parametrize("placeholder", ["[deleted]", "[removed]"])
@pytest.mark.parametrize("post", [{}, {"title": "A title", "subreddit": "zoo"}])
def test_a_placeholder_displaces_the_text_its_twins_and_its_dead_letters(store, placeholder, post):
    def record(text):
        return {"id": "1", "selftext": text} | post

    store.dead.add([Parser().from_json('{"id": "1", "selftext": "Zebras, cut sh', "f:3")])
    assert send(store, record("Zebras, gobsmacked"), record("More Zebras, gobsmacked")) == ["queued", "renamed"]
    send(store, record(placeholder))
    assert ("zebras" not in everything_in(store).lower(), len(texts(store))) == (True, 1)
    assert send(store, record("Approved, gobsmacked")) == ["queued" if placeholder == "[removed]" else "stale"]
    assert len(texts(store)) == 1


def test_an_edited_comment_can_be_removed_and_approved(store):
    edited = {"id": "1", "body": "Zebras, gobsmacked", "edited": 9}
    send(store, edited, {"id": "1", "body": "[removed]"})
    assert "Zebras" not in everything_in(store)
    assert send(store, edited | {"edited": 8}, edited) == ["stale", "queued"]


@pytest.mark.parametrize(
    "raw", ['{"id": "7", "text": "Zebras', '{"message_id": 7, "words": ["Zebras"]}', "7,Zebras,too,many", "Zebras"]
)
@pytest.mark.parametrize("order", [1, -1])
def test_no_dead_letter_keeps_a_deleted_comments_words(store, raw, order):
    letter = Parser().from_json(raw, "f:1")
    for step in (lambda: store.dead.add([letter]), lambda: settle(store, Comment("7", deleted=True)))[::order]:
        step()
    assert "Zebras" not in everything_in(store)


def test_a_deletion_spares_the_dead_letters_of_other_communities_and_of_replies(store):
    reply = Parser().from_json('{"parent_id": "1", "id": "2", "te', "f:2")
    store.dead.add([Parser(community="south").from_json('{"id": "1", "te', "f:1"), reply])
    settle(store, Comment("1", community="north", deleted=True))
    assert store.dead.count() == 2


def test_a_tombstone_deletes_all_that_was_stored_under_its_key_before_it(store):
    records = [Comment(f"t:0:{n}", "Zebras, gobsmacked", f"c{n}", key="t:general", offset=n) for n in range(5)]
    store.dead.add([Unreadable("t:0:5", "no text", json.dumps({"m": "Zebras"}), key="t:general", offset=5)])
    tombstone = Comment("", deleted=True, key="t:general", offset=6)
    later, other = replace(SOUTH, key="t:general", offset=7), replace(SOUTH, id="2", key="t:other")
    for _ in range(2):
        send(store, *records, other, tombstone, later)
        assert (list(texts(store)), "Zebras" in everything_in(store)) == ([other.ref, later.ref], False)


def test_a_verdict_on_words_that_the_glossary_lacks_keeps_its_effect_and_not_the_words(store):
    verdict = store.communities.judge("a", Flag(0, 11, "Zebra party", None, None, 0.8, 4), False, by="mod")
    (taught,) = LiveCommunities(store.communities).get_many(["a"])
    assert taught.shift("zebra party") < 0 == taught.shift("llama party")
    assert "zebra" not in everything_in(store).lower()
    store.communities.undo_verdict("a", verdict.id, by="mod")
    assert "zebra" not in everything_in(store).lower()


def test_a_deleted_comments_flagged_words_leave_the_listing(store):
    settle(store, NORTH)
    settle(store, Comment("1", community="north", deleted=True))
    client = store.connection.redis
    assert {client.get(key).strip() for key in client.keys("*:listing:*")} == {""}


def test_a_tombstone_finds_a_replayed_letter_and_a_comment_that_came_again_under_its_key(store):
    settle(store, again := Comment("1", "Zebras, gobsmacked"))
    settle(store, replace(again, key="k", offset=0))
    store.dead.add([Unreadable("t:0:1", "no text", json.dumps({"id": "2", "text": "Zebras"}), key="k", offset=1)])
    assert store.dead.replay(*store.dead) is None
    settle(store)
    assert len(list(store.results)) == 2
    settle(store, Comment("", deleted=True, key="k", offset=2))
    assert "Zebras" not in everything_in(store)
