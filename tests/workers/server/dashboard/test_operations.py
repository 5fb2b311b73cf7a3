"""The bot's log, the charts, dead letters and the log of changes."""

import re
import time

from playwright.sync_api import expect
from typer.testing import CliRunner

from nativelike.model.results import Markup
from nativelike.stream.platforms.commands import Caller
from nativelike.stream.records import Unreadable
from nativelike.stream.store.suggestions import Suggestion
from nativelike.workers.bot.chat import Chat
from nativelike.workers.cli import build_app
from nativelike.workers.settings import Settings
from tests.support.dashboard import button, comment, open_view, retype, scored, tab_to
from tests.support.server import log_post, visit

RECORD = '{"id": "late", "text": "so gobsmacked"}'


def age(store, kind, minutes):
    """As if the counts so far had been made that long ago."""
    redis = store.connection.redis
    for key in sorted(redis.keys(store.connection.key(kind, "*"))):
        redis.rename(key, store.connection.key(kind, int(key.rpartition(":")[2]) - minutes))


def test_the_log_finds_a_post_by_its_ref_beyond_the_first_page(phone, dashboard):
    for n in range(52):
        log_post(dashboard.store, f"abcdef{n:06}", "posted", time.time() - 100 + n)
    visit(phone, dashboard, "log")
    expect(phone.locator(".post")).to_have_count(50)
    phone.get_by_label("Find by Ref").fill("I am a bot. Ref ABCDEF000000")
    expect(phone.locator(".ref")).to_have_text(["Ref abcdef000000"])
    phone.reload()
    expect(phone.locator(".ref")).to_have_text(["Ref abcdef000000"])
    retype(phone.get_by_label("Find by Ref"), "nothing")
    expect(phone.get_by_text("No post has this Ref")).to_be_visible()


def test_the_backlog_of_a_minute_with_no_new_comment_is_what_waits(page, dashboard):
    dashboard.store.queue.submit([comment(str(n)) for n in range(7)])
    age(dashboard.store, "minute", 5)
    visit(page, dashboard, "charts")
    chart = page.get_by_role("group", name="Backlog")
    tab_to(chart).press("ArrowLeft")
    expect(chart.locator(".readout")).to_contain_text("most waiting 7")


def test_the_last_hour_has_its_own_top_expressions_and_counts_an_edit_once(page, dashboard):
    scored(dashboard.store, comment("early", "so knackered"))
    for kind in ("minute", "lately"):
        age(dashboard.store, kind, 90)
    scored(dashboard.store, comment("a"))
    scored(dashboard.store, comment("a", "Edit: still gobsmacked", version=1))
    visit(page, dashboard, "charts")
    expect(page.locator("section", has_text="Most flagged in the last hour").locator("li")).to_have_text(
        ["gobsmacked1"]
    )
    expect(page.locator(".figures dd").first).to_have_text("1")
    page.get_by_label("Period", exact=True).select_option("Last 7 days")
    expect(page.locator(".ranking li")).to_have_text(["gobsmacked1", "knackered1"])
    assert page.url.endswith("hours=168")


def test_a_retried_dead_letter_keeps_its_community_and_markup(phone, dashboard):
    dashboard.store.dead.add([Unreadable("line 3", "too long", RECORD, "late", "discord:1", Markup.DISCORD)])
    visit(phone, dashboard, "dead")
    tab_to(button(phone, "Try again")).press("Enter")
    expect(phone.get_by_text("No dead letters")).to_be_visible()
    (job,) = dashboard.store.queue.consumer(60).take(9).jobs
    assert (job.comment.community, job.comment.markup) == ("discord:1", Markup.DISCORD)


def test_changes_made_on_the_page_are_all_listed(page, dashboard):
    store = dashboard.store
    store.suggestions.add("bakers", Suggestion("zorbling", "discover", 9, note="After the zorbling, add salt."))
    store.suggestions.add("bakers", Suggestion("noise"))
    store.dead.add([Unreadable("line 3", "too long", RECORD, "late", "bakers")])
    log_post(store, "sent", "posted", time.time())
    visit(page, dashboard, "suggestions")
    expect(page.get_by_text("After the zorbling")).to_be_visible()
    button(page, "Add a meaning for zorbling").click()
    page.keyboard.type("a rest for flour and water\n")
    for view, verb, shown in (
        ("suggestions", "Dismiss", "No suggestions"),
        ("log", "Retract", "being retracted"),
        ("dead", "Discard", "No dead letters"),
    ):
        expect(page.get_by_role("dialog")).to_have_count(0)
        open_view(page, view)
        button(page, re.compile(f"{verb} (noise|sent|late)")).click()
        button(page.get_by_role("dialog"), verb).click()
        expect(page.get_by_text(shown)).to_be_visible()
    button(page, "Pause the bot").click()
    expect(page.locator("#banners")).to_contain_text("The bot is paused")
    page.get_by_role("link", name="Changes").click()
    expect(page.locator("#view li")).to_contain_text(
        ["admin paused", "discarded the dead letter", "retracted", "dismissed", "defined zorbling"]
    )


def test_changes_made_in_chat_and_on_the_command_line_are_all_listed(page, dashboard, tmp_path):
    dashboard.store.dead.add([Unreadable("line 3", "too long", RECORD, "late", "bakers")])
    log_post(dashboard.store, "sent", "posted", time.time())
    (table := tmp_path / "glossary.csv").write_text("form,meaning\nflurn,a crust\n")
    in_chat = {
        "mode auto": "slack:U1 set mode = auto",
        "pause": "set paused = True",
        "reports": "set moderators_channel = C1",
        "exclude": "set excluded_threads = C1",
        "mute knackered": "muted “knackered”",
        "add zorbling = a basket": "defined zorbling: a basket",
        "retract sent": "retracted the post sent",
    }
    typed = {
        "community set bakers daily_cap=3": "set daily_cap = 3",
        "community mute bakers knackered --undo": "unmuted “knackered”",
        f"glossary import bakers {table}": "defined flurn: a crust",
        "glossary remove bakers flurn": "removed the entry “flurn”",
        "dead replay": "queued the dead letter from line 3 again",
        "token create helper": "created the token helper",
        "token revoke helper": "revoked the token helper",
    }
    chat = Chat("slack", dashboard.store, Settings())
    visit(page, dashboard, "changes")
    for name, _, text in (command.partition(" ") for command in in_chat):
        chat.handle(name, Caller("bakers", "U1", "C1", lambda: True), text)
    for command in typed:
        CliRunner().invoke(build_app(), [*command.split(), "--redis-url", dashboard.redis_url], catch_exceptions=False)
    expect(page.locator("#view li")).to_contain_text([*(in_chat | typed).values()][::-1])
