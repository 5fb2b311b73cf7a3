"""Commands, through Discord's gateway and Slack's Socket Mode, with the real detector."""

import pytest

from nativelike.model.glossary import Entry
from nativelike.stream.platforms.commands import ASKING, SUBCOMMANDS, Caller
from nativelike.stream.store import Store
from nativelike.stream.store.optouts import OptOuts
from nativelike.workers.bot.chat import Chat
from nativelike.workers.bot.worker import commands_role
from nativelike.workers.ingest import ingest_role
from nativelike.workers.settings import Settings
from tests.support.bots import only
from tests.support.services import wait_for
from tests.support.stores import everything_in

MANAGE_MESSAGES, EPHEMERAL = 1 << 13, 1 << 6
chat_sites = only("discord", "slack")


@pytest.fixture
def connect(site, start_roles):
    def start(store, **more):
        settings, before = site.settings | more, len(site.sockets)
        role = commands_role("discord") if site.platform == "discord" else ingest_role("slack", Settings(**settings))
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


def pages(site):
    """Each page that anyone has been sent in private: its text, and its buttons' ids by their labels."""
    found = []
    if site.platform == "discord":
        for page in (page for answer in list(site.answers.values()) for page in answer):
            buttons = (button for row in page.get("components", ()) for button in row["components"])
            found.append((page["content"], {button["label"]: button["custom_id"] for button in buttons}))
        return found
    for message in [*filter(None, site.acknowledged.values()), *(call.data for call in site.calls_to("/respond/"))]:
        assert message["response_type"] == "ephemeral"
        for block in message["blocks"]:
            if block["type"] == "section":
                found.append((block["text"]["text"], {}))
            found[-1][1].update({button["text"]["text"]: button["value"] for button in block.get("elements", ())})
    return found


@chat_sites
def test_one_click_reports_a_wrong_answer_without_a_name(site, bot, connect):
    connect(bot.store)
    ask(site, "define", "gobsmacked")
    button = pages(site)[0][1]["This is wrong"]
    site.interact("click", button) if site.platform == "slack" else site.interact("", button=button)
    wait_for(lambda: "without your name" in pages(site)[-1][0])
    assert "without your name" in ask(site, "wrong", "gobsmacked")
    assert [(s.form, s.origin, s.count) for s in bot.store.suggestions.pending(site.community)] == [
        ("gobsmacked", "report", 2)
    ]
    assert site.writer not in everything_in(bot.store)
    assert "these are wrong: gobsmacked" in ask(site, "status", moderator=True)


@chat_sites
def test_a_long_check_is_paged_and_keeps_its_draft_and_its_meanings(site, bot, connect, scoring):
    entries = [Entry(f"blorp{n}", f"meaning {n} " + "at length " * 28) for n in range(30)]
    bot.store.communities.add_entries(site.community, entries, by="a test")
    connect(bot.store)
    scoring(bot.store)
    give(site, "check", " ".join(f"I like {entry.form}." for entry in entries) + " The end.")
    wait_for(lambda: pages(site) and "did not check grammar" in pages(site)[-1][0])
    whole = " ".join(" ".join(text for text, _ in pages(site)).split())
    assert "The end." in whole and all(whole.count(entry.meaning.strip()) == 2 for entry in entries)
    assert sum(len(buttons) for _, buttons in pages(site)) == 30 and len(pages(site)) > 5
    if site.platform == "discord":
        assert all(page["flags"] == EPHEMERAL for answer in site.answers.values() for page in answer[1:])


@chat_sites
def test_the_apps_language_is_used_until_the_reader_chooses_another_or_none(site, bot, connect):
    site.locale = "pt-BR"
    connect(bot.store)
    assert "pode ser usado" in ask(site, "define", "gobsmacked")
    assert "auf Deutsch" in ask(site, "language", "de") and "unbedenklich" in ask(site, "define", "gobsmacked")
    assert "English only" in ask(site, "language", "off") and "safe to use" in ask(site, "define", "gobsmacked")
    assert site.writer.lower() not in everything_in(bot.store).lower()
    assert "em português" in ask(site, "language", "auto")


