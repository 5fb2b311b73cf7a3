"""Setting up, the data folder, and the moderators' commands, as a user runs them."""

import json
import re
import stat
import tomllib
from urllib.parse import parse_qs, urlsplit

import psutil
import pytest
import yaml

from nativelike.model.glossary import Entry, read_entries
from nativelike.stream.platforms.reddit.exports import automoderator_rules
from nativelike.stream.records import Comment
from nativelike.stream.store import Store
from nativelike.workers.runtime.local_redis import socket_path
from nativelike.workers.settings import Settings
from tests.support.bots import only, score
from tests.support.services import require, wait_for


def addresses(site):
    return {name: value for name, value in site.settings.items() if name.endswith("_url")}


@only("discord")
def test_setup_asks_again_for_a_bad_token_and_prints_an_invite_with_the_least_permissions(site, cli, tmp_path):
    (file := tmp_path / "nativelike.toml").write_text("batch_size = 7\n")
    link = f"https://discord.com/channels/{site.guild}/{site.channel}"
    done = cli.run("setup", stdin=f"\nwrong\n{site.token}\n#general\n{link}\n\n", **addresses(site))
    assert done.returncode == 0, done.stderr
    assert "Discord refused" in done.stdout and "is not a channel's id" in done.stdout
    invite = parse_qs(urlsplit(re.search(r"https://discord.com/oauth2\S+", done.stdout)[0]).query)
    assert invite["client_id"] == [site.application] and invite["permissions"] == ["274877975552"]
    saved = Settings.load(file)
    assert (saved.discord_channels, saved.batch_size) == ((site.channel,), 7)
    assert saved.data_dir == tmp_path / "nativelike-data" and stat.S_IMODE(file.stat().st_mode) == 0o600
    assert site.token not in done.stdout


@only("slack")
def test_setup_prints_a_slack_manifest(site, cli, tmp_path):
    done = cli.run(
        "setup", stdin=f"slack\nn\n{site.app_token}\n{site.bot_token}\n{site.channel}\n\n", **addresses(site)
    )
    manifest = json.loads(re.search(r"^\{.*^\}", done.stdout, re.DOTALL | re.MULTILINE)[0])
    scopes = ["chat:write", "commands", "users:read", "app_mentions:read", "channels:history"]
    assert manifest["oauth_config"]["scopes"]["bot"] == scopes
    assert tomllib.loads((tmp_path / "nativelike.toml").read_text())["slack_channels"] == [site.channel]


@only("reddit")
def test_setup_writes_nothing_until_reddit_accepts_the_credentials(site, cli, tmp_path):
    answers = f"reddit\napp\napp-secret\nu/{site.username}\nwrong\n"
    done = cli.run("setup", stdin=answers, **addresses(site))
    assert done.returncode == 1 and "Reddit refused the account" in done.stdout and not list(tmp_path.iterdir())
    done = cli.run("setup", stdin=answers + "\n\n\naccount-password\nr/Casual\n\n", **addresses(site))
    assert "community set r/casual mode=summoned" in done.stdout


def test_the_data_folder_keeps_a_mode_through_a_kill_of_its_redis(cli, tmp_path):
    require("redis-server")
    folder = tmp_path / ("a rather long name " * 6)
    assert "mode = auto" in cli.run("community", "set", "r/Casual", "mode=auto", data_dir=folder).stdout
    assert not socket_path(folder).exists()
    process = cli.start("run", "--data-dir", folder, server_port=0)
    wait_for(socket_path(folder).exists)

    def servers():
        return [child for child in psutil.Process(process.pid).children() if child.name().startswith("redis")]

    try:
        wait_for(lambda: "serving metrics" in process.log.read_text())
        assert cli.run("community", "set", "casual", "paused=yes", data_dir=folder).returncode == 0
        (first,) = servers()
        first.kill()
        (second,) = wait_for(lambda: [server for server in servers() if server != first])
        assert cli.run("community", "list", data_dir=folder).stdout == "casual\tauto\tpaused\n"
    finally:
        process.terminate()
        status = process.wait(120)
    assert status == 0 and not second.is_running()


@pytest.mark.parametrize(
    ("change", "error"),
    [("mode=loud", "'watch', 'digest'"), ("thread_cap=0", "between 1 and 25"), ("colour=red", "no setting 'colour'")],
)
def test_a_bad_setting_is_one_line_and_changes_nothing(cli, redis_url, change, error):
    done = cli.run("community", "set", "casual", "paused=yes", change, redis_url=redis_url)
    assert done.returncode == 1 and error in done.stderr.splitlines()[-1] and "Traceback" not in done.stderr
    assert not Store(redis_url).communities.is_paused("casual")


def test_links_name_threads_and_channels(cli, redis_url):
    links = "https://www.reddit.com/r/casual/comments/abc12/a_title/,https://discord.com/channels/1/22/333"
    cli.run("community", "set", "casual", f"excluded_threads={links}", redis_url=redis_url)
    assert Store(redis_url).communities.settings("casual").excluded_threads == ("t3_abc12", "22")


def test_a_shared_glossary_is_imported_and_exported_with_the_most_met_first(cli, redis_url, tmp_path):
    store, file = Store(redis_url), tmp_path / "words.csv"
    texts = ("knackered", "knackered, chuffed", "gobsmacked", "plonker")
    score(store, *(Comment(text, text, "second") for text in texts))
    store.communities.configure("second", glossary="first", by="a test")
    store.communities.mute("second", "gobsmacked", by="a test")
    file.write_text("Form;Meaning\nthe sesh;=a party | u/someone\nno meaning;\n", encoding="utf-8-sig")
    done = cli.run("glossary", "import", "first", file, redis_url=redis_url)
    assert done.returncode == 1 and "words.csv:3" in done.stderr and "imported 1" in done.stdout
    file.write_text(cli.run("glossary", "export", "second", redis_url=redis_url).stdout, encoding="utf-8")
    entries, errors = read_entries(file)
    assert [entry.form for entry in entries] == ["knackered", "chuffed", "plonker", "the sesh"] and not errors
    assert entries[-1].meaning == "=a party | u/someone" and ",=" not in file.read_text("utf-8")
    wiki = cli.run("glossary", "export", "second", "--format", "wiki", redis_url=redis_url).stdout
    assert "| the sesh | =a party \\| u\u200b/someone |" in wiki and "plonker" not in wiki
    rules = cli.run("glossary", "export", "second", "--format", "automod", redis_url=redis_url).stdout
    assert "sesh" in rules and "plonker" not in rules


def test_an_acronyms_automoderator_rule_needs_its_capitals():
    (rule,) = filter(None, yaml.safe_load_all(automoderator_rules([Entry("IT", "our help desk")])))
    assert re.fullmatch(rule["body (includes-word, regex, case-sensitive)"][0], "IT")


def test_automoderator_rules_are_yaml_and_match_inflections():
    entries = [
        Entry("fob someone off", 'give "excuses": {{author}}', "v"),
        Entry("keep one's cool", "stay calm", "v"),
        Entry("cool", "good", use="mixed"),
    ]
    fob, cool = filter(None, yaml.safe_load_all(automoderator_rules(entries)))
    assert re.search(fob["body (includes-word, regex)"][0], "they fobbed my mum off")
    assert re.search(cool["body (includes-word, regex)"][0], "she kept her cool")
    assert '"excuses"' in fob["comment"] and "{{" not in fob["comment"]
