"""Entries, corrections and suggestions: nothing is overwritten, cleared or hidden unawares."""

from playwright.sync_api import expect

from nativelike.stream.store.requests import Requests
from nativelike.stream.store.suggestions import Suggestion
from tests.support.dashboard import button, comment, delayed, open_view, retype, scored, shipped, tab_to
from tests.support.server import visit

MEANING = "Meaning, in easy words"


def define(dashboard, form, meaning, **more):
    entry = {"community": "bakers", "form": form, "meaning": meaning} | more
    dashboard.put("/v1/glossary", json=entry).raise_for_status()


def entries(dashboard, *fields):
    listed = dashboard.get("/v1/glossary", params={"community": "bakers"}).json()
    return [tuple(entry[name] for name in fields) for entry in listed]


def add(page, form, meaning):
    tab_to(button(page, "Add an expression")).press("Enter")
    page.keyboard.type(form)
    retype(page.get_by_label(MEANING), f"{meaning}\n")


def test_an_entry_that_another_changed_meanwhile_is_shown_beside_ones_own(phone, dashboard):
    define(dashboard, "zorbling", "a basket", plain="basket")
    visit(phone, dashboard, "glossary")
    tab_to(button(phone, "Edit zorbling")).press("Enter")
    expect(phone.get_by_label("Plain words")).to_have_value("basket")
    define(dashboard, "zorbling", "their basket")
    retype(phone.get_by_label(MEANING), "my basket\n")
    expect(phone.locator(".both dd")).to_contain_text(["their basket", "my basket"])
    assert entries(dashboard, "meaning") == [("their basket",)]
    tab_to(button(phone, "Replace it")).press("Enter")
    expect(phone.locator("#view")).to_contain_text("zorbling my basket")


def test_an_entry_that_another_changed_meanwhile_is_not_removed(page, dashboard):
    define(dashboard, "zorbling", "a basket")
    visit(page, dashboard, "glossary")
    button(page, "Remove zorbling").click()
    define(dashboard, "zorbling", "their basket")
    button(page.get_by_role("dialog"), "Remove").click()
    expect(page.locator("#toast")).to_contain_text("someone else has just changed it, to “their basket”")
    expect(page.locator("#view")).to_contain_text("zorbling their basket")
    button(page, "Remove zorbling").click()
    button(page.get_by_role("dialog"), "Remove").click()
    expect(page.locator("#toast")).to_contain_text("Removed")
    assert entries(dashboard) == []


def test_two_who_answer_one_suggestion_at_the_same_moment_lose_nothing(page, dashboard):
    dashboard.store.suggestions.add("bakers", Suggestion("zorbling"))
    visit(page, dashboard, "suggestions")
    button(page, "Add a meaning for zorbling").click()
    with delayed(page, "glossary"):
        with page.expect_request(lambda request: request.method == "PUT"):
            page.keyboard.type("my basket\n")
        define(dashboard, "zorbling", "their basket")
    expect(page.locator(".both dd")).to_contain_text(["their basket", "my basket"])
    assert entries(dashboard, "meaning") == [("their basket",)]


def test_adding_says_what_it_would_replace_or_hide_and_whether_it_is_muted(page, dashboard):
    define(dashboard, "zorbling", "a basket")
    dashboard.put("/v1/mutes", json={"community": "bakers", "expression": "flurn"})
    visit(page, dashboard, "glossary")
    add(page, "Zorbling", "a tin")
    expect(page.get_by_text("“zorbling” already has an entry")).to_be_visible()
    expect(page.locator(".both dd")).to_have_text(["a basket", "a tin"])
    page.keyboard.press("Escape")
    add(page, "knackered", "sleepy")
    expect(page.get_by_role("dialog")).to_contain_text("Your own entry would hide these meanings")
    page.keyboard.press("Escape")
    assert entries(dashboard, "meaning") == [("a basket",)]

    add(page, "flurn", "a crust")
    tab_to(page.get_by_label("Unmute it")).press("Space")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("but it is still muted")
    add(page, "flurn", "a thick crust")
    button(page, "Replace it").click()
    expect(page.locator("#toast")).to_contain_text("and no longer muted")
    assert dashboard.store.communities.mutes("bakers") == set()


