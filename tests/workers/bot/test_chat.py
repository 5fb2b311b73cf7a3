"""Commands, through Discord's gateway and Slack's Socket Mode, with the real detector."""

import pytest

from nativelike.model.glossary import Entry
from nativelike.stream.optouts import OptOuts
from nativelike.stream.store import Store
from nativelike.workers.bot.chat import ASKING, SUBCOMMANDS, Caller, Chat
from nativelike.workers.bot.discord import commands_role
from nativelike.workers.settings import Settings
from nativelike.workers.sources import ingest_role
from tests.support.bots import only
from tests.support.services import wait_for

MANAGE_MESSAGES, EPHEMERAL = 1 << 13, 1 << 6
chat_sites = only("discord", "slack")


@pytest.fixture
def connect(site, start_roles):
    def start(store, **more):
        settings, before = site.settings | more, len(site.sockets)
        role = commands_role() if site.platform == "discord" else ingest_role("slack", Settings(**settings))
        runtime = start_roles(store, role, **settings)
        wait_for(lambda: len(site.sockets) > before and runtime.health.respond("/readyz")[0] == 200)

    return start


def give(site, name, text="", moderator=False, **more):
    """Gives a command, and returns a function that waits for its answer and checks that it was private."""
    if site.platform == "slack":
        command = "explain" if name == "explain" else f"/{name}" if name in ASKING else "/nativelike"
        by = more.get("by", site.admin if moderator else site.writer)
        answer = site.interact(command, text if name in ASKING else f"{name} {text}", by)

        def slack_answer():
            assert wait_for(answer)["response_type"] == "ephemeral"
            return answer()["text"]

        return slack_answer
    options = [{"name": (ASKING | SUBCOMMANDS)[name].argument, "type": 3, "value": text}] if text else []
    more["permissions"] = MANAGE_MESSAGES * moderator
    if name == "explain":
        key = site.interact("Explain", message=text, **more)
    elif name in ASKING:
        key = site.interact(name, options, **more)
    else:
        key = site.interact("nativelike", [{"name": name, "type": 1, "options": options}], **more)

    def discord_answer():
        (answer,) = wait_for(lambda: site.answers.get(key))
        assert site.deferred[key]["data"]["flags"] == EPHEMERAL and answer["allowed_mentions"] == {"parse": []}
        return answer["content"]

    return discord_answer


def ask(*arguments, **more):
    return give(*arguments, **more)()


@chat_sites
def test_explain_define_and_check_answer_privately(site, bot, connect, scoring):
    entries = [Entry("ballpark figure", "a number that is about right", "n", plain="rough estimate")]
    bot.store.communities.add_entries(site.community, entries, by="a test")
    connect(bot.store)
    scoring(bot.store)
    assert "a number that is about right" in ask(site, "explain", "Give me a ballpark figure.")
    assert "about right" not in ask(site, "explain", "Give me `a ballpark figure`.")
    assert "Give me a rough estimate, @\u200beveryone." in ask(site, "check", "Give me a ballpark figure, @everyone.")
    assert "about right" in ask(site, "define", "Ballpark figures?")
    assert "fob" in ask(site, "define", "fobbed off")
    assert "asked the moderators" in ask(site, "define", "zorbling")
    assert [suggestion.form for suggestion in bot.store.suggestions.pending(site.community)] == ["zorbling"]
    assert "Added" in ask(site, "add", "zorbling = our word for rolling", moderator=True)
    assert "our word for rolling" in ask(site, "define", "zorbling")
    assert not bot.store.suggestions.pending(site.community) and not site.created


@chat_sites
def test_a_command_is_acknowledged_without_waiting_for_the_scorer(site, bot, connect, scoring):
    connect(bot.store)
    answer = give(site, "check", "Hello there.")
    wait_for(lambda: site.deferred if site.platform == "discord" else site.acknowledged)
    scoring(bot.store)
    assert "no hard expressions" in answer()


@chat_sites
def test_only_moderators_can_command_the_bot(site, bot, connect):
    bot.hear(site.write("I was gobsmacked."))
    connect(bot.store)
    changes, ref = len(bot.store.audit.recent()), bot.log[0].id
    for name, command in SUBCOMMANDS.items():
        if command.moderators_only:
            assert ask(site, name, "auto" if command.argument else "") == "Only moderators can do that."
    assert len(bot.store.audit.recent()) == changes
    assert ref in ask(site, "status", moderator=True)
    assert "Muted: fob" in ask(site, "mute", "fobbed off", moderator=True)
    assert "no entry" in ask(site, "define", "fobs off")
    assert "No longer muted" in ask(site, "unmute", "fobbed off", moderator=True)
    ask(site, "pause", moderator=True)
    assert "not answering" in ask(site, "define", "chuffed")
    ask(site, "retract", f"Ref {ref}", moderator=True)
    bot.deliver()
    assert not site.showing
    for name, text in (("resume", ""), ("mode", "digest"), ("reports", ""), ("exclude", "")):
        ask(site, name, text, moderator=True)
    now = bot.store.communities.settings(site.community)
    assert (now.paused, now.mode, now.moderators_channel) == (False, "digest", site.channel)
    assert now.excluded_threads == (site.channel,)
    ask(site, "optout")
    assert OptOuts(bot.store.connection).has(site.platform, site.writer)


@only("discord")
def test_two_processes_answer_once_and_a_named_role_counts(site, bot, connect):
    for _ in range(2):
        connect(bot.store, discord_moderator_roles=[site.moderator_role])
    changes = len(bot.store.audit.recent())
    assert "Paused" in ask(site, "pause", roles=[site.moderator_role])
    wait_for(lambda: len(site.calls_to("/callback")) == 2)
    assert len(bot.store.audit.recent()) == changes + 1
    assert {command["name"] for command in site.commands} == {"Explain", "define", "check", "nativelike"}


@only("slack")
def test_an_admin_of_another_workspace_is_no_moderator_here(site, bot, connect):
    connect(bot.store, slack_moderators=["UNAMED"])
    assert "Only moderators" in ask(site, "pause", by=site.outside_admin)
    assert "Paused" in ask(site, "pause", by="UNAMED")


@only("discord")
def test_a_moderator_cannot_retract_another_communitys_post(site, bot):
    bot.hear(site.write("I was gobsmacked."))
    stranger = Caller("discord:2", "1", "1", lambda: True)
    assert "No post here" in Chat("discord", bot.store, Settings()).handle("retract", stranger, bot.log[0].id)
    assert not bot.log[0].retracting


def test_a_mode_that_posts_refuses_the_in_memory_store_and_says_why():
    store = Store()
    answer = Chat("slack", store, Settings()).handle("mode", Caller("slack:T1", "U1", "C1", lambda: True), "auto")
    assert "would forget replies" in answer and "--data-dir" in answer
    assert store.communities.settings("slack:T1").mode == "watch"
