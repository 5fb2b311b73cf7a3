import re
import time
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from nativelike.stream.records import Comment, Unreadable
from nativelike.stream.store.suggestions import Suggestion
from nativelike.stream.store.tokens import Access, Tokens
from nativelike.workers.score import score_role
from tests.support.server import TOKEN, log_post, visit
from tests.support.services import free_port, http_get, wait_for
from tests.support.stores import settle

TEXT = "Honestly, I was gobsmacked by the price."
VIEWS = ("feed", "try", "suggestions", "glossary", "posting", "log", "charts", "dead", "changes")
MARKUP = '<img src=x onerror="document.title=1"><b id=injected>'


def comment(id_, text=TEXT, **more):
    return Comment(id_, text, **{"community": "bakers"} | more)


@pytest.fixture
def api(serve, real_store):
    return serve(real_store)


def test_a_flag_arrives_live_exactly_highlighted_after_emoji_and_leaves_with_its_comment(
    page, serve, real_store, detector
):
    api, text = serve(real_store, score_role(detector=detector)), f"👩‍👩‍👧 🇬🇧 𝒜 e\u0301 😅\r\n\r\n{TEXT}"
    visit(page, api)
    expect(page.get_by_text("No flags yet")).to_be_visible()
    api.post("/v1/comments", json={"id": "a", "text": text, "link": "https://example.com/a"})
    expect(page.locator("mark")).to_have_count(1)
    assert (page.locator("mark").text_content(), page.locator(".text").text_content()) == ("gobsmacked", text)
    expect(page.locator(".flag")).to_contain_text(real_store.results.get("a").flags[0].meaning)
    expect(page.get_by_role("link", name="Source")).to_have_attribute("href", "https://example.com/a")
    api.delete("/v1/comments/a")
    expect(page.locator(".comment")).to_have_count(0)


def test_markup_does_nothing_in_any_view(page, api, real_store):
    settle(real_store, comment(MARKUP, f"{MARKUP} gobsmacked", community=MARKUP, link="javascript:document.title=1"))
    api.put("/v1/glossary", json={"community": MARKUP, "form": "gobsmacked", "meaning": MARKUP})
    real_store.suggestions.add(MARKUP, Suggestion(MARKUP, "discover", note=MARKUP))
    real_store.dead.add([Unreadable(MARKUP, MARKUP)])
    log_post(real_store, "alert", "posted", time.time(), kind="alert", heading=MARKUP)
    for view in ("feed", "suggestions", "glossary", "posting", "log", "dead", "changes"):
        visit(page, api, view)
        expect(page.locator("#view")).to_contain_text(MARKUP)
        assert page.locator("#injected, main img, [href^=javascript]").count() == 0
        assert page.title().endswith("nativelike")


def test_a_mute_takes_effect_on_the_page_and_in_the_scorer_and_can_be_undone(page, serve, real_store, detector):
    api = serve(real_store, score_role(detector=detector))
    real_store.queue.submit([comment("a"), comment("b"), comment("other", community="others")])
    visit(page, api)
    page.locator("[data-id=a]").get_by_role("button", name="Mute").click()
    expect(page.locator(".comment header b")).to_have_text(["others"])
    real_store.queue.submit([comment("c")])
    assert wait_for(lambda: real_store.results.get("c")).flags == ()
    page.keyboard.press("u")
    expect(page.locator(".comment")).to_have_count(3)


def test_the_page_recovers_when_the_server_restarts_and_misses_nothing(page, cli, real_store, redis_url):
    port = free_port()

    def start():
        server = cli.start("serve", "--port", port, redis_url=redis_url, token=TOKEN)
        wait_for(lambda: http_get(port, "/readyz")[0] == 200)
        return server

    server = start()
    visit(page, SimpleNamespace(port=port))
    settle(real_store, comment("before"))
    expect(page.locator(".comment")).to_have_count(1)
    server.kill()
    expect(page.locator("#connection")).to_have_text("Offline")
    settle(real_store, comment("during"))
    start()
    expect(page.locator("#connection")).to_have_text("Live")
    settle(real_store, comment("after"))
    expect(page.locator(".comment")).to_have_count(3)
    assert [card.get_attribute("data-id") for card in page.locator(".comment").all()] == ["after", "during", "before"]


def test_a_whole_review_needs_no_mouse_and_new_flags_wait_meanwhile(page, api, real_store):
    settle(real_store, comment("c"), comment("b"), comment("a"))
    visit(page, api)
    expect(page.locator(".comment")).to_have_count(3)
    page.keyboard.type("jrw")
    expect(page.locator("[aria-pressed=true]")).to_have_text(["Right", "Wrong"])
    expect(page.locator("[data-id=c] .flag")).to_be_focused()
    page.keyboard.press("e")
    expect(page.get_by_role("button", name="Add anyway")).to_be_visible()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("amazed, more or less\n")
    expect(page.locator(".flag > p")).to_have_text(["gobsmacked amazed, more or less own entry"] * 3)
    expect(page.locator("[data-id=c] .flag")).to_be_focused()
    page.keyboard.press("a")
    page.keyboard.type("banneton")
    page.keyboard.press("Tab")
    page.keyboard.type("a basket for dough\n")
    expect(page.locator("#toast")).to_contain_text("banneton")
    assert [entry.form for entry in real_store.communities.entries("bakers")] == ["banneton", "gobsmacked"]
    page.keyboard.press("k")
    settle(real_store, comment("new"))
    expect(page.get_by_role("button", name="1 new")).to_be_visible()
    page.keyboard.press(".")
    expect(page.locator(".comment")).to_have_count(4)

    page.get_by_role("link", name="Glossary").press("Enter")
    page.get_by_role("button", name="Undo the verdict").first.press("Enter")
    expect(page.get_by_role("button", name="Undo the verdict")).to_have_count(1)
    assert len(real_store.communities.verdicts("bakers")) == 1


