import pytest
import redis

from nativelike.model import NativelikeError
from nativelike.stream.platforms.discord.checks import PERMISSIONS
from nativelike.stream.platforms.reddit.client import SCOPES
from nativelike.workers.cli.doctor.services import check_service
from nativelike.workers.settings import Settings
from tests.support.services import free_port


def lines(done, level):
    return [" ".join(line.split()[1:]) for line in done.stdout.splitlines() if line.startswith(level)]


def test_a_sound_set_up_passes(cli, durable_redis, broker, reddit_server, discord_server, slack_server):
    settings = broker.variables | reddit_server.settings | discord_server.settings | slack_server.settings
    places = {"reddit_subreddits": "casual", "discord_channels": discord_server.channel, "slack_channels": "C301"}
    done = cli.run("doctor", redis_url=durable_redis.url, kafka_topics=broker.topic(), **settings, **places)
    assert (done.returncode, lines(done, "warn"), lines(done, "fail")) == (0, [], [])
    subjects = {line.split()[0] for line in lines(done, "ok")}
    assert subjects == {"settings", "redis", "reddit", "kafka", "discord", "slack", "model"}


def test_every_fault_is_listed_with_its_remedy(
    cli, tmp_path, durable_redis, reddit_server, discord_server, slack_server
):
    with redis.Redis.from_url(durable_redis.url) as client:
        client.config_set("maxmemory-policy", "allkeys-lru", "appendonly", "no")
    (tmp_path / "nativelike.toml").write_text('token = "a-secret-token"')
    (tmp_path / "nativelike.toml").chmod(0o644)
    reddit_server.private.add("closed")
    discord_server.content_allowed = False
    settings = reddit_server.settings | discord_server.settings | slack_server.settings
    settings |= {"reddit_subreddits": "casual,closed", "discord_channels": "123", "slack_app_token": "a-secret-app"}
    done = cli.run(
        "doctor", "--model", "nowhere", redis_url=durable_redis.url, kafka_topics="t", devise="cpu", **settings
    )
    remedies = {
        "fail": ["noeviction", "r/closed", "KAFKA_BROKERS", "Intent", "View Channel", "slack_app_token", "`model`"],
        "warn": ["chmod 600", "NATIVELIKE_DEVICE", "slack_channels", "appendonly yes"],
    }
    for level, expected in remedies.items():
        for line, remedy in zip(lines(done, level), expected, strict=True):
            assert remedy in line
    assert (done.returncode, done.stderr) == (1, "error: 7 faults to fix\n")
    assert "a-secret" not in done.stdout


def test_services_that_are_down_are_faults_without_a_traceback(cli):
    address = f"127.0.0.1:{free_port()}"
    kafka = {"kafka_brokers": address, "kafka_options": '{"bootstrap_timeout_ms": 200}'}
    chat = {"discord_token": "t", "slack_bot_token": "t", "slack_app_token": "t"}
    chat |= dict.fromkeys(("discord_api_url", "slack_api_url"), f"http://{address}/")
    done = cli.run("doctor", "--skip-model", redis_url=f"redis://:sesame@{address}", **kafka, **chat)
    assert [line.split()[0] for line in lines(done, "fail")] == ["redis", "kafka", "discord", "slack"]
    assert done.stderr == "error: 4 faults to fix\n"
    assert "sesame" not in done.stdout


def faults(name, server, level="fail", **settings):
    return [found.text for found in check_service(Settings(**server.settings | settings), name) if found.level == level]


@pytest.mark.parametrize("permission", PERMISSIONS)
def test_each_discord_permission_that_a_channel_denies_is_named(discord_server, permission):
    denial = {"id": discord_server.bot, "type": 1, "allow": "0", "deny": str(PERMISSIONS[permission])}
    discord_server.channels[discord_server.channel]["permission_overwrites"] = [denial]
    (fault,) = faults("discord", discord_server, discord_channels=list(discord_server.channels))
    assert permission in fault and discord_server.channel in fault


@pytest.mark.parametrize(
    ("name", "value", "level", "remedy"),
    [
        ("commands_allowed", False, "fail", "applications.commands"),
        ("endpoint", "https://example.test/", "fail", "Interactions Endpoint URL"),
        ("members", 9500, "warn", "at 10,000"),
    ],
)
def test_what_would_stop_discords_commands_or_intent_is_named(discord_server, name, value, level, remedy):
    setattr(discord_server, name, value)
    (fault,) = faults("discord", discord_server, level, discord_channels=[discord_server.start_thread()])
    assert remedy in fault


def test_a_public_discord_bot_needs_a_server(discord_server):
    discord_server.public = True
    assert "discord_servers" in faults("discord", discord_server)[0]
    assert not faults("discord", discord_server, discord_servers=[discord_server.guild])


@pytest.mark.parametrize("scope", SCOPES)
def test_each_scope_that_a_reddit_token_lacks_is_named(reddit_server, scope):
    settings = {"reddit_refresh_token": "a-token", "reddit_subreddits": ["casual"]}
    reddit_server.scopes = set(SCOPES)
    assert not faults("reddit", reddit_server, **settings)
    reddit_server.scopes.remove(scope)
    with pytest.raises(NativelikeError, match=rf"lacks a scope \({scope}, to"):
        faults("reddit", reddit_server, **settings)


def test_a_slack_app_that_cannot_post_is_a_fault(slack_server):
    slack_server.scopes.remove("chat:write")
    assert faults("slack", slack_server) == ["give the app the scope chat:write, and install it again"]
