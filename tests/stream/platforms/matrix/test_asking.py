"""Commands, reactions and direct messages, against a real Synapse."""

import pytest

from nativelike.model.glossary import Entry
from nativelike.stream.platforms.matrix import commands
from nativelike.stream.store import Store
from nativelike.stream.store.optouts import OptOuts
from tests.support.ingesting import arrival, running, stored
from tests.support.matrix_site import errands
from tests.support.services import wait_for
from tests.support.stores import everything_in


@pytest.fixture
def store(matrix, redis_url):
    made = Store(redis_url)
    made.communities.configure(matrix.community, mode="summoned", by="a test")
    entries = [Entry("zorble", "to roll <b>about</b> @room"), Entry("blue moon", "a rare time", "n", plain="long time")]
    made.communities.add_entries(matrix.community, entries, by="a test")
    return made


def answering(matrix, store, *more):
    return running(store, "matrix", **matrix.settings, matrix_rooms=[matrix.channel, *more])


def answer(matrix, action, *arguments, **more):
    """The room and the text of the private answer that an action brings."""
    before = len(matrix.direct)
    action(*arguments, **more)
    room, content = wait_for(lambda: list(matrix.direct.values())[before:])[0]
    return room, content["body"]


def ask(matrix, text, by=None, room=None, **more):
    return answer(matrix, (by or matrix.member).say, room or matrix.channel, text, **more)[1]


def settle(matrix, store):
    """Until all that was said so far has been read and dealt with."""
    arrival(store, f"matrix:{matrix.owner.say(matrix.channel, 'And so on.')}")
    wait_for(lambda: not errands(store))


def test_a_reaction_and_each_command_are_answered_in_one_direct_room(matrix, store, scoring):
    room, reader, owner = matrix.channel, matrix.member, matrix.owner
    scoring(store)
    with answering(matrix, store):
        root = owner.say(
            room, "Once in a blue moon, zorble", "Once in a blue moon, <span data-mx-spoiler>zorble</span>"
        )
        direct, text = answer(matrix, reader.react, room, root, "❓\ufe0f")
        assert "a rare time" in text and root in text and "roll" not in text
        assert reader.invitations()[direct]["is_direct"]
        edited = owner.say(room, "Nothing yet.", thread=root)
        owner.edit(room, edited, "I zorble.")
        assert "a rare time" in ask(matrix, "!explain")
        assert "to roll" in ask(matrix, "!explain", thread=root)
        assert "a rare time" in ask(matrix, "> <@a:b> I zorble\n\n!explain", reply=root)
        assert "in a long time" in ask(matrix, "!check Once in a blue moon.")
        reader.join(direct)
        assert "to roll <b>about</b> @\u200broom" in ask(matrix, "!define zorble", room=direct)
        reader.call("POST", "rooms", direct, "leave")
        assert "!explain" in ask(matrix, "!nativelike")
        reader.join(direct)
        asked = reader.say(room, "!define blue moon")
        settle(matrix, store)
    said = reader.messages(direct, matrix.bot)
    assert len(said) == len(matrix.direct) == 8 and "&lt;b&gt;about" in said[5]["formatted_body"]
    assert not reader.messages(room, matrix.bot) and not stored(store, f"matrix:{asked}")
    assert matrix.bot.call("GET", "user", matrix.bot.id, "account_data", "m.direct") == {reader.id: [direct]}
    with pytest.raises(AssertionError, match="M_FORBIDDEN"):
        reader.invite(direct, owner)
    assert reader.id not in everything_in(store)


def test_when_it_is_not_answering_a_reaction_gets_no_word_and_only_moderators_get_meanings(matrix, store):
    room, message = matrix.channel, matrix.owner.say(matrix.channel, "I zorble.")
    with answering(matrix, store):
        for change in ({"mode": "watch"}, {"mode": "digest"}, {"mode": "auto", "paused": True}):
            store.communities.configure(matrix.community, by="a test", **change)
            reaction = matrix.member.react(room, message)
            assert "not answering" in ask(matrix, "!define zorble")
            matrix.member.redact(room, reaction)
        assert "to roll" in ask(matrix, "!define zorble", matrix.owner)
        assert "!nativelike resume" in ask(matrix, "!nativelike pause", matrix.owner)
        ask(matrix, "!nativelike resume", matrix.owner)
        matrix.member.react(room, message, "👍")
        assert "to roll" in ask(matrix, "!define zorble")
    assert len(matrix.direct) == 7


