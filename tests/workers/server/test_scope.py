"""A token for one community learns and changes nothing of another."""

import time
from itertools import islice

import pytest

from nativelike.model.glossary import Entry
from nativelike.stream.parsing import Parser
from nativelike.stream.records import Comment, Ref, flag_ids
from nativelike.stream.store.suggestions import Suggestion
from nativelike.stream.store.tokens import Access, Tokens
from nativelike.workers.server import app
from tests.support.server import client_for, following, log_post
from tests.support.stores import everything_in, settle

TEXT = "Zebras left me gobsmacked."


@pytest.fixture
def limited(serve, real_store):
    """limited(*communities) gives a client. Its `admin` has every community."""
    api, clients = serve(real_store, server_scan_seconds=0.05), []

    def make(*communities, role=Access.MODERATOR):
        secret = Tokens(real_store.connection).create(f"t{len(clients)}", role, communities, by="test")
        clients.append(client := client_for(api.port, secret))
        client.admin = api
        return client

    yield make
    for client in clients:
        client.close()


def fill(store):
    """One of everything in `bakers`, and a valid value for every parameter that a route requires."""
    settle(store, Comment("c1", TEXT, "bakers"))
    result = store.results.get("c1")
    (flag,) = flag_ids(result)
    store.communities.add_entries("bakers", [Entry("zebra crossing", "zebras")], by="zebra")
    store.communities.mute("bakers", "zebra", by="zebra")
    store.communities.judge("bakers", result.flags[0], True, by="zebra", id_=flag)
    store.suggestions.add("bakers", Suggestion("zebra"))
    store.dead.add([Parser(community="bakers").from_json('{"id": "zebra", ', "zebra:1")])
    log_post(store, "c1", "posted", time.time())
    (letter,) = store.dead
    names = {"id": "c1", "comment": "c1", "flag": flag, "key": letter.key, "expression": "zebra", "form": "zebra"}
    return (
        names
        | {"community": "r/Bakers", "meaning": "m", "text": "Hi", "right": False, "paused": True}
        | {"q": "crossing", "texts": ["Hi"]}
    )


def requests(api, values):
    """For each operation in the schema: with only what it requires, and with `community` wherever it might go."""
    schema = api.get("/openapi.json").json()
    for path, method, operation in ((p, m, o) for p, item in schema["paths"].items() for m, o in item.items()):
        parameters = operation.get("parameters", ())
        query = {p["name"]: values[p["name"]] for p in parameters if p["in"] == "query" and p["required"]}
        body = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")
        if body is not None:
            model = schema["components"]["schemas"][body.get("oneOf", [body])[0]["$ref"].rpartition("/")[2]]
            body = {name: values[name] for name in model.get("required", {"text", "paused"} & {*model["properties"]})}
        request = {"method": method.upper(), "url": path.format(**values), "params": query, "json": body}
        yield path, request, False
        whose = {"community": values["community"]}
        body = body and body | (whose if "community" in model["properties"] else {})
        yield path, request | {"params": query | whose, "json": body}, True


def test_every_route_keeps_a_token_out_of_another_community(limited, real_store):
    values, stranger = fill(real_store), limited("south", "east")
    before, tried = everything_in(real_store), 0
    for path, request, named in requests(stranger, values):
        if not named and path in ("/v1/flags/stream", "/v1/scan", "/v1/scans", "/v1/explain", "/v1/glossary/search"):
            continue
        response, tried = stranger.request(**request), tried + 1
        assert response.status_code in ((403,) if named else (200, 403, 404, 409)), (request, response.text)
        assert not any(word in response.text.lower() for word in ("zebra", "bakers", "gobsmacked")), request
    assert tried > 50 and everything_in(real_store) == before
    assert not any(period["comments"] for period in stranger.get("/v1/stats").json()["periods"])
    assert stranger.get("/v1/status").json().items() >= {"dead_letters": 0, "suggestions": 0}.items()


def test_every_route_but_the_pause_serves_a_tokens_own_community(limited, real_store):
    own = limited("Bakers")
    wanted = [(path, r) for path, r, _ in requests(own, fill(real_store)) if path != "/v1/flags/stream"]
    assert {path for path, request in wanted if own.request(**request).status_code == 403} == {"/v1/pause"}


