import re
import socket

import pytest

from nativelike.model import NativelikeError
from nativelike.stream.store import Store
from nativelike.stream.store.tokens import Access, Tokens
from nativelike.workers.server import keys
from nativelike.workers.server.routes import live
from tests.support.server import TOKEN, client_for, following
from tests.support.services import http_get, wait_for
from tests.support.stores import everything_in

FROM_THE_PAGE = {"X-Requested-With": "dashboard"}


def operations(api):
    paths = api.get("/openapi.json").json()["paths"]
    return [(method.upper(), re.sub(r"\{\w+}", "x", path)) for path in paths for method in paths[path]]


def test_only_health_metrics_and_the_sign_in_page_are_open(serve, real_store, monkeypatch):
    monkeypatch.setattr(keys, "GUESSES", 1000)
    api = serve(real_store)
    closed = [*operations(api), ("GET", "/openapi.json"), ("GET", "/static/index.html"), ("POST", "/v1/session")]
    assert len(closed) > 25
    for token in (None, "wrong", "nl_wrong", TOKEN[:-1]):
        with client_for(api.port, token) as stranger:
            assert {stranger.request(*request).status_code for request in closed} == {401}
            assert {stranger.get(path).headers["location"] for path in ("/", "/docs")} == {"/sign-in"}
            assert {stranger.get(p).status_code for p in ("/healthz", "/readyz", "/metrics", "/sign-in")} == {200}


def test_with_no_token_set_nothing_lets_anyone_in(serve, real_store):
    api = serve(real_store, token="")
    for header in ("Bearer", "Bearer None", "Basic Og=="):
        assert api.get("/v1/flags", headers={"Authorization": header}).status_code == 401


def test_wrong_tokens_are_throttled_and_logged_while_those_in_use_carry_on(serve, real_store, caplog):
    api, named = serve(real_store), Tokens(real_store.connection).create("mod-1", Access.READER, by="test")

    def status(token):
        return api.get("/v1/status", headers={"Authorization": f"Bearer {token}"}).status_code

    assert (status(TOKEN), status("a-guess")) == (200, 401)
    wait_for(lambda: status("a-guess") == 429)
    wait_for(lambda: api.get("/sign-in?token=a-guess").status_code == 429)
    assert (status(TOKEN), status(named)) == (200, 200)
    assert "a wrong token" in caplog.text and "a-guess" not in str(
        [vars(r) for r in caplog.records if "nativelike" in r.name]
    )


@pytest.mark.parametrize("command", ["serve", "run"])
def test_a_short_token_is_refused_at_the_start(cli, tmp_path, command):
    done = cli.run(command, token="a")
    assert (done.returncode, "openssl rand -hex 24" in done.stderr, list(tmp_path.iterdir())) == (1, True, [])


def test_every_answer_says_so_if_nothing_is_kept(serve, store):
    response = serve(store).get("/v1/status")
    assert (response.headers.get("nativelike-persistent") == "false") is store.connection.embedded
    assert response.json()["persistent"] is not store.connection.embedded


def test_a_reader_can_look_and_change_nothing(serve, real_store):
    api = serve(real_store)
    with client_for(api.port, Tokens(real_store.connection).create("viewer", Access.READER, by="test")) as reader:
        assert reader.get("/v1/flags").status_code == 200
        allowed = [
            (m, path) for m, path in operations(api) if m != "GET" and reader.request(m, path).status_code != 403
        ]
    assert sorted(allowed) == [("POST", f"/v1/{path}") for path in ("explain", "replay", "scan", "scans")]


def test_secrets_are_stored_only_as_hashes_and_changes_bear_the_tokens_name(serve, store):
    api, secret = serve(store), Tokens(store.connection).create("mod-1", Access.MODERATOR, by="test")
    with client_for(api.port, None) as browser:
        assert browser.get("/sign-in", params={"token": secret}).headers["location"] == "/"
        assert browser.put("/v1/pause", json={"paused": True}, headers=FROM_THE_PAGE).status_code == 204
        stored = everything_in(store)
        assert secret not in stored and browser.cookies["nativelike_session"] not in stored
    assert api.get("/v1/changes").json()[0]["by"] == "mod-1"


def test_revoking_a_token_ends_its_sessions_and_streams_even_if_the_name_returns(serve, real_store, monkeypatch):
    monkeypatch.setattr(live, "PING_SECONDS", 0)
    api, tokens = serve(real_store), Tokens(real_store.connection)
    secret = tokens.create("mod-1", Access.MODERATOR, by="test")
    with client_for(api.port, None) as browser, client_for(api.port, secret) as program:
        browser.get("/sign-in", params={"token": secret})
        with following(browser) as events:
            tokens.revoke("mod-1", by="test")
            assert list(events) == []
        tokens.create("mod-1", Access.MODERATOR, by="test")
        assert [client.get("/v1/status").status_code for client in (browser, program)] == [401, 401]


@pytest.mark.parametrize("name", ["mod-1", "admin", "two words", ""])
def test_a_taken_or_odd_name_is_refused(name):
    tokens = Tokens(Store().connection)
    tokens.create("mod-1", Access.READER, by="test")
    with pytest.raises(NativelikeError, match="name"):
        tokens.create(name, Access.MODERATOR, by="test")
    assert [token.role for token in tokens.all()] == [Access.READER]


def test_a_cookie_alone_cannot_change_anything_and_dies_on_signing_out(serve, real_store):
    api = serve(real_store)
    cookie = api.post("/v1/session", headers={"X-Forwarded-Proto": "https"}).headers["set-cookie"]
    assert {"HttpOnly", "SameSite=lax", "Secure"} <= set(cookie.split("; "))
    with client_for(api.port, None) as browser:
        browser.headers["Cookie"] = cookie.partition(";")[0]
        assert browser.put("/v1/pause", json={"paused": True}).status_code == 403
        assert browser.get("/v1/status").json()["paused"] is False
        preflight = browser.options("/v1/pause", headers={"Origin": "null", "Access-Control-Request-Method": "PUT"})
        assert "access-control-allow-origin" not in preflight.headers
        assert browser.delete("/v1/session", headers=FROM_THE_PAGE).status_code == 204
        assert browser.get("/v1/status").status_code == 401


def test_too_fast_is_429_for_that_token_only(serve, real_store):
    api = serve(real_store, server_rate_limit=1)
    refused = wait_for(lambda: (response := api.get("/v1/flags")).status_code == 429 and response)
    assert (refused.headers["retry-after"], refused.json()["detail"][:8]) == ("1", "too fast")
    with client_for(api.port, Tokens(real_store.connection).create("other", Access.READER, by="test")) as other:
        assert other.get("/v1/flags").status_code == 200
    assert http_get(api.port, "/healthz")[0] == 200
    wait_for(lambda: api.get("/v1/flags").status_code == 200)


def test_too_large_is_413_before_the_body_is_sent_and_without_a_stated_length(serve, real_store):
    api = serve(real_store, server_max_body_bytes=1000)
    with socket.create_connection(("127.0.0.1", api.port), timeout=60) as raw:
        head = f"POST /v1/scan HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {TOKEN}\r\nContent-Length: 1001\r\n\r\n"
        raw.sendall(head.encode())
        assert raw.recv(12) == b"HTTP/1.1 413"
    chunked = api.post("/v1/scan", content=iter([b" " * 600] * 2), headers={"Content-Type": "application/json"})
    assert (chunked.status_code, "1,000 bytes" in chunked.json()["detail"]) == (413, True)
