from functools import partial

import pytest

from nativelike.model import NativelikeError
from nativelike.model.results import Markup
from nativelike.stream.platforms.chat import ChatSource
from nativelike.stream.platforms.slack import mentions
from nativelike.stream.platforms.slack.source import SlackLink
from nativelike.stream.store import Store
from nativelike.workers.ingest import Ingest
from nativelike.workers.settings import Settings
from tests.support.ingesting import arrival, deletion, running, stored
from tests.support.services import wait_for
from tests.support.stores import everything_in, settle


@pytest.fixture
def store(redis_url):
    return Store(redis_url)


@pytest.fixture
def reading(store, slack_server):
    def start(into=store, feed_size=1000, **more):
        channels = [slack_server.channel]
        settings = Settings(**slack_server.settings | {"slack_channels": channels} | more)
        connect = partial(SlackLink, settings, lambda kind, payload: {"text": payload["text"]})
        return running(into, Ingest(ChatSource("slack", connect, channels, into, feed_size)).role)

    return start


def test_only_allowed_channels_are_read_and_every_envelope_is_acknowledged(store, slack_server, reading):
    server = slack_server
    with reading():
        server.say("elsewhere", server.other_channel)
        server.say("my own words", user=server.bot, bot_id="BBOT")
        server.say("has joined", subtype="channel_join")
        first = server.say("beep", bot_id="BOTHER")
        reply = arrival(store, f"slack:C301:{server.say('&gt; hello 🙂', thread_ts=first)}")
        wait_for(lambda: not server.unacknowledged())
    assert store.queue.backlog() == 2
    assert stored(store, f"slack:C301:{first}").is_bot
    assert (reply.text, reply.markup, reply.community) == ("&gt; hello 🙂", Markup.SLACK, "slack:T100")
    assert (reply.channel, reply.thread, reply.author) == ("C301", first, server.writer)
    assert reply.link.startswith("https://team.slack.example/archives/C301/p")


def test_a_redelivered_envelope_undoes_neither_an_edit_nor_a_deletion(store, slack_server, reading):
    with reading():
        edited, deleted = slack_server.say("zebras"), slack_server.say("zebras")
        slack_server.edit(edited, "more zebras")
        slack_server.edit(edited, "new words")
        slack_server.delete(deleted)
        for envelope in reversed(list(slack_server.envelopes)):
            slack_server.deliver(envelope)
        arrival(store, f"slack:C301:{slack_server.say('the last')}")
    assert stored(store, f"slack:C301:{edited}").text == "new words"
    assert "zebras" not in everything_in(store)


def test_a_full_queue_delays_acknowledgements_but_not_commands_and_loses_nothing(redis_url, slack_server, reading):
    store = Store(redis_url, queue_limit=1)
    with reading(store, feed_size=2):
        arrival(store, f"slack:C301:{slack_server.say('hello')}")
        for _ in range(8):
            slack_server.say("hello")
        command = slack_server.send("slash_commands", {"text": "an answer"})
        assert wait_for(lambda: slack_server.acknowledged.get(command)) == {"text": "an answer"}
        assert len(slack_server.unacknowledged()) >= 8
        wait_for(lambda: settle(store) and len(list(store.results)) == 9)


def test_what_happened_during_a_restart_is_made_up_for(store, slack_server, reading):
    server = slack_server
    with reading():
        kept, edited = server.say("gobsmacked"), server.say("old words")
        deleted = server.say("gobsmacked", thread_ts=kept)
        wait_for(lambda: store.queue.backlog() == 3)
    settle(store)
    server.edit(edited, "new words")
    server.delete(deleted)
    missed = [server.say("hello") for _ in range(250)] + [server.say("hello", thread_ts=edited)]
    server.fail(429, "conversations.history")
    with reading():
        deletion(store, f"slack:C301:{deleted}")
        wait_for(lambda: all(stored(store, f"slack:C301:{ts}") for ts in missed))
    assert stored(store, f"slack:C301:{edited}").text == "new words"
    assert store.results.get(f"slack:C301:{kept}").flags


def test_a_dropped_connection_loses_nothing(store, slack_server, reading):
    with reading():
        slack_server.fail(500, "apps.connections.open", times=2)
        slack_server.disconnect()
        assert arrival(store, f"slack:C301:{slack_server.say('meanwhile')}").text == "meanwhile"


@pytest.mark.parametrize("wrong", ["slack_bot_token", "slack_app_token"])
def test_a_wrong_token_is_named_at_the_start(reading, wrong):
    with pytest.raises(NativelikeError, match=wrong), reading(**{wrong: "wrong"}):
        pass


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("<@UBOT> optout", ("optout", "")),
        ("Please opt me out, <@UBOT|glossary>!", ("optout", "")),
        ("<@UBOT>: /nativelike Mode auto", ("mode", "auto")),
        ("<@UBOT> check One line.\nAnother.", ("check", "One line.\nAnother.")),
        ("<@UBOT> define cheers", ("define", "cheers")),
        ("<@UBOT> explain that, please?", ("explain", "")),
        ("<@UBOT> pause is a word", ("help", "")),
        ("<@UBOT>", ("help", "")),
        ("<@UBOT> thanks a lot!", None),
        ("Type <@UBOT> pause", None),
        ("<@UBOTTOM> optout", None),
    ],
)
def test_what_a_mention_commands(text, command):
    assert mentions.parse("UBOT", text) == command