def test_editing_from_the_feed_shows_and_keeps_the_plain_words_and_the_offensive_mark(page, dashboard):
    define(dashboard, "gobsmacked", "amazed", plain="stunned", tags=["vulgar"])
    scored(dashboard.store, comment("own"), comment("shipped", "you muppet"))
    visit(page, dashboard)
    sense = shipped("muppet")[0]
    for id_, plain in (("own", "stunned"), ("shipped", sense.plain)):
        button(page.locator(f"[data-id={id_}]"), "Edit").click()
        expect(page.get_by_label("Offensive")).to_be_checked()
        expect(page.get_by_label("Plain words")).to_have_value(plain)
        retype(page.get_by_label(MEANING), "in new words\n")
        expect(page.locator(f"[data-id={id_}]")).to_contain_text("in new words")
    assert entries(dashboard, "plain", "tags", "sense") == [
        ("stunned", ["vulgar"], None),
        (sense.plain, list(sense.tags), sense.key),
    ]


def test_a_search_of_the_shipped_glossary_corrects_one_sense_and_adds_no_entry(phone, dashboard):
    first, second, *_ = shipped("dodgy")
    visit(phone, dashboard, "glossary?community=bakers")
    retype(phone.get_by_label("Search the built-in glossary"), "dodgy")
    tab_to(button(phone, f"Reword dodgy: {second.meaning}")).press("Enter")
    expect(phone.get_by_role("dialog")).to_contain_text(f"This corrects one built-in meaning, “{second.meaning}”")
    retype(phone.get_by_label(MEANING), "in new words\n")
    expect(phone.locator("search")).to_contain_text("dodgy in new words")
    assert entries(dashboard, "meaning", "sense") == [("in new words", second.key)]
    phone.reload()
    expect(phone.locator("search")).to_contain_text(f"dodgy {first.meaning}")


def test_a_shared_glossary_says_so_wherever_it_can_be_changed(page, dashboard):
    dashboard.patch("/v1/communities/cooks", json={"glossary": "bakers"})
    scored(dashboard.store, comment("a"))
    visit(page, dashboard, "feed?community=bakers")
    button(page, "Edit").click()
    expect(page.get_by_role("dialog")).to_contain_text("A change to its entries also applies in cooks.")
    for view in ("glossary", "posting"):
        open_view(page, f"{view}?community=cooks")
        expect(page.locator("#view")).to_contain_text("A change to its entries also applies in bakers.")


def test_a_fault_is_a_sentence_beside_its_field(page, dashboard):
    visit(page, dashboard, "glossary?community=bakers")
    add(page, "?!", "")
    form, meaning = page.get_by_label("Expression", exact=True), page.get_by_label(MEANING)
    expect(page.locator(".labelled", has=form).locator(".error")).to_have_text("An expression needs a word.")
    expect(form).to_be_focused()
    retype(form, "zorbling\n")
    expect(meaning).to_have_accessible_description("Fill this in.")
    expect(meaning).to_be_focused()
    expect(page.locator("[aria-invalid]")).to_have_count(1)


def test_readers_reports_and_requests_lead_to_a_correction(phone, dashboard):
    for forms in (["knackered", "muppet"], ["knackered"]):
        Requests(dashboard.store.connection).count("bakers", "explain", forms)
    dashboard.post("/v1/reports", json={"community": "bakers", "expression": "gobsmacked"})
    visit(phone, dashboard, "suggestions")
    expect(phone.locator(".ranking li")).to_have_text(["knackered2", "muppet1"])
    expect(phone.locator("section", has_text="Reported as wrong")).to_contain_text("bakers · reported once")
    tab_to(button(phone, "Reword gobsmacked")).press("Enter")
    retype(phone.get_by_label(MEANING), "in new words\n")
    expect(phone.get_by_text("No reports are waiting")).to_be_visible()
    assert entries(dashboard, "meaning", "sense") == [("in new words", shipped("gobsmacked")[0].key)]
    tab_to(phone.get_by_role("link", name="knackered")).press("Enter")
    expect(phone.locator("search")).to_contain_text(shipped("knackered")[0].meaning)
