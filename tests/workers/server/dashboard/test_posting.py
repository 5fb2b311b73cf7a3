"""A community's settings, with two moderators at once."""

import pytest
from playwright.sync_api import expect

from tests.support.dashboard import button, comment, delayed, open_view, retype, scored, shipped, tab_to
from tests.support.server import visit

FLAIRS, CAP = "Flairs to stay out of", "Unasked posts a day"


@pytest.fixture
def settings(dashboard):
    scored(dashboard.store, comment("a", thread="one"), comment("b", "so knackered", thread="two"))
    return lambda: dashboard.store.communities.settings("bakers")


def start(page, dashboard):
    visit(page, dashboard, "posting")
    tab_to(page.locator("summary")).press("Enter")


def test_two_who_each_add_an_exclusion_see_both_values_and_can_keep_both(page, phone, dashboard, settings):
    dashboard.patch("/v1/communities/bakers", json={"excluded_flairs": ["Old"]})
    for each, flair in ((page, "First"), (phone, "Second")):
        start(each, dashboard)
        retype(each.get_by_label(FLAIRS), f"Old, {flair}")
    # The second save leaves before its page can have heard of the first.
    with delayed(phone, "communities/bakers"):
        phone.keyboard.press("Enter")
        page.keyboard.press("Enter")
        expect(page.locator("#toast")).to_contain_text("Saved")
    choices = ["Both: Old, First, Second", "Theirs: Old, First", "Yours: Old, Second"]
    expect(phone.locator(".choices label")).to_have_text(choices)
    assert settings().excluded_flairs == ("Old", "First")
    phone.keyboard.press("Enter")
    expect(page.get_by_label(FLAIRS)).to_have_value("Old, First, Second")
    assert settings().excluded_flairs == ("Old", "First", "Second")


def test_anothers_change_shows_without_a_reload_and_spares_unsaved_work(page, dashboard, settings):
    start(page, dashboard)
    page.get_by_label(CAP).fill("3")
    dashboard.patch("/v1/communities/bakers", json={"mode": "summoned"})
    expect(page.get_by_role("radio", name="Summoned")).to_be_checked()
    open_view(page, "log")
    open_view(page, "posting")
    expect(page.get_by_label(CAP)).to_have_value("3")
    button(page, "Save").click()
    expect(page.locator("#toast")).to_contain_text("Saved")
    assert (settings().mode, settings().daily_cap) == ("summoned", 3)


def test_an_unset_threshold_is_shown_as_unset_with_the_levels_that_apply(page, dashboard, settings):
    replay = dashboard.get("/v1/replay", params={"community": "bakers"}).json()
    floors = [f"From {replay[level]:.0%}" for level in ("strict_level", "default_level")]
    start(page, dashboard)
    expect(page.locator("#threshold")).to_have_text("Not set")
    expect(page.locator("#levels dd")).to_contain_text([*floors, "Whatever may be hard", "at any threshold"])
    page.get_by_role("slider").fill("95")
    expect(page.locator("#levels dd")).to_contain_text(["From 95%"] * 3 + ["at any threshold"])
    expect(page.get_by_text("2 below the threshold")).to_be_visible()
    page.get_by_role("radio", name="Digest").check()
    assert settings().threshold is None
    button(page, "Save").click()
    expect(page.locator(".save")).to_be_hidden()
    assert (settings().mode, settings().threshold) == ("digest", 0.95)
    button(page, "Clear").click()
    button(page, "Save").click()
    expect(page.locator(".save")).to_be_hidden()
    assert settings().threshold is None


def test_the_preview_follows_unsaved_caps_and_exclusions(page, dashboard, settings):
    start(page, dashboard)
    expect(page.locator("#would-post b")).to_have_text(["knackered", "gobsmacked"])
    page.get_by_label(CAP).fill("1")
    expect(page.locator("#preview")).to_contain_text("1 over the daily cap")
    page.get_by_label("Threads to stay out of").fill("one")
    expect(page.locator("#would-post .lines")).to_have_text(f"knackered {shipped('knackered')[0].meaning}")
    button(page, "Discard").click()
    expect(page.locator("#would-post b")).to_have_count(2)
    assert dashboard.store.audit.recent() == []


def test_a_fault_is_a_sentence_beside_its_field(phone, dashboard, settings):
    start(phone, dashboard)
    for label, typed, sentence in (
        (CAP, "lots", "Give a whole number."),
        (CAP, "5000", "Give 1,000 or less."),
        ("Threads to stay out of", "https://www.reddit.com/r/bakers/s/abc", "A share link does not name its thread"),
    ):
        (field := phone.get_by_label(label)).fill(typed)
        button(phone, "Save").press("Enter")
        expect(field).to_be_focused()
        expect(phone.locator(".labelled", has=field).locator(".error")).to_contain_text(sentence)
        button(phone, "Discard").press("Enter")
        expect(phone.locator("[aria-invalid]")).to_have_count(0)
    assert dashboard.store.audit.recent() == []
