"""Never two replies, whatever fails."""

import pytest
from prometheus_client import REGISTRY

from nativelike.stream.store import Store
from nativelike.stream.store.ledger import NotHolderError
from nativelike.workers.bot.worker import desk_role
from tests.support.bots import only, score
from tests.support.services import wait_for


class Crash(BaseException):
    pass


def dropped():
    return REGISTRY.get_sample_value("nativelike_bot_posts_total", {"platform": "reddit", "action": "dropped"}) or 0


@pytest.mark.parametrize(("status", "stored"), [(503, True), (500, True), (502, False), (429, False)])
def test_a_failed_send_ends_in_one_reply(site, bot, status, stored):
    site.fail(status, site.send_path, after=stored)
    bot.hear(site.write("I was gobsmacked."))
    assert site.faults[0].times == 0
    assert [posted.id for posted in site.created] == [bot.log[0].remote]


@pytest.mark.parametrize("sent", [True, False])
def test_a_crash_around_the_send_ends_in_one_reply(site, new_bot, monkeypatch, sent):
    first = new_bot(lease=0.01)
    first.configure(mode="auto")
    send = first.desk.destination.send

    def die(post, text, guard):
        send(post, text, guard) if sent else guard()
        raise Crash

    monkeypatch.setattr(first.desk.destination, "send", die)
    with pytest.raises(Crash):
        first.hear(site.write("I was gobsmacked."))
    second = new_bot()
    wait_for(second.ledger.acquire)
    second.deliver()
    assert len(site.created) == 1 and second.log[0].state == "posted"


def test_a_stalled_process_cannot_send_once_another_has_taken_over(site, new_bot, monkeypatch):
    other = new_bot()
    other.ledger.release()
    slow = new_bot(lease=0.01)
    slow.configure(mode="auto")
    send = slow.desk.destination.send

    def stall(*arguments):
        wait_for(other.ledger.acquire)
        other.deliver()
        return send(*arguments)

    monkeypatch.setattr(slow.desk.destination, "send", stall)
    with pytest.raises(NotHolderError):
        slow.hear(site.write("I was gobsmacked."))
    assert len(site.created) == 1


@only("reddit")
def test_a_second_process_stands_by_until_the_first_lets_go(bot, new_bot):
    second = new_bot()
    assert not second.ledger.acquire()
    bot.ledger.release()
    assert second.ledger.acquire() and not bot.ledger.acquire()


def test_a_redis_that_lost_its_data_causes_no_second_reply(site, bot):
    bot.hear(comment := site.write("I was gobsmacked."))
    bot.store.connection.redis.flushall()
    bot.ledger.acquire()
    bot.configure(mode="auto")
    bot.hear(comment)
    assert len(site.created) == 1 and bot.log[0].state == "posted"


@only("reddit")
def test_a_send_in_doubt_is_left_until_the_platform_can_list_it(site, new_bot):
    bot = new_bot(bot_doubt_seconds=600)
    bot.configure(mode="auto")
    site.fail(503, site.send_path)
    bot.hear(site.write("I was gobsmacked."))
    assert len(site.calls_to(site.send_path)) == 1 and bot.log[0].state == "waiting"


@only("reddit")
def test_a_post_retracted_while_in_doubt_is_found_and_deleted(site, bot):
    site.fail(503, site.send_path, after=True)
    bot.read(site.write("I was gobsmacked."))
    bot.courier.step()
    assert bot.ledger.posts.retract(bot.log[0].id, by="a moderator")
    bot.deliver()
    assert len(site.created) == 1 and not site.showing


@only("reddit")
@pytest.mark.parametrize("kind", ["DELETED_COMMENT", "THREAD_LOCKED", "TOO_OLD"])
def test_a_final_error_in_any_language_is_dropped_counted_and_not_retried(site, bot, kind):
    site.errors.append({"errors": [[kind, "dieser Kommentar wurde gelöscht", "parent"]]})
    before = dropped()
    bot.hear(site.write("!explain gobsmacked"))
    assert len(site.calls_to(site.send_path)) == 1 and not site.created
    assert (bot.log[0].state, bot.log[0].note, dropped()) == ("dropped", f"Reddit answered {kind}", before + 1)


@only("reddit")
def test_reddits_own_rate_limit_is_waited_out(site, bot):
    site.errors.append({"errors": [["RATELIMIT", "Mach mal Pause", "ratelimit"]], "ratelimit": 0.1})
    bot.hear(site.write("I was gobsmacked."))
    assert len(site.calls_to(site.send_path)) == 2 and len(site.created) == 1


@only("reddit")
def test_a_failed_edit_is_made_again(site, bot):
    bot.hear(site.write("I was gobsmacked."))
    site.fail(503, "editusertext", times=2)
    bot.hear(site.write("I am knackered."))
    assert [posted.text.count("very") for posted in site.created] == [2]


@only("reddit")
def test_the_bot_waits_out_an_outage_of_redis_and_goes_on(site, durable_redis, start_roles):
    store = Store(durable_redis.url)
    store.communities.configure(site.community, mode="auto", by="a test")
    runtime = start_roles(store, desk_role("reddit"), **site.settings, bot_delay_seconds=0, bot_doubt_seconds=0.05)
    score(store, site.write("I was gobsmacked."))
    wait_for(lambda: site.created)
    durable_redis.kill()
    wait_for(lambda: b"waiting for Redis" in runtime.health.respond("/readyz")[2])
    durable_redis.start()
    wait_for(lambda: runtime.health.respond("/readyz")[0] == 200)
    score(store, site.write("I am knackered."))
    wait_for(lambda: "knackered" in site.created[0].text)
    assert len(site.created) == 1
