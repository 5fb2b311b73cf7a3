"""What a later release may store, during a rolling upgrade."""

import json

from nativelike.stream.records import Comment
from nativelike.stream.store.tokens import Access, Tokens
from nativelike.workers.score import score_role
from tests.support.services import wait_for
from tests.support.stores import settle


def alter(store, id_, old, new):
    client, key = store.connection.redis, store.connection.key("c", id_)
    client.set(key, client.get(key).replace(old, new), keepttl=True)


def test_an_unknown_field_is_ignored_and_an_unknown_markup_is_set_aside_until_replayed(store, start_roles, detector):
    store.queue.submit([Comment(id_, "Hello there.", "zoo") for id_ in "abc"])
    alter(store, "a", '{"text"', '{"mood":"new","text"')
    alter(store, "b", '{"text"', '{"markup":"new","text"')
    start_roles(store, score_role(detector=detector))
    wait_for(lambda: not store.queue.backlog())
    (letter,) = store.dead
    assert ([r.comment.id for r in store.results], letter.id, letter.community) == (["a", "c"], "b", "zoo")
    alter(store, "b", '"new"', '"slack"')
    store.dead.replay(letter)
    wait_for(lambda: store.results.get("b"))


def test_unknown_results_events_settings_and_roles_stop_no_reader(store):
    client, key = store.connection.redis, store.connection.key
    settle(store, Comment("a", "gobsmacked"), Comment("b", "gobsmacked"))
    alter(store, "a", '"sure"', '"new"')
    client.xadd(key("events"), {"kind": "new", "id": "b", "about": '["default","file",null,null,1]'})
    assert [bool(event.result) for event in store.events.after()] == [False, True, False]
    client.hset(key("settings", "x"), mapping={"mood": "1", "mode": '"new"', "daily_cap": "2"})
    assert (store.communities.settings("x").mode, store.communities.settings("x").daily_cap) == ("watch", 2)
    (tokens := Tokens(store.connection)).create("one", Access.READER, by="test")
    client.hset(key("tokens"), "two", json.dumps({"name": "two", "role": "new", "hash": ""}))
    assert [token.name for token in tokens.all()] == ["one"]