@only("slack")
def test_without_a_locale_the_answer_is_in_english(site, bot, connect):
    connect(bot.store)
    site.fail(500, "users.info", times=10)
    assert "safe to use" in ask(site, "define", "gobsmacked")


@only("discord")
def test_define_completes_what_is_being_typed_where_the_bot_answers(site, bot, connect):
    def choices(typed):
        key = site.interact("define", [{"name": "expression", "type": 3, "value": typed, "focused": True}], kind=4)
        return wait_for(lambda: site.deferred.get(key))["data"]["choices"]

    connect(bot.store)
    assert next(c for c in site.commands if c["name"] == "define")["options"][0]["autocomplete"]
    (choice,) = (choice for choice in choices("ballpark fi") if choice["value"] == "ballpark figure")
    assert choice["name"].startswith("ballpark figure: ") and len(choices("t")) == 25
    bot.configure(mode="watch")
    assert choices("ballpark fi") == []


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


@only("discord")
@pytest.mark.parametrize(
    ("chosen", "answered"),
    [({"discord_channels": ["100000000000000301"]}, ["ours"]), ({"discord_servers": ["7"]}, ["other"]), ({}, [])],
)
def test_a_public_bot_answers_only_in_the_servers_that_were_chosen(site, bot, connect, chosen, answered):
    site.public = True
    connect(bot.store, **chosen)
    answers = {"ours": ask(site, "pause", moderator=True), "other": ask(site, "pause", moderator=True, guild="7")}
    assert [name for name, answer in answers.items() if "not set up" not in answer] == answered
    assert bot.store.communities.is_paused("discord:7") == ("other" in answered)


@only("slack")
def test_an_admin_of_another_workspace_is_no_moderator_here(site, bot, connect):
    connect(bot.store, slack_moderators=["UNAMED"])
    assert "Only moderators" in ask(site, "pause", by=site.outside_admin)
    assert "Paused" in ask(site, "pause", by="UNAMED")


@only("slack")
def test_a_mention_gives_commands_in_a_thread_and_from_another_organisation(site, bot, connect, scoring):
    bot.store.communities.add_entries(site.community, [Entry("blue moon", "a rare time")], by="a test")
    thread = site.thread("first")
    site.say("Once in a blue moon.", thread_ts=thread)
    connect(bot.store, slack_channels=[site.channel])
    scoring(bot.store)

    def answer(text, **more):
        before, ts = len(site.ephemeral), site.mention(text, thread, **more)
        (whisper,) = wait_for(lambda: site.ephemeral[before:])
        assert (whisper["user"], whisper["thread_ts"]) == (more.get("by", site.writer), thread)
        assert not bot.store.results.get(f"slack:{site.channel}:{ts}")
        return whisper["text"]

    outsider = {"by": site.outside_admin, "team": "T999"}
    site.mention("@bot good bot", thread)
    answer("@bot optout", **outsider)
    assert OptOuts(bot.store.connection).has("slack", site.outside_admin)
    assert "Only moderators" in answer("@bot pause", **outsider)
    assert "a rare time" in answer("@bot define blue moon", **outsider)
    assert "a rare time" in answer("@bot explain this")
    answer("@bot exclude", by=site.admin)
    answer("@bot reports", by=site.admin)
    now = bot.store.communities.settings(site.community)
    assert (now.excluded_threads, now.moderators_channel) == ((thread,), site.channel)
    assert len(site.ephemeral) == 6 and not site.created


@only("discord")
def test_a_moderator_cannot_retract_another_communitys_post(site, bot):
    bot.hear(site.write("I was gobsmacked."))
    stranger = Caller("discord:2", "1", "1", lambda: True)
    assert "no post here" in Chat("discord", bot.store, Settings()).handle("retract", stranger, bot.log[0].id)[0].text
    assert not bot.log[0].retracting


def test_a_mode_that_posts_refuses_the_in_memory_store_and_says_why():
    store = Store()
    answer = (
        Chat("slack", store, Settings()).handle("mode", Caller("slack:T1", "U1", "C1", lambda: True), "auto")[0].text
    )
    assert "would forget replies" in answer and "--data-dir" in answer
    assert store.communities.settings("slack:T1").mode == "watch"
