import pytest

from nativelike.model import NativelikeError
from nativelike.stream.store import Store
from nativelike.workers.ingest import ingest_role
from nativelike.workers.settings import Settings
from tests.support.services import free_port, http_get, wait_for

TEXT = "Honestly, I was gobsmacked by the zebras."


def test_run_reads_and_scores_every_configured_source(
    cli, redis_url, broker, reddit_server, discord_server, slack_server
):
    topic, port, store = broker.topic(), free_port(), Store(redis_url)
    settings = broker.variables | reddit_server.settings | discord_server.settings | slack_server.settings
    settings |= {"reddit_subreddits": "casual", "discord_channels": discord_server.channel, "slack_channels": "C301"}
    worker = cli.start(
        "run", redis_url=redis_url, kafka_topics=topic, metrics_port=port, server_port=0, log_level="debug", **settings
    )
    wait_for(lambda: http_get(port, "/readyz")[0] == 200 or worker.poll() is not None, timeout=240)
    assert worker.poll() is None, worker.log.read_text()
    broker.send(topic, {"id": "a", "text": TEXT})
    reddit_server.comment(TEXT)
    discord_server.say(TEXT)
    slack_server.say(TEXT)
    wait_for(lambda: sum(bool(result.flags) for result in store.results) == 4)
    assert {result.comment.platform for result in store.results} == {"kafka", "reddit", "discord", "slack"}
    worker.terminate()
    assert worker.wait(60) == 0
    log = worker.log.read_text()
    assert not [
        word for word in ("zebras", "app-secret", discord_server.token, "xoxb", "xapp", "Traceback") if word in log
    ]


def test_a_source_can_be_named_on_the_command_line(cli, redis_url, broker):
    topic = broker.topic()
    broker.send(topic, {"message": "hello"})
    worker = cli.start("ingest", "kafka", topic, "--field", "text=message", redis_url=redis_url, **broker.variables)
    wait_for(Store(redis_url).queue.backlog)
    worker.terminate()
    assert worker.wait(60) == 0


@pytest.mark.parametrize(
    ("source", "given", "message"),
    [
        ("reddit", {}, "NATIVELIKE_REDDIT_SUBREDDITS"),
        ("reddit", {"reddit_subreddits": "a+b"}, "not a subreddit's name"),
        ("discord", {"discord_channels": "#general"}, "not a channel's id"),
        ("discord", {"discord_channels": "123"}, "NATIVELIKE_DISCORD_TOKEN"),
        ("kafka", {"kafka_topics": "t", "kafka_brokers": "kafka://host"}, "HOST:PORT"),
        ("kafka", {"kafka_fields": '{"txt": "message"}'}, "'txt' is not one of"),
        ("kafka", {"kafka_options": '{"sasl_plain_password": "x"}'}, "NATIVELIKE_KAFKA_PASSWORD"),
        ("kafka", {"kafka_topics": "t", "kafka_brokers": "127.0.0.1:1", "kafka_ca": "ca.pem"}, "kafka_security"),
    ],
)
def test_a_missing_or_mistaken_setting_is_named_before_anything_starts(source, given, message):
    with pytest.raises(NativelikeError, match=message):
        ingest_role(source, Settings.load(**given))
