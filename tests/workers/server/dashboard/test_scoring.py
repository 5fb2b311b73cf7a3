"""What needs the model: Try it, and a mute's effect on later comments."""

import re

import pytest
from playwright.sync_api import expect

from nativelike.model.results import Markup
from tests.support.dashboard import button, comment, shipped, tab_to
from tests.support.server import visit
from tests.support.services import wait_for

TEXT = "Honestly, I was gobsmacked by the price."


@pytest.fixture(autouse=True)
def _scoring(start_scorer):
    start_scorer()


def test_a_mute_takes_effect_on_the_page_and_in_the_scorer_and_can_be_undone(page, dashboard):
    dashboard.store.queue.submit([comment("a"), comment("b"), comment("other", community="others")])
    visit(page, dashboard)
    expect(page.locator(".comment")).to_have_count(3)
    button(page.locator("[data-id=a]"), "Mute").click()
    expect(page.locator(".comment header b")).to_have_text(["others"])
    dashboard.store.queue.submit([comment("c")])
    assert wait_for(lambda: dashboard.store.results.get("c")).flags == ()
    page.keyboard.press("u")
    expect(page.locator(".comment")).to_have_count(3)


def test_try_it_shows_flags_a_readers_answer_plain_english_and_heat_and_counts_nothing(page, dashboard):
    visit(page, dashboard, "try?community=bakers")
    page.get_by_label("Text to scan").fill(f"😅 {TEXT}")
    expect(page.locator("mark")).to_have_text(["gobsmacked"])
    expect(page.locator("#plain")).to_have_text(re.compile(r"😅 Honestly, I was (?!gobsmacked).+ by the price\."))
    expect(page.locator(".heat span")).to_have_text(re.findall(r"\w+", TEXT))
    expect(page.locator("#answer")).to_contain_text(f"gobsmacked {shipped('gobsmacked')[0].meaning}")
    page.get_by_label("Reader’s language").select_option("es")
    sense, *_ = dashboard.get("/v1/define", params={"q": "gobsmacked", "language": "es"}).json()["senses"]
    expect(page.locator("#answer")).to_contain_text(sense["translation"])
    assert dashboard.get("/v1/requests").json()["requests"]["explain"] == 0


def test_try_it_starts_with_the_communitys_markup_which_can_be_changed(phone, dashboard):
    dashboard.store.queue.submit([comment("a", community="chat", markup=Markup.DISCORD)])
    wait_for(lambda: dashboard.store.results.get("a"))
    visit(phone, dashboard, "try?community=chat")
    phone.get_by_label("Text to scan").fill(f"> How much was it?\n{TEXT}")
    expect(phone.get_by_label("Markup")).to_have_value("discord")
    expect(phone.locator("mark")).to_have_text(["gobsmacked"])
    tab_to(phone.get_by_label("Markup")).type("reddit")
    expect(phone.get_by_text("Nothing here looks hard.", exact=True)).to_be_visible()
