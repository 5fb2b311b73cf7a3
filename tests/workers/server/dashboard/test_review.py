"""A verdict, a mute or an undo reaches the flag that it was meant for."""

import time

import pytest
from playwright.sync_api import expect

from tests.support.dashboard import button, comment, delayed, scored, shipped, tab_to
from tests.support.server import visit


@pytest.fixture
def store(dashboard):
    """It has a, b and c, from the top of the feed down. With a mode chosen, no first steps come to move them."""
    dashboard.patch("/v1/communities/bakers", json={"mode": "watch"})
    scored(dashboard.store, comment("c", "you muppet"), comment("b", "so knackered"), comment("a", "so gobsmacked"))
    return dashboard.store


def start(page, dashboard):
    visit(page, dashboard)
    expect(page.locator(".comment")).to_have_count(3)


def verdicts(store):
    return {verdict.expression: verdict.right for verdict in store.communities.verdicts("bakers")}


def test_a_whole_review_needs_no_mouse_and_new_flags_wait_meanwhile(page, dashboard, store):
    start(page, dashboard)
    page.keyboard.type("jrw")
    expect(page.locator("[aria-pressed=true]")).to_have_text(["Right", "Wrong"])
    expect(page.locator("[data-id=c] .flag")).to_be_focused()
    page.keyboard.press("e")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("a fool, more or less\n")
    expect(page.locator("[data-id=c] .flag")).to_contain_text("muppet a fool, more or less")
    expect(page.locator("[data-id=c] .flag")).to_be_focused()
    page.keyboard.type("azorbling")
    page.keyboard.press("Tab")
    page.keyboard.type("a basket for dough\n")
    expect(page.locator("#toast")).to_contain_text("zorbling")
    assert [entry.form for entry in store.communities.entries("bakers")] == ["muppet", "zorbling"]
    page.keyboard.press("?")
    scored(store, comment("new"))
    expect(page.locator(".waiting button")).to_have_text("1 new")
    expect(page.locator(".comment")).to_have_count(3)
    page.keyboard.press("Escape")
    page.keyboard.press(".")
    expect(page.locator(".comment")).to_have_count(4)

    tab_to(page.get_by_role("link", name="Glossary")).press("Enter")
    tab_to(button(page, "Undo the verdict on knackered")).press("Enter")
    expect(button(page, "Undo the verdict")).to_have_count(1)
    assert verdicts(store) == {"gobsmacked": True}


@pytest.mark.parametrize(("device", "count"), [("page", 2), ("phone", 1)])
def test_a_double_click_on_mute_spares_the_flag_that_moves_under_it(request, dashboard, store, device, count):
    # Meanings of one length make cards of one height.
    for form in ("gobsmacked", "knackered"):
        correction = {"community": "bakers", "form": form, "meaning": "short", "sense": shipped(form)[0].key}
        dashboard.put("/v1/glossary", json=correction).raise_for_status()
    start(page := request.getfixturevalue(device), dashboard)
    box, began = button(page.locator("[data-id=a]"), "Mute").bounding_box(), time.time()
    mouse, at = page.context.new_cdp_session(page), {"x": box["x"] + 20, "y": box["y"] + box["height"] / 2}

    def click(count, when):
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "button": "left", "clickCount": count, "timestamp": when}
            mouse.send("Input.dispatchMouseEvent", event | at)

    click(1, began)
    expect(page.locator(".comment")).to_have_count(2)
    assert page.evaluate("({x, y}) => document.elementFromPoint(x, y).closest('button').textContent", at) == "Mute"
    click(count, began + 0.2)
    # Changes run in turn, so a second mute would come before this.
    button(page.locator("[data-id=c]"), "Right").press("Enter")
    expect(page.locator("#toast")).to_contain_text("Marked “muppet”")
    assert store.communities.mutes("bakers") == {"gobsmacked"}


def test_a_quick_undo_takes_back_the_last_action_however_slow_the_server(page, dashboard, store):
    start(page, dashboard)
    page.keyboard.type("jr")
    expect(page.locator("#toast")).to_contain_text("Marked “gobsmacked”")
    with delayed(page, "mutes"):
        page.keyboard.type("mu")
    expect(page.locator("#toast")).to_contain_text("Undone: muted “knackered”")
    expect(page.locator(".comment")).to_have_count(3)
    page.keyboard.press("u")
    expect(page.locator("#toast")).to_have_text("There is nothing to undo.")
    assert (verdicts(store), store.communities.mutes("bakers")) == ({"gobsmacked": True}, set())


def test_an_edited_comment_keeps_its_place_the_focus_and_its_verdict(page, dashboard, store):
    start(page, dashboard)
    page.keyboard.type("jjrk")
    expect(page.locator("#toast")).to_contain_text("Marked “knackered”")
    scored(store, comment("b", "Edit: I am still knackered", version=1))
    expect(page.locator(".text").filter(has_text="Edit:")).to_be_visible()
    expect(page.locator("[data-id=b] .flag")).to_be_focused()
    expect(page.locator("[data-id=b] [aria-pressed=true]")).to_have_text("Right")
    expect(page.locator("mark")).to_have_text(["gobsmacked", "knackered", "muppet"])


def test_a_verdict_given_while_an_edit_awaits_scoring_is_not_lost(page, dashboard, store):
    start(page, dashboard)
    page.keyboard.type("jj")
    with delayed(page, "verdicts"):
        page.keyboard.press("w")
        store.queue.submit([comment("b", "Edit: I am still knackered", version=1)])
    expect(page.locator("#toast")).to_contain_text("“knackered”")
    scored(store)
    expect(page.locator("[data-id=b]")).to_contain_text("Edit:")
    expect(page.locator("[data-id=b] [aria-pressed=true]")).to_have_text("Wrong")
    assert verdicts(store) == {"knackered": False}


def test_a_key_meant_for_a_flag_that_has_just_gone_judges_no_other(page, dashboard, store):
    start(page, dashboard)
    page.keyboard.type("jj")
    scored(store, comment("b", "so tired", version=1))
    expect(page.get_by_text("The flag that you were on has left")).to_be_focused()
    page.keyboard.type("wmjr")
    expect(page.locator("#toast")).to_contain_text("Marked “muppet”")
    assert (verdicts(store), store.communities.mutes("bakers")) == ({"muppet": True}, set())


def test_the_page_says_what_a_verdict_will_affect(phone, dashboard, store):
    dashboard.put("/v1/glossary", json={"community": "bakers", "form": "muppet", "meaning": "a fool"})
    start(phone, dashboard)
    expect(phone.get_by_text("A verdict moves the later scores of that one expression")).to_be_in_viewport()
    wrong = button(phone, "Wrong")
    expect(wrong.first).to_have_accessible_description(
        "Lowers the later scores of “gobsmacked” in bakers, and of nothing else."
    )
    assert "flagged whatever the verdict" in wrong.last.get_attribute("title")
