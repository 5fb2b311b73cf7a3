"""What is particular to Matrix in posting, `setup` and `doctor`. The bot's own tests also run against Synapse."""

import tomllib

import pytest
import typer

from nativelike.stream.platforms.interview import Interview
from nativelike.stream.platforms.table import POSTING
from nativelike.workers.cli.doctor.services import check_service
from nativelike.workers.settings import Settings
from tests.support.bots import only
from tests.support.synapse import PASSWORD

pytestmark = only("matrix")


@pytest.mark.parametrize("by", ["the bot", "a moderator"])
def test_a_post_that_goes_takes_its_edits_with_it(site, bot, by):
    bot.hear(site.write("I was gobsmacked."))
    bot.hear(site.write("I am knackered."))
    first, edit = site.member.messages(site.channel, site.bot)
    assert first["m.relates_to"]["event_id"] == site.thread("first") and first["msgtype"] == "m.notice"
    assert "<b>knackered</b>" in edit["m.new_content"]["formatted_body"]
    if by == "the bot":
        bot.ledger.posts.retract(bot.log[0].id, by="a moderator")
        bot.deliver()
    else:
        site.hide(site.created[0])
        assert not bot.desk.destination.is_visible(bot.log[0])
    assert site.member.messages(site.channel, site.bot) == [{}, {}]


def test_a_post_that_a_moderator_removed_does_not_come_back_as_an_edit(site, bot):
    bot.hear(site.write("I was gobsmacked."))
    site.hide(site.created[0])
    bot.hear(site.write("I am knackered."))
    assert site.member.messages(site.channel, site.bot) == [{}]
    assert bot.posts_about("I am chuffed.")


def test_the_homeserver_stores_a_post_once_even_if_the_bot_cannot_find_it(site, bot, monkeypatch):
    monkeypatch.setattr(bot.desk.destination, "find", lambda post: None)
    site.fail(504, site.send_path, after=True)
    bot.hear(site.write("I was gobsmacked."))
    assert len(site.calls_to(site.send_path)) == 2 and len(site.member.messages(site.channel, site.bot)) == 1


def test_the_homeservers_rate_limit_is_waited_out(site, bot):
    site.synapse.limit(site.bot, 1, 1)
    bot.hear(site.write("gobsmacked", "a"), site.write("knackered", "b"), site.write("chuffed", "c"))
    assert len(site.member.messages(site.channel, site.bot)) == 3 and site.statuses.count(429) <= 4


@pytest.mark.parametrize(("loss", "said"), [("kick", "no longer in that room"), ("mute", "too low")])
def test_lost_access_is_noticed_with_nothing_to_post(site, new_bot, loss, said):
    bot = new_bot(matrix_rooms=[site.channel])
    address = f"#{site.bot.id[1:]}"
    site.owner.call("PUT", "directory", "room", address, room_id=site.other_channel)
    bot.configure(mode="summoned", moderators_channel=address)
    bot.hear(site.write("gobsmacked", thread=None))
    if loss == "kick":
        site.owner.call("POST", "rooms", site.channel, "kick", user_id=site.bot.id)
    else:
        site.owner.set_power(site.channel, site.bot, -1)
    bot.reports.step()
    bot.deliver()
    (alert,) = site.owner.messages(site.other_channel, site.bot)
    assert said in alert["body"]


def test_doctor_names_each_room_that_will_not_work(site):
    owner, state = site.owner, [{"type": "m.room.encryption", "content": {"algorithm": "m.megolm.v1.aes-sha2"}}]
    rooms = {
        "is encrypted": owner.create(initial_state=state),
        f"invite {site.bot.id}": owner.create(preset="private_chat"),
        "is a space": owner.create(creation_content={"type": "m.space"}),
        "raise the power level": owner.create(power_level_content_override={"events_default": 10}),
        "does not exist": "#none:example.test",
    }
    connected, *faults = check_service(
        Settings(**site.settings, matrix_rooms=[site.channel, *rooms.values()]), "matrix"
    )
    assert (connected.level, connected.text) == ("ok", f"connected as {site.bot.id}")
    for fault, (remedy, room) in zip(faults, rooms.items(), strict=True):
        assert fault.level == "fail" and remedy in fault.text and room in fault.text


def test_setup_signs_in_and_keeps_a_token_and_room_ids_but_no_password(site, cli, tmp_path):
    name = site.bot.id[1:].partition(":")[0]
    room = site.owner.create(room_alias_name=name)
    answers = ["matrix", "example.test", f"{site.url}/wrong", site.url, name, "wrong", name, PASSWORD]
    done = cli.run("setup", stdin="\n".join([*answers, f"https://matrix.to/#/#{name}:example.test", "", ""]))
    assert done.returncode == 0, done.stdout + done.stderr
    assert all(
        words in done.stdout for words in ("as https://", "no Matrix homeserver", "not signed in", "!nativelike")
    )
    text = (tmp_path / "nativelike.toml").read_text()
    saved = tomllib.loads(text)
    assert saved["matrix_rooms"] == [room] and room in site.bot.rooms()
    assert PASSWORD not in text and saved["matrix_token"] not in done.stdout + site.bot.token


def test_setup_takes_a_token_instead(site, monkeypatch):
    typed = iter([site.url, "", "wrong", site.bot.token, site.channel])
    monkeypatch.setattr(typer, "prompt", lambda *_, **__: next(typed))
    POSTING["matrix"].setup(interview := Interview(Settings()))
    assert interview.answers == site.settings | {"matrix_rooms": (site.channel,)}
