"""The real server on loopback, and a real browser."""

import json
from contextlib import ExitStack, contextmanager

import pytest

from nativelike.workers.runtime import Role
from tests.support.services import free_port, http_get, require, wait_for

TOKEN = "a-token-for-the-tests"


def client_for(port, token=TOKEN):
    import httpx

    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=90, trust_env=False)


@pytest.fixture
def serve(start_roles):
    """serve(store, *other_roles, **settings) gives a moderator's client, which also has `port` and `runtime`."""
    from nativelike.workers.server.process import server_role

    with ExitStack() as clients:

        def start(store, *roles: Role, **settings):
            settings = {"token": TOKEN, "server_port": free_port()} | settings
            runtime, port = start_roles(store, server_role(), *roles, **settings), settings["server_port"]
            wait_for(lambda: http_get(port, "/readyz")[0] == 200)
            client = clients.enter_context(client_for(port))
            client.port, client.runtime = port, runtime
            return client

        yield start


@pytest.fixture
def real_store(redis_url):
    from nativelike.stream.store import Store

    return Store(redis_url)


@contextmanager
def following(client, **request):
    """An open event stream, as an iterator of (kind, id, data)."""

    def events(lines):
        fields = {}
        for line in lines:
            name, _, value = line.partition(": ")
            fields[name] = value
            if not line and "data" in fields:
                yield fields["event"], fields["id"], json.loads(fields.pop("data"))

    with client.stream("GET", "/v1/flags/stream", **request) as response:
        assert response.status_code == 200
        yield events(response.iter_lines())


# Playwright keeps an event loop running in this thread, which would break later modules' asyncio.run.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=require("chromium"))


@pytest.fixture
def new_page(browser):
    """Each is in a fresh browser profile. A script error or a breach of the content security policy fails the test."""
    faults = []
    with ExitStack() as contexts:

        def start(**options):
            options = {"viewport": {"width": 1360, "height": 900}, "reduced_motion": "reduce"} | options
            page = contexts.enter_context(browser.new_context(**options)).new_page()
            page.set_default_timeout(60_000)
            page.on("pageerror", lambda error: faults.append(error.stack))
            page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
            return page

        yield start
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def phone(new_page):
    return new_page(viewport={"width": 340, "height": 700}, has_touch=True)


def visit(page, api, view="feed", token=TOKEN):
    page.goto(f"http://127.0.0.1:{api.port}/sign-in?token={token}#/{view}")
    page.locator("h1").wait_for()


def log_post(store, id_, state, created, kind="glossary", heading="", community="bakers"):
    """Writes to the bot's log as the bot does."""
    from nativelike.stream.store.ledger import Ledger
    from nativelike.stream.store.posts import Line, Post, PostKind, PostState

    lines = (Line("gobsmacked", "very surprised"),) if kind == "glossary" else ()
    post = Post(id_, PostKind(kind), community, "reddit", created, PostState(state), heading=heading, lines=lines)
    ledger = Ledger(store.connection, "reddit", 30)
    assert ledger.acquire()
    with ledger.change() as change:
        change.save(post)
    ledger.release()
