"""What moderators are told."""

import time

from nativelike.stream.store.requests import Requests
from nativelike.stream.store.suggestions import Suggestion
from nativelike.workers.bot.reports import WEEK
from tests.support.bots import only


def for_moderators(site):
    if site.platform == "reddit":
        assert all(message["dest"] == "/r/casual" for message in site.modmail)
        return [message["body"] for message in site.modmail]
    return [posted.text for posted in site.created if posted.place == site.other_channel]


def report(bot, kind=None, age=0):
    if kind:
        with bot.ledger.change() as change:
            change.mark(f"{kind}:{bot.site.community}", time.time() - age)
    bot.reports.step()
    bot.deliver()


def set_mode(bot, mode):
    bot.configure(mode=mode, moderators_channel=getattr(bot.site, "other_channel", None))


def test_a_digest_goes_once_to_the_moderators_alone(site, bot):
    set_mode(bot, "digest")
    bot.hear(site.write("gobsmacked, you plonker"), site.write("gobsmacked and dodgy"))
    bot.store.suggestions.add(site.community, Suggestion("yeet <@1>"))
    report(bot)
    assert not for_moderators(site)
    site.fail(503, "compose" if site.platform == "reddit" else site.send_path, after=True)
    report(bot, "digest", 86401)
    report(bot)
    (digest,) = for_moderators(site)
    assert all(part in digest for part in ("2 comments", "very surprised (2×)", "dodgy", "yeet"))
    assert "plonker" not in digest and "<@1>" not in digest
    assert len(site.created) == (site.platform != "reddit")


@only("reddit")
def test_the_weekly_summary_counts_the_week_and_is_not_sent_in_watch(site, bot):
    bot.hear(site.write("gobsmacked"), site.write("Hello."))
    for kind, forms in (("define", ["chuffed"]), ("explain", ["chuffed", "naff"]), ("define", [])):
        Requests(bot.store.connection).count(site.community, kind, forms)
    report(bot, "summary", WEEK + 1)
    set_mode(bot, "watch")
    report(bot, "summary", WEEK + 2)
    (summary,) = for_moderators(site)
    assert "read 2 comments, and found hard expressions in 1. It posted 1 unasked" in summary
    assert "3 private requests (1 explain, 2 define). Asked for most: chuffed (2×); naff (1×)." in summary


def test_moderators_are_told_when_a_post_stops_being_visible(site, new_bot):
    bot = new_bot(bot_recheck_seconds=0.05)
    set_mode(bot, "auto")
    bot.read(site.write("gobsmacked"))
    bot.courier.step()
    site.hide(site.created[0])
    bot.deliver(within=3600)
    (alert,) = for_moderators(site)
    assert bot.log[0].state == "hidden" and bot.log[0].id in alert


@only("reddit")
def test_a_ban_is_reported_once_and_the_reply_is_not_retried(site, bot):
    site.banned_from.add("casual")
    bot.hear(site.write("gobsmacked", "a"), site.write("chuffed", "b"))
    report(bot)
    (alert,) = for_moderators(site)
    assert "lost access" in alert and len(site.calls_to(site.send_path)) == 2


@only("discord", "slack")
def test_a_lost_channel_is_noticed_with_nothing_to_post(site, new_bot):
    bot = new_bot(**{f"{site.platform}_channels": [site.channel]})
    set_mode(bot, "summoned")
    bot.hear(site.write("gobsmacked", thread=None))
    del (site.channels if site.platform == "discord" else site.messages)[site.channel]
    report(bot)
    (alert,) = for_moderators(site)
    assert f"cannot read channel {site.channel}" in alert


@only("discord")
def test_an_alert_with_nowhere_to_go_is_still_in_the_log(site, bot):
    bot.read(site.write("gobsmacked"))
    site.token = "another"
    bot.deliver()
    assert [(post.kind, post.state) for post in bot.log] == [("glossary", "dropped"), ("alert", "watched")]
    assert "refused its token" in bot.log[1].text
