import redis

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
