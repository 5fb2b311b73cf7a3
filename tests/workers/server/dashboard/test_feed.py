"""The live feed: what arrives, its filters, and a new install's first steps."""

import csv
import io

from playwright.sync_api import expect

from nativelike.stream.store.signs import Signs
from tests.support.dashboard import button, comment, scored, shipped, tab_to
from tests.support.server import TOKEN, visit


def test_a_flag_arrives_live_exactly_highlighted_after_emoji_and_leaves_with_its_comment(page, dashboard):
    text = "👩‍👩‍👧 🇬🇧 𝒜 e\u0301 😅\r\n\r\nHonestly, I was gobsmacked by the price."
    visit(page, dashboard)
    expect(page.get_by_text("No flags yet")).to_be_visible()
    scored(dashboard.store, comment("a", text, link="https://example.com/a"))
    expect(page.locator("mark")).to_have_count(1)
    assert (page.locator("mark").text_content(), page.locator(".text").text_content()) == ("gobsmacked", text)
    expect(page.locator(".flag")).to_contain_text(shipped("gobsmacked")[0].meaning)
    expect(page.get_by_role("link", name="Source")).to_have_attribute("href", "https://example.com/a")
    dashboard.delete("/v1/comments/a")
    expect(page.locator(".comment")).to_have_count(0)


def test_older_pages_one_community_and_what_is_left_to_review(page, dashboard):
    scored(dashboard.store, *(comment(str(n)) for n in range(60)), comment("other", community="others"))
    visit(page, dashboard)
    button(page, "Show older").click()
    expect(page.locator(".comment")).to_have_count(61)
    page.get_by_label("Community").select_option("others")
    expect(page.locator(".comment")).to_have_count(1)
    page.get_by_label("Which flags").select_option("To review")
    button(page, "Right").click()
    expect(page.get_by_text("All reviewed")).to_be_visible()


def test_filters_apply_to_what_arrives_and_outlast_a_reload_and_a_sign_in(page, phone, dashboard):
    scored(dashboard.store, comment("low", "a ballpark figure"), comment("high"), comment("tired", "so knackered"))
    visit(page, dashboard)
    page.get_by_label("Least score").select_option("From 80%")
    expect(page.locator("mark")).to_have_text(["knackered", "gobsmacked"])
    scored(dashboard.store, comment("live low", "you muppet"), comment("live high"))
    expect(page.locator("mark")).to_have_text(["gobsmacked", "knackered", "gobsmacked"])
    page.get_by_label("Find an expression").fill("gob")
    expect(page.locator(".comment")).to_have_count(2)
    assert page.url.endswith("#/feed?score=80&q=gob")

    page.reload()
    phone.goto(page.url)
    phone.get_by_label("Your token").fill(TOKEN)
    phone.keyboard.press("Enter")
    for each in (page, phone):
        expect(each.get_by_label("Least score")).to_have_value("80")
        expect(each.get_by_label("Find an expression")).to_have_value("gob")
        expect(each.locator("mark")).to_have_text(["gobsmacked"] * 2)


def test_the_csv_holds_what_the_screen_does(page, dashboard):
    scored(dashboard.store, comment("two", "gobsmacked at a ballpark figure"), comment("low", "you muppet"))
    visit(page, dashboard, "feed?score=80")
    expect(page.locator(".flag b")).to_have_text(["gobsmacked", "ballpark figure"])
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    rows = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")))
    assert [(row["id"], row["expression"]) for row in rows] == [("two", "gobsmacked"), ("two", "ballpark figure")]


def test_an_empty_install_ticks_off_its_first_steps(phone, dashboard):
    visit(phone, dashboard)
    done = phone.locator(".checklist .done b")
    expect(phone.locator(".checklist b")).to_have_text(["Connect a source", "Read a first comment", "Choose a mode"])
    expect(done).to_have_count(0)
    Signs(dashboard.store.connection).note_connected("reddit")
    expect(done).to_have_text(["Connect a source"])
    scored(dashboard.store, comment("a", "Nothing hard here."))
    expect(done).to_have_text(["Connect a source", "Read a first comment"])
    tab_to(button(phone, "Stay in Watch")).press("Enter")
    expect(phone.locator(".checklist")).to_have_count(0)
    assert dashboard.get("/v1/first-steps").json()["mode_chosen"]