def test_a_submitter_can_only_submit_and_scan(limited, real_store):
    submitter = limited(role=Access.SUBMITTER)
    wanted = requests(submitter.admin, fill(real_store))
    allowed = {(r["method"], path) for path, r, _ in wanted if submitter.request(**r).status_code != 403}
    assert allowed == {("POST", "/v1/comments"), ("POST", "/v1/scan"), ("POST", "/v1/scans")}


def test_a_new_route_that_forgets_its_scope_is_closed_to_limited_tokens(monkeypatch, request):
    from types import SimpleNamespace

    from fastapi import APIRouter

    router = APIRouter()

    @router.get("/careless")
    def careless(community: str | None = None) -> str:
        return "everything"

    monkeypatch.setattr(app, "GROUPS", (SimpleNamespace(router=router),))
    south = request.getfixturevalue("limited")("south")
    assert [client.get("/v1/careless?community=south").status_code for client in (south, south.admin)] == [403, 200]


def test_a_stream_and_a_glossary_are_confined_too(limited, real_store):
    south = limited("south")
    with following(south) as events:
        settle(real_store, Comment("1", TEXT, "north"), Comment("1", "Llamas, gobsmacked", "south"))
        settle(real_store, *(Comment("1", community=name, deleted=True) for name in ("north", "south")))
        assert next(data for kind, _, data in islice(events, 2) if kind == "deleted")["community"] == "south"
    assert south.patch("/v1/communities/south", json={"glossary": "North"}).status_code == 403


def test_a_shared_glossary_shows_its_changes_but_not_who_else_uses_it(limited, real_store):
    api = (south := limited("south")).admin
    for name in ("north", "south"):
        api.patch(f"/v1/communities/{name}", json={"glossary": "common"})
    api.put("/v1/glossary", json={"community": "north", "form": "zebra", "meaning": "a crossing"})
    api.put("/v1/mutes", json={"community": "north", "expression": "llama"})
    log_post(real_store, "sent", "posted", time.time())
    sharing, changes = south.get("/v1/glossary/sharing?community=south"), south.get("/v1/changes")
    assert sharing.json() == {"glossary": "common", "communities": [], "unseen": 1}
    assert [change["action"] for change in changes.json()] == ["define", "configure"] and "north" not in changes.text
    assert [len(client.get("/v1/posts?ref=sent").json()) for client in (south, api)] == [0, 1]


def test_a_bare_id_works_where_it_names_one_comment_and_else_says_what_to_add(limited, real_store):
    api = (south := limited("south")).admin
    api.post("/v1/comments", json={"id": 1, "text": TEXT, "community": "North"})
    settle(real_store)
    assert api.get("/v1/comments/1").json()["community"] == "north"
    south.post("/v1/comments", json={"id": 1, "text": "Llamas, gobsmacked"})
    settle(real_store)
    assert [item["text"] for item in api.get("/v1/flags?community=r/north").json()["items"]] == [TEXT]
    verdict = {"comment": "1", "flag": south.get("/v1/flags").json()["items"][0]["flags"][0]["id"], "right": True}
    for refused in (api.get("/v1/comments/1"), api.delete("/v1/comments/1"), api.put("/v1/verdicts", json=verdict)):
        assert (refused.status_code, "add `community`" in refused.json()["detail"]) == (409, True)
    assert api.put("/v1/verdicts", json=verdict | {"community": "south"}).json()["expression"] == "gobsmacked"
    assert south.delete("/v1/comments/1").status_code == 204
    assert [api.get(f"/v1/comments/1?community={name}").status_code for name in ("north", "south")] == [200, 404]
    south.delete("/v1/comments/2")
    settle(real_store, Comment("2", TEXT, "north"), Comment("2", TEXT, "south"))
    assert [bool(real_store.results.get(Ref(name, "2"))) for name in ("north", "south")] == [True, False]


def test_a_retried_dead_letter_keeps_its_community_and_markup(limited, real_store):
    south = limited("south")
    real_store.dead.add([Parser("kafka", "South", "slack").unreadable("t:0:0", "a fault", '{"id": 1, "text": "Hi"}')])
    (letter,) = south.get("/v1/dead-letters").json()
    assert south.post(f"/v1/dead-letters/{letter['key']}/replay").status_code == 204
    (job,) = real_store.queue.consumer(60).take(9).jobs
    assert (job.comment.community, job.comment.markup, job.comment.platform) == ("south", "slack", "kafka")
