"""The page says when the server or Redis is away, and comes back by itself."""

import signal
from types import SimpleNamespace

from playwright.sync_api import expect

from nativelike.stream.store import Store
from tests.support.dashboard import comment, scored, serious_faults
from tests.support.server import TOKEN, visit
from tests.support.services import free_port, http_get, wait_for


def test_a_server_that_hangs_is_noticed_on_a_phone_and_a_restart_misses_nothing(phone, cli, real_store, redis_url):
    port = free_port()

    def start():
        server = cli.start("serve", "--port", port, redis_url=redis_url, token=TOKEN)
        wait_for(lambda: http_get(port, "/readyz")[0] == 200)
        return server

    server = start()
    visit(phone, SimpleNamespace(port=port))
    scored(real_store, *(comment(str(n)) for n in range(10)))
    phone.locator("[data-id='0']").scroll_into_view_if_needed()
    server.send_signal(signal.SIGSTOP)
    expect(phone.locator("#connection")).to_have_text("Offline")
    expect(phone.locator("#connection")).not_to_be_in_viewport()
    expect(phone.get_by_text("The server is not answering.").first).to_be_in_viewport(ratio=1)
    server.kill()
    server.wait()
    scored(real_store, comment("during"))
    start()
    expect(phone.locator("#connection")).to_have_text("Live")
    expect(phone.locator("#outage")).to_be_empty()
    scored(real_store, comment("after"))
    phone.keyboard.press(".")
    expect(phone.locator(".comment")).to_have_count(12)
    assert [card.get_attribute("data-id") for card in phone.locator(".comment").all()[:3]] == ["after", "during", "9"]


def test_with_redis_down_a_reload_gives_a_page_that_waits_for_it(page, durable_redis, serve):
    scored(store := Store(durable_redis.url), comment("a"))
    visit(page, serve(store), "feed?score=80")
    expect(page.locator(".comment")).to_have_count(1)
    durable_redis.kill()
    expect(page.locator("#outage")).to_contain_text("Redis is not answering")
    page.reload()
    expect(page.get_by_role("heading")).to_have_text("Not available just now")
    expect(page.locator("main")).to_contain_text("Redis is not answering")
    assert serious_faults(page) == []
    durable_redis.start()
    expect(page.locator(".comment")).to_have_count(1)
    expect(page.get_by_label("Least score")).to_have_value("80")