def test_filters_and_older_pages(page, api, real_store):
    settle(real_store, *(comment(str(n)) for n in range(60)), comment("other", community="others"))
    visit(page, api)
    page.get_by_role("button", name="Show older").click()
    expect(page.locator(".comment")).to_have_count(61)
    page.get_by_label("Community").select_option("others")
    page.get_by_label("Which flags").select_option("To review")
    expect(page.locator(".comment")).to_have_count(1)
    page.get_by_role("button", name="Right").click()
    expect(page.get_by_text("All reviewed")).to_be_visible()


def test_the_try_it_box_shows_flags_plain_english_and_heat(page, serve, real_store, detector):
    visit(page, serve(real_store, score_role(detector=detector)), "try")
    page.get_by_label("Text to scan").fill(f"😅 {TEXT}")
    expect(page.locator("mark")).to_have_text(["gobsmacked"])
    expect(page.locator("#plain")).to_have_text(re.compile(r"😅 Honestly, I was (?!gobsmacked).+ by the price\."))
    expect(page.locator(".heat span")).to_have_text(re.findall(r"\w+", TEXT))


def test_the_slider_replays_the_day_and_changes_nothing_until_saved(page, api, real_store):
    settle(real_store, comment("a"))
    visit(page, api, "posting")
    expect(page.locator("#would-post")).to_contain_text("very surprised")
    page.get_by_role("slider").fill("95")
    expect(page.get_by_text("1 below the threshold")).to_be_visible()
    page.get_by_role("radio", name="Digest").check()
    assert real_store.communities.settings("bakers").threshold is None
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#toast")).to_contain_text("Saved")
    settings = real_store.communities.settings("bakers")
    assert (settings.mode, settings.threshold) == ("digest", 0.95)


def test_suggestions_retraction_and_the_pause_switch_are_all_recorded(page, api, real_store):
    real_store.suggestions.add("bakers", Suggestion("autolyse", "discover", 9, note="After the autolyse, add salt."))
    real_store.suggestions.add("bakers", Suggestion("noise"))
    log_post(real_store, "sent", "posted", time.time())
    visit(page, api, "suggestions")
    expect(page.get_by_text("After the autolyse")).to_be_visible()
    page.get_by_role("button", name="Add a meaning for autolyse").click()
    page.keyboard.type("a rest for flour and water\n")
    page.get_by_role("button", name="Dismiss noise").click()
    page.get_by_role("dialog").get_by_role("button", name="Dismiss").click()
    expect(page.get_by_text("No suggestions")).to_be_visible()
    page.get_by_role("link", name="Bot log").click()
    page.get_by_role("button", name="Retract").click()
    page.get_by_role("dialog").get_by_role("button", name="Retract").click()
    expect(page.get_by_text("being retracted")).to_be_visible()
    page.get_by_role("button", name="Pause the bot").click()
    expect(page.locator("#banners")).to_contain_text("The bot is paused")
    page.get_by_role("link", name="Changes").click()
    expect(page.locator("#view li")).to_contain_text(["admin paused", "retracted", "dismissed", "defined autolyse"])


def test_the_sign_in_form_and_a_readers_page(page, api, real_store):
    settle(real_store, comment("a"))
    page.goto(str(api.base_url))
    page.get_by_label("Your token").fill("wröng ✗")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("That token is not valid.")
    page.get_by_label("Your token").fill(Tokens(real_store.connection).create("viewer", Access.READER, by="test"))
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_be_visible()
    expect(page.get_by_role("button")).to_have_text(["Skip to the content", "Sign out"])
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Your token")).to_be_visible()


def test_every_view_and_the_api_reference_fit_a_phone_and_ask_no_other_host(page, serve, real_store, detector):
    long, asked = "w" * 300, []
    settle(real_store, comment("a", f"{long} gobsmacked", community=long))
    api = serve(real_store, score_role(detector=detector))
    page.set_viewport_size({"width": 340, "height": 700})
    page.on("request", lambda request: asked.append(request.url))
    for view in VIEWS:
        visit(page, api, view)
        page.locator("#view :is(.card, .empty)").first.wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, view
    page.goto(f"{api.base_url}/docs")
    page.get_by_text("/v1/scan", exact=True).click()
    expect(page.get_by_text("The text in plain English").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert all(url.startswith(f"{api.base_url}/") for url in asked)