def test_moderators_are_known_by_power_level_in_each_room_apart(matrix, store, synapse):
    owner, member, founder = matrix.owner, matrix.member, synapse.user("founder")
    shared = founder.create(
        matrix.bot, member, owner, room_version="12", creation_content={"additional_creators": [member.id]}
    )
    old = founder.create(matrix.bot, room_version="10")
    founder.set_power(old, founder, 0)
    with answering(matrix, store, shared, old):
        assert owner.id not in owner.call("GET", "rooms", matrix.channel, "state", "m.room.power_levels", "")["users"]
        assert "now digest" in ask(matrix, "!nativelike mode digest", owner)
        assert "now auto" in ask(matrix, "!nativelike mode auto", member, shared)
        for user, room in ((member, matrix.channel), (owner, shared), (founder, old)):
            assert ask(matrix, "!nativelike pause", user, room) == "Only moderators can do that."

        reports = owner.create(preset="private_chat", invite=[matrix.bot.id, member.id])
        wait_for(lambda: reports in matrix.bot.rooms())
        assert answer(matrix, owner.say, reports, "!nativelike reports")[0] != reports
        owner.set_power(matrix.channel, member, 50)
        thread = member.say(matrix.channel, "A thread.")
        assert "not post unasked" in ask(matrix, "!nativelike exclude", member, thread=thread)
    own, other = (store.communities.settings(f"matrix:{room}") for room in (matrix.channel, shared))
    assert (own.mode, own.paused, own.moderators_channel, own.excluded_threads) == ("digest", False, reports, (thread,))
    assert (other.mode, other.paused, other.moderators_channel) == ("auto", False, None)


def test_a_stranger_gets_no_answer_and_a_newcomer_none_about_what_is_hidden_from_them(matrix, store, synapse, scoring):
    room, newcomer = matrix.channel, synapse.user("newcomer")
    matrix.owner.set_state(room, "m.room.history_visibility", history_visibility="joined")
    scoring(store)
    with answering(matrix, store):
        newcomer.say(matrix.owner.create(matrix.bot, newcomer), "!define zorble")
        settle(matrix, store)
        hidden = matrix.owner.say(room, "I zorble.")
        newcomer.join(room)
        assert ask(matrix, "!explain", newcomer, reply=hidden) == "That message has no text."
        assert "to roll" in ask(matrix, "!explain", newcomer, reply=matrix.owner.say(room, "I zorble again."))
    assert len(matrix.direct) == 2


def test_each_question_gets_one_answer_through_rate_limits_faults_and_restarts(matrix, store, synapse, monkeypatch):
    room, reader = matrix.channel, matrix.member
    with answering(matrix, store):
        matrix.fail(502, "createRoom", after=True)
        matrix.fail(502, "/send/", after=True)
        matrix.fail(429, "/send/", times=10_000)
        reader.say(room, "!define zorble")
        wait_for(lambda: len(matrix.calls_to("/send/")) > 1)
    matrix.faults.clear()
    synapse.limit(matrix.bot, 1, 1)
    for _ in range(3):
        reader.say(room, "!define blue moon")
    with answering(matrix, store):
        settle(matrix, store)
    assert 429 in matrix.statuses

    monkeypatch.setattr(commands, "LATE_SECONDS", 0)
    reader.say(room, "!define zorble")
    reader.say(room, "!nativelike optout")
    store.connection.redis.delete(store.connection.key("source", "matrix", "cursor", matrix.bot.id))
    with answering(matrix, store):
        settle(matrix, store)
    (direct,) = reader.invitations()
    reader.join(direct)
    said = [content["body"] for content in reader.messages(direct, matrix.bot)]
    assert [("roll" in text, "rare" in text) for text in said] == [(True, False), *[(False, True)] * 3, (False, False)]
    assert OptOuts(store.connection).has("matrix", reader.id)
