"""What holds on every view: access, users' text, a phone's width, and axe-core."""

import time

import pytest
from playwright.sync_api import expect

from nativelike.stream.records import Unreadable
from nativelike.stream.store.requests import Requests
from nativelike.stream.store.suggestions import Suggestion
from nativelike.stream.store.tokens import Access, Tokens
from tests.support.dashboard import VIEWS, button, comment, open_view, scored, serious_faults
from tests.support.server import log_post, visit

MARKUP = '<img src=x onerror="document.title=1"><b id=injected>'
READY = {
    "feed": ".comment",
    "try": "#answer li",
    "suggestions": ".with-aside:has(.ranking):has(.note)",
    "glossary": "#view:has(search li) .badge.bad",
    "posting": "#preview",
    "log": ".post",
    "charts": ".ranking",
    "dead": ".list",
    "changes": ".list",
}


@pytest.fixture
def fill(dashboard):
    """fill(community, words) gives every view something to show, with those words wherever a user's can stand."""

    def fill(community, words, link="https://example.com/a"):
        store, own = dashboard.store, {"community": community}
        scored(store, comment(words, f"{words} gobsmacked, you muppet", community=community, link=link))
        (item,) = dashboard.get("/v1/flags", params=own).json()["items"]
        for method, path, body in (
            ("PUT", "verdicts", own | {"comment": words, "flag": item["flags"][1]["id"], "right": False}),
            ("PUT", "glossary", own | {"form": "gobsmacked", "meaning": words, "plain": words}),
            ("PUT", "mutes", own | {"expression": words}),
            ("POST", "reports", own | {"expression": "gobsmacked"}),
            ("PATCH", f"communities/{community}", {"excluded_flairs": [words]}),
        ):
            dashboard.request(method, f"/v1/{path}", json=body).raise_for_status()
        Requests(store.connection).count(community, "explain", [words])
        store.suggestions.add(community, Suggestion(words, "discover", note=words))
        store.dead.add([Unreadable(words, words, community=community)])
        for kind in ("glossary", "alert"):
            log_post(store, f"{kind}{len(words)}", "posted", time.time(), kind, words, community)

    return fill


def tour(page):
    for view in VIEWS:
        open_view(page, f"{view}?q=gob")
        if view == "try":
            page.get_by_label("Text to scan").fill("Honestly, I was gobsmacked by the price.")
            expect(page.locator("mark")).to_have_text(["gobsmacked"])
        page.locator(READY[view]).first.wait_for()
        if view == "posting":
            page.locator("summary").press("Enter")
        yield view


def test_markup_stays_text(page, dashboard, fill, start_scorer):
    fill(MARKUP, MARKUP, link="javascript:document.title=1")
    start_scorer()
    visit(page, dashboard)
    for view in tour(page):
        expect(page.locator("main" if view == "charts" else "#view")).to_contain_text(MARKUP)
        assert page.locator("#injected, main img, [href^=javascript]").count() == 0, view
        assert page.title().endswith("nativelike")


@pytest.mark.parametrize(("device", "scheme"), [("page", "light"), ("phone", "dark")])
def test_it_fits_asks_no_other_host_and_axe_finds_no_serious_fault(
    request, dashboard, fill, start_scorer, device, scheme
):
    page, asked, faults = request.getfixturevalue(device), [], {}
    page.emulate_media(color_scheme=scheme)
    page.on("request", lambda request: asked.append(request.url))

    def check(name):
        overflow = page.locator("html, dialog").evaluate_all("all => all.some((e) => e.scrollWidth > e.clientWidth)")
        if found := serious_faults(page) + ["too wide"] * overflow:
            faults[name] = found

    fill(community := "c" * 200, "w" * 90)
    start_scorer()
    page.goto(str(dashboard.base_url))
    check("sign-in")
    visit(page, dashboard)
    for view in tour(page):
        check(view)

    open_view(page, "glossary")
    button(page, "Add an expression").click()
    page.get_by_label("Expression", exact=True).fill("gobsmacked")
    page.keyboard.press("Enter")
    button(page, "Replace it").click()
    expect(page.locator("[aria-invalid]")).to_be_focused()
    check("an entry")
    open_view(page, "posting")
    page.get_by_role("radio", name="Auto").check()
    dashboard.patch(f"/v1/communities/{community}", json={"mode": "digest"})
    button(page, "Save").click()
    expect(page.locator(".choices label")).to_have_text(["Theirs: Digest", "Yours: Auto"])
    check("a conflict")
    page.keyboard.press("Escape")
    button(page, "Discard").click()
    page.goto(f"{dashboard.base_url}/docs")
    page.get_by_text("/v1/scan", exact=True).click()
    expect(page.get_by_text("The text in plain English").first).to_be_visible()
    check("the API reference")
    assert faults == {}
    assert all(url.startswith(f"{dashboard.base_url}/") for url in asked)


@pytest.mark.parametrize("role", [Access.MODERATOR, Access.READER])
def test_a_token_for_one_community_is_refused_nothing_and_sees_no_other(page, dashboard, fill, start_scorer, role):
    fill("bakers", "our words")
    fill("hidden", "hidden words")
    dashboard.patch("/v1/communities/hidden", json={"glossary": "bakers"})
    start_scorer()
    refused = []
    page.on("response", lambda response: response.status >= 400 and refused.append(response.url))
    visit(page, dashboard, token=Tokens(dashboard.store.connection).create("some", role, ["bakers"], by="test"))
    for view in tour(page):
        if view == "glossary":
            expect(page.locator("#view")).to_contain_text("also applies in 1 other community")
        assert "hidden" not in page.locator("body").text_content(), view
    expect(button(page, "Pause the bot")).to_be_hidden()
    assert refused == []


def test_the_sign_in_form_and_a_readers_page(page, dashboard):
    scored(dashboard.store, comment("a"))
    page.goto(str(dashboard.base_url))
    page.get_by_label("Your token").fill("wröng ✗")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("That token is not valid.")
    page.get_by_label("Your token").fill(Tokens(dashboard.store.connection).create("viewer", Access.READER, by="test"))
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_be_visible()
    expect(page.get_by_role("button")).to_have_text(["Skip to the content", "Sign out"])
    button(page, "Sign out").click()
    expect(page.get_by_label("Your token")).to_be_visible()
