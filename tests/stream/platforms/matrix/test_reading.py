"""`ingest matrix` against a real Synapse."""

import logging

import pytest

from nativelike.model import NativelikeError
from nativelike.stream.platforms.matrix import source
from nativelike.stream.store import Store
from tests.support.ingesting import arrival, deletion, gaps, running, stored
from tests.support.matrix_site import errands
from tests.support.services import wait_for
from tests.support.stores import everything_in


@pytest.fixture
def store(redis_url):
    return Store(redis_url)


def reading(matrix, store, *rooms, **more):
    return running(store, "matrix", **matrix.settings | more, matrix_rooms=rooms or [matrix.channel])


def test_messages_threads_edits_and_redactions_arrive(matrix, store):
    room, writer = matrix.channel, matrix.member
    early = writer.say(room, "Before the room was listed.")
    with reading(matrix, store):
        ignored = [early, writer.say(matrix.owner.create(matrix.bot, writer), "Unlisted."), matrix.bot.say(room, "Own")]
        writer.edit(room, early, "Still too early.")
        writer.send(room, {"msgtype": "m.text", "body": "", "formatted_body": 7, "m.relates_to": {"m.in_reply_to": 3}})
        root = writer.say(room, "I am chuffed.")
        reply = matrix.owner.say(room, "Me *too*.", "Me <em>too</em>.", thread=root)
        notice = writer.send(room, {"msgtype": "m.notice", "body": "The build passed."})
        first, second = arrival(store, f"matrix:{root}"), arrival(store, f"matrix:{reply}")
        assert (first.text, first.community, first.thread) == ("I am chuffed.", f"matrix:{room}", None)
        assert first.link == f"https://matrix.to/#/{room}/{root}?via=example.test" and first.author == writer.id
        assert (second.text, second.markup, second.thread) == ("Me <em>too</em>.", "html", root)
        assert arrival(store, f"matrix:{notice}").is_bot and not first.is_bot
        assert not any(stored(store, f"matrix:{id_}") for id_ in ignored)

        matrix.owner.edit(room, reply, "Me as well.")
        assert arrival(store, second.id, "Me as well.").thread == root
        edit = writer.edit(room, root, "My password is swordfish.")
        arrival(store, first.id, "My password is swordfish.")
        matrix.owner.edit(room, root, "Words that the writer never wrote.")
        writer.redact(room, edit)
        arrival(store, first.id, "I am chuffed.")
        matrix.owner.redact(room, root)
        deletion(store, first.id)
    assert not any(words in everything_in(store) for words in ("swordfish", "never wrote", "chuffed"))


@pytest.mark.parametrize("cursor", ["kept", "unknown to the server"])
def test_what_happened_during_a_stop_is_caught_up_on(matrix, store, monkeypatch, cursor):
    monkeypatch.setitem(source._FILTER["room"]["timeline"], "limit", 2)
    monkeypatch.setattr("nativelike.stream.platforms.matrix.room.PAGE", 3)
    room, writer, before = matrix.channel, matrix.member, gaps("matrix")
    with reading(matrix, store):
        edited, erased = writer.say(room, "First."), writer.say(room, "Second.")
        arrival(store, f"matrix:{erased}")
    writer.edit(room, edited, "First, edited.")
    writer.redact(room, erased)
    missed = [writer.say(room, f"Message {number}.") for number in range(6)]
    if cursor != "kept":
        store.connection.redis.set(store.connection.key("source", "matrix", "cursor", matrix.bot.id), "junk")
    with reading(matrix, store):
        for number, id_ in enumerate(missed):
            arrival(store, f"matrix:{id_}", f"Message {number}.")
        arrival(store, f"matrix:{edited}", "First, edited.")
        deletion(store, f"matrix:{erased}")
    assert len(matrix.calls_to("/messages")) > 2 and gaps("matrix") == before


def test_an_outage_is_waited_out_and_no_log_holds_the_token(matrix, store, caplog):
    caplog.set_level(logging.DEBUG)
    with reading(matrix, store):
        matrix.fail(502, "/sync", times=3)
        matrix.member.say(matrix.channel, "This ends the poll.")
        wait_for(lambda: "waiting for the source" in caplog.text)
        arrival(store, f"matrix:{matrix.member.say(matrix.channel, 'During the outage.')}")
    assert matrix.bot.token not in "".join(str(vars(record)) for record in caplog.records)
    assert all(matrix.bot.token not in str(call.data) for call in matrix.calls)


def test_a_refused_token_ends_the_worker_with_its_remedy(matrix, store):
    with pytest.raises(NativelikeError, match=r"refused matrix_token.*setup"), reading(matrix, store, matrix_token="x"):
        pass


def test_it_joins_listed_rooms_and_only_those_others_that_a_member_or_moderator_may_offer(matrix, store, synapse):
    owner, member, bot, stranger = matrix.owner, matrix.member, matrix.bot, synapse.user("stranger")
    alias = bot.id[1:].partition(":")[0]
    public, private = owner.create(room_alias_name=alias), owner.create(preset="private_chat")
    offer = {"preset": "private_chat", "invite": [bot.id]}
    with reading(matrix, store, matrix.channel, f"#{alias}:example.test", private, "#none:example.test"):
        unwanted = {stranger.create(**offer, is_direct=True), member.create(**offer)}
        owner.invite(private, bot)
        wanted = {public, private, member.create(**offer, is_direct=True), owner.create(**offer)}
        wait_for(lambda: wanted <= set(bot.rooms()))
        arrival(store, f"matrix:{owner.say(public, 'Hello.')}")
        owner.call("POST", "rooms", public, "kick", user_id=bot.id)
        wait_for(lambda: not errands(store))
    with reading(matrix, store, public):
        wait_for(lambda: not errands(store))
    assert not (unwanted | {public}) & set(bot.rooms())


def test_in_an_encrypted_room_it_says_once_that_it_cannot_read(matrix, store):
    room, encryption = matrix.channel, {"algorithm": "m.megolm.v1.aes-sha2"}
    with reading(matrix, store):
        matrix.owner.set_state(room, "m.room.encryption", **encryption)
        state = [{"type": "m.room.encryption", "content": encryption}]
        direct = matrix.member.create(
            preset="private_chat", invite=[matrix.bot.id], is_direct=True, initial_state=state
        )
        wait_for(lambda: len(matrix.created) == 2)
        matrix.member.send(room, encryption | {"ciphertext": "AwgA"}, "m.room.encrypted")
        wait_for(lambda: not errands(store))
    store.connection.redis.flushall()
    # A new token is a new device, so the homeserver would store the notice again.
    with reading(matrix, store, matrix_token=matrix.bot.sign_in()):
        wait_for(lambda: not errands(store))
    for place in (room, direct):
        (notice,) = matrix.member.messages(place, matrix.bot)
        assert "encrypted, so I cannot read it" in notice["body"]
