import time

import pytest

from nativelike.model import NativelikeError
from nativelike.model.results import Markup
from nativelike.stream.platforms.chat import Feed, Place
from nativelike.stream.platforms.discord.source import DiscordLink
from nativelike.stream.platforms.platform import UnreachableError
from nativelike.stream.store import Store
from nativelike.workers.settings import Settings
from tests.support.discord_server import user
from tests.support.ingesting import arrival, deletion, gaps, running, stored
from tests.support.loopback import Fault
from tests.support.services import wait_for
from tests.support.stores import everything_in, settle


@pytest.fixture
def store(redis_url):
    return Store(redis_url)


@pytest.fixture
def reading(store, discord_server):
    link = f"https://discord.com/channels/{discord_server.guild}/{discord_server.channel}"
    return lambda **more: running(store, "discord", **discord_server.settings | {"discord_channels": [link]} | more)


def test_only_allowed_channels_and_their_threads_are_read(store, discord_server, reading):
    server = discord_server
    with reading():
        thread = server.start_thread()
        server.say("elsewhere", server.other_channel)
        server.say("elsewhere", server.start_thread(server.other_channel))
        server.say("my own words", author=user(server.bot, bot=True))
        first = server.say("beep", author=user("7", bot=True))
        reference = {"message_id": first, "channel_id": server.channel}
        reply = arrival(store, f"discord:{server.say('||hello||', thread, type=19, message_reference=reference)}")
    assert store.queue.backlog() == 2
    assert stored(store, f"discord:{first}").is_bot
    assert (reply.community, reply.markup, reply.author) == (f"discord:{server.guild}", Markup.DISCORD, server.writer)
    assert (reply.channel, reply.thread, reply.parent) == (server.channel, thread, first)
    assert reply.link.startswith(f"https://discord.com/channels/{server.guild}/{thread}/")


def test_edits_and_deletions_are_followed(store, discord_server, reading):
    with reading():
        edited, *gone = (discord_server.say("zebras") for _ in range(4))
        discord_server.edit(edited, "new words")
        discord_server.delete(gone[0])
        discord_server.delete(*gone[1:])
        for id_ in gone:
            deletion(store, f"discord:{id_}")
    assert stored(store, f"discord:{edited}").text == "new words"
    assert "zebras" not in everything_in(store)


def test_what_happened_during_a_restart_is_made_up_for(store, discord_server, reading):
    server = discord_server
    with reading():
        thread = server.start_thread()
        kept, edited, deleted = server.say("gobsmacked"), server.say("old words"), server.say("gobsmacked", thread)
        wait_for(lambda: store.queue.backlog() == 3)
    settle(store)
    server.edit(edited, "new words")
    server.delete(deleted)
    missed = [server.say("hello") for _ in range(150)] + [server.say("hello", server.start_thread())]
    with reading():
        deletion(store, f"discord:{deleted}")
        wait_for(lambda: all(stored(store, f"discord:{id_}") for id_ in missed))
    assert stored(store, f"discord:{edited}").text == "new words"
    assert store.results.get(f"discord:{kept}").flags


def test_a_server_whose_data_comes_late_is_still_caught_up_on(store, discord_server, reading):
    with reading():
        arrival(store, kept := f"discord:{discord_server.say('gobsmacked')}")
    settle(store)
    missed, before = discord_server.say("meanwhile"), gaps("discord")
    discord_server.guild_late = True
    with reading():
        discord_server.send_guild()
        arrival(store, f"discord:{missed}")
    assert store.results.get(kept).flags and gaps("discord") == before


def test_history_that_may_not_be_read_is_a_gap_and_deletes_nothing(store, discord_server, reading):
    with reading():
        arrival(store, id_ := f"discord:{discord_server.say('gobsmacked')}")
    settle(store)
    before, read_history = gaps("discord"), str(1 << 16)
    denial = {"id": discord_server.guild, "type": 0, "allow": "0", "deny": read_history}
    discord_server.channels[discord_server.channel]["permission_overwrites"] = [denial]
    with reading():
        wait_for(lambda: gaps("discord") > before)
    assert store.results.get(id_).flags


@pytest.mark.parametrize("code", [4000, 4010])
def test_a_dropped_connection_loses_nothing(store, discord_server, reading, code):
    with reading():
        discord_server.disconnect(code)
        assert arrival(store, f"discord:{discord_server.say('meanwhile')}").text == "meanwhile"


def test_history_on_a_connection_that_has_just_ended_is_an_outage(discord_server):
    with DiscordLink(Settings(**discord_server.settings), Feed(10)) as link:
        wait_for(link.connected)
        discord_server.disconnect(4010)
        with pytest.raises(UnreachableError):
            wait_for(lambda: link.connected() and False)
        with pytest.raises(UnreachableError):
            list(link.history(Place(discord_server.channel), time.time()))


def test_a_gateway_that_is_down_at_the_start_is_waited_for(store, discord_server, reading):
    faults = [Fault(503)]
    discord_server.fault_for = lambda call: faults.pop() if faults and call.path == "/gateway" else None
    with reading():
        assert arrival(store, f"discord:{discord_server.say('hello')}").text == "hello"
    assert not faults


def test_a_wrong_token_or_a_missing_intent_is_named_at_the_start(discord_server, reading):
    with pytest.raises(NativelikeError, match="discord_token"), reading(discord_token="wrong"):
        pass
    discord_server.content_allowed = False
    with pytest.raises(NativelikeError, match="Message Content Intent"), reading():
        pass
