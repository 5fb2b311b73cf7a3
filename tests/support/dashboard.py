"""One server for a file of browser tests, flags that need no model, and what a moderator's hands do."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

import pytest

from nativelike.model import Flag, Result
from nativelike.model.glossary.corrections import senses_of
from nativelike.stream.records import Comment
from nativelike.stream.store import Store
from nativelike.workers.runtime import Runtime
from nativelike.workers.settings import Settings
from tests.support.server import TOKEN, client_for
from tests.support.services import free_port, http_get, wait_for
from tests.support.stores import RedisServer

SCORES = {"gobsmacked": 0.9, "knackered": 0.8, "muppet": 0.7, "ballpark figure": 0.45}
VIEWS = ("feed", "try", "suggestions", "glossary", "posting", "log", "charts", "dead", "changes")


@pytest.fixture(scope="module")
def _one_server(tmp_path_factory):
    from nativelike.workers.server.process import server_role

    redis, port = RedisServer(tmp_path_factory.mktemp("redis")), free_port()
    runtime = Runtime(Settings(token=TOKEN, server_port=port), Store(redis.url))
    with ThreadPoolExecutor(1) as pool, client_for(port) as client:
        outcome = pool.submit(runtime.run, [server_role()])
        try:
            wait_for(lambda: http_get(port, "/readyz")[0] == 200)
            client.port, client.store, client.redis_url = port, runtime.store, redis.url
            yield client
        finally:
            runtime.stop.set()
            outcome.exception()
            redis.kill()
    outcome.result()


@pytest.fixture
def dashboard(_one_server):
    """A moderator's client of the file's server, with its `port`, and its `store`, emptied."""
    connection = _one_server.store.connection
    # The server remembers recent events, and would repeat them if their cursors began again.
    kept = {connection.key("events"), connection.key("format")}
    for key in set(connection.redis.keys()) - kept:
        connection.redis.delete(key)
    return _one_server


@pytest.fixture
def start_scorer(dashboard, start_roles, detector):
    """Puts the real model behind `dashboard`, after which `scored` would compete with it."""
    from nativelike.workers.score import score_role

    def start():
        start_roles(Store(dashboard.redis_url), score_role(detector=detector))
        wait_for(lambda: dashboard.post("/v1/scan", json={"text": "Are you there?"}).is_success, timeout=600)

    return start


@cache
def shipped(form):
    from nativelike.workers.answers.reference import model_glossary

    return senses_of(model_glossary(None), form)


def comment(id_, text="Honestly, I was gobsmacked by the price.", **more):
    return Comment(id_, text, **{"community": "bakers"} | more)


def scored(store, *comments):
    """Submits comments and finishes all that is queued, flagging the expressions of SCORES in their first senses."""

    def flag(found):
        sense = shipped(form := found[0])[0]
        return Flag(*found.span(), form, form, sense.meaning, SCORES[form], 1.2, tags=sense.tags, sense=sense.key)

    store.queue.submit(comments)
    consumer = store.queue.consumer(60)
    jobs = consumer.take(10_000).jobs
    results = [Result(tuple(map(flag, re.finditer("|".join(SCORES), job.comment.text)))) for job in jobs]
    consumer.finish(list(zip(jobs, results, strict=True)), "test")


def button(within, name):
    return within.get_by_role("button", name=name)


def open_view(page, view):
    """With no reload. It returns when the view has drawn all that it asked the server for."""
    page.evaluate("view => location.hash = `#/${view}`", view)
    page.locator(f"#views [aria-current][href^='#/{view.partition('?')[0]}']").wait_for()
    page.locator("#view :is(.card, .empty, .error):visible").first.wait_for()
    page.locator(".stale").wait_for(state="detached")


def tab_to(control):
    """Reaches a control with the Tab key alone."""
    control.wait_for()
    for _ in range(100):
        if control.evaluate("control => control === document.activeElement"):
            return control.page.keyboard
        control.page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {control}")


def retype(control, text):
    keyboard = tab_to(control)
    keyboard.press("ControlOrMeta+a")
    keyboard.type(text)


@contextmanager
def delayed(page, path):
    """Requests for a path reach the server only after the block, in which there must be one."""
    held, holding = [], True
    page.route(f"**/v1/{path}*", lambda route: held.append(route) if holding else route.continue_())
    yield
    # Playwright calls a handler only while it is itself being called.
    wait_for(lambda: page.title() and held)
    holding = False
    for route in held:
        route.continue_()


def serious_faults(page):
    """What axe-core finds, with the elements at fault."""
    from axe_playwright_python.sync_playwright import Axe

    found = Axe().run(page).response["violations"]
    serious = (fault for fault in found if fault["impact"] in ("serious", "critical"))
    return [(fault["id"], node["html"]) for fault in serious for node in fault["nodes"]]
