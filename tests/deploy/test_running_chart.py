"""The chart's own containers, with every source, run as local processes and scraped by a real Prometheus."""

import itertools
import json
import math
import re
import signal
import subprocess
from contextlib import ExitStack, closing
from types import SimpleNamespace

import httpx
import pytest

from nativelike.workers.settings import Settings
from scripts.kafka_mock import MockBroker
from tests.deploy.chart import render
from tests.deploy.containers import COMMENT, api, flagged, from_chart, running
from tests.support.bots import Receiver
from tests.support.kafka_broker import Broker
from tests.support.posting import PostingDiscord, PostingReddit, PostingSlack
from tests.support.services import free_port, http_get, require, wait_for


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    require("redis-server")
    with ExitStack() as stack:
        reddit, discord, slack, hook = (
            stack.enter_context(kind()) for kind in (PostingReddit, PostingDiscord, PostingSlack, Receiver)
        )
        broker = Broker(stack.enter_context(closing(MockBroker())))
        given = reddit.settings | discord.settings | slack.settings | broker.settings
        given |= {"reddit_subreddits": [reddit.community], "reddit_poll_seconds": 0.5, "reddit_recheck_seconds": 5}
        given |= {"discord_channels": [discord.channel], "slack_channels": [slack.channel]}
        given |= {"kafka_topics": [topic := broker.topic()], "webhook_url": hook.hook, "webhook_secret": "signing-key"}
        given |= {"bot_delay_seconds": 0, "bot_doubt_seconds": 0.1, "device": "cpu", "queue_limit": 20}
        objects = render(
            {
                "settings": {name: value for name, value in given.items() if not Settings.is_secret(name)},
                "secrets": {name: value for name, value in given.items() if Settings.is_secret(name)},
                "monitoring": {"serviceMonitor": True, "prometheusRule": True, "dashboard": True},
            }
        )
        ((name, service),) = ((n, s) for n, s in objects.of("Service").items() if n.endswith("redis"))
        containers = {component: from_chart(objects, component) for component in objects.pods}
        address = f"{name}:{service['spec']['ports'][0]['port']}"
        pods = stack.enter_context(running(containers, tmp_path_factory.mktemp("pods"), address))
        client = stack.enter_context(api(pods["server"], objects.secret("nativelike")["token"]))
        sites = {"reddit": reddit, "discord": discord, "slack": slack}
        yield SimpleNamespace(objects=objects, pods=pods, client=client, broker=broker, topic=topic, hook=hook, **sites)


@pytest.fixture
def query(install, tmp_path):
    """Asks a Prometheus that has the chart's rules, and scrapes as its ServiceMonitor says."""
    (endpoint,) = install.objects.of("ServiceMonitor")["nativelike-metrics"]["spec"]["endpoints"]
    (job,) = (step["replacement"] for step in endpoint["relabelings"] if step["targetLabel"] == "job")
    targets = [f"127.0.0.1:{pod.ports[endpoint['port']]}" for name, pod in install.pods.items() if name != "redis"]
    config = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": ["rules.yaml"],
        "scrape_configs": [{"job_name": job, "static_configs": [{"targets": targets}]}],
    }
    (tmp_path / "rules.yaml").write_text(json.dumps(install.objects.of("PrometheusRule")["nativelike-metrics"]["spec"]))
    (tmp_path / "prometheus.yaml").write_text(json.dumps(config))
    flags = (
        "--config.file=prometheus.yaml",
        "--storage.tsdb.path=data",
        f"--web.listen-address=127.0.0.1:{(port := free_port())}",
    )
    with (
        subprocess.Popen([require("prometheus"), *flags], cwd=tmp_path, stderr=subprocess.DEVNULL) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client,
    ):

        def ask(expression):
            expression = expression.replace("$job", job).replace("$__rate_interval", "5m")
            answer = client.get("/api/v1/query", params={"query": expression}).json()
            assert answer["status"] == "success", (expression, answer)
            return [float(series["value"][1]) for series in answer["data"]["result"]]

        try:
            wait_for(lambda: http_get(port, "/-/ready")[0] == 200)
            yield ask
        finally:
            process.kill()


def test_every_container_passes_its_probes(install):
    assert len(install.pods) == 8
    assert all(all(pod.passes()) for pod in install.pods.values())


def test_a_comment_from_each_source_becomes_a_flag(install):
    install.client.post("/v1/comments", json={"id": "by-http", "text": COMMENT}).raise_for_status()
    install.broker.send(install.topic, {"id": "by-kafka", "text": COMMENT})
    ids = ["by-http", "by-kafka", *(site.write(COMMENT, None).id for site in (install.discord, install.slack))]
    ids.append(install.reddit.write(COMMENT).id)
    for id_ in ids:
        assert "ballpark figure" in flagged(install.client, id_)
    wait_for(lambda: set(ids) <= set(install.hook.ids))


def test_the_server_and_redis_want_their_secrets(install):
    assert http_get(install.pods["server"].ports["http"], "/v1/flags")[0] == 401
    ping = install.pods["redis"].run("sh", "-c", 'unset REDISCLI_AUTH; redis-cli -p "$PORT" ping')
    assert "NOAUTH" in ping.stdout + ping.stderr


def test_every_query_of_the_dashboard_and_every_metric_of_the_alerts_has_data(install, query):
    dashboard = json.loads(install.objects.of("ConfigMap")["nativelike-dashboard"]["data"]["nativelike.json"])
    wanted = {target["expr"] for panel in dashboard["panels"] for target in panel.get("targets", ())}
    assert len(wanted) > 20
    (group,) = install.objects.of("PrometheusRule")["nativelike-metrics"]["spec"]["groups"]
    selectors = {found for rule in group["rules"] for found in re.findall(r"\w+{[^}]*}", rule["expr"])}
    # A healthy server has sent no error.
    wanted |= {selector.replace(', status=~"5.."', "") for selector in selectors}
    wanted.add('nativelike_backlog{job="$job"}')
    assert "label_values(nativelike_backlog, job)" in json.dumps(dashboard["templating"])

    # More than the queue holds.
    install.broker.send(install.topic, *({"id": f"burst-{n}", "text": f"Comment number {n}."} for n in range(100)))
    flagged(install.client, "burst-99")
    reddit, numbers = install.reddit, itertools.count()
    mode = install.pods["bot"].run("nativelike", "community", "set", reddit.community, "mode=auto")
    assert mode.returncode == 0, mode.stderr
    reddit.fail(500, reddit.send_path)

    def all_have_data():
        reddit.write(f"I was gobsmacked. {COMMENT}", f"thread {next(numbers)}")
        install.client.post("/v1/scan", json={"text": COMMENT}).raise_for_status()
        wanted.difference_update([found for found in wanted if any(map(math.isfinite, query(found)))])
        return not wanted

    try:
        wait_for(all_have_data)
    finally:
        assert not wanted
    wait_for(lambda: not query("ALERTS"))


def test_workers_outlast_a_crash_of_redis_which_loses_nothing(install):
    install.client.post("/v1/comments", json={"id": "kept", "text": COMMENT}).raise_for_status()
    before = flagged(install.client, "kept")
    install.pods["redis"].stop(signal.SIGKILL)
    try:
        for name in install.pods.keys() - {"redis"}:
            pod, probes = install.pods[name], from_chart(install.objects, name).probes
            outcomes = {(probe["httpGet"]["path"], passed) for probe, passed in zip(probes, pod.passes(), strict=True)}
            assert outcomes == {("/healthz", True), ("/readyz", False)}, pod.log
    finally:
        install.pods["redis"].start()
    for pod in install.pods.values():
        pod.wait_until_ready()
    assert flagged(install.client, "kept") == before != []


def test_a_backup_restores_under_running_workers_and_a_cut_one_is_refused(install, tmp_path):
    redis, client, script, file = install.pods["redis"], install.client, "sh /etc/nativelike/redis.sh", tmp_path / "b"
    client.post("/v1/comments", json={"id": "before", "text": COMMENT}).raise_for_status()
    flags = flagged(client, "before")
    assert redis.run("sh", "-c", f"{script} backup > {file}").returncode == 0
    client.post("/v1/comments", json={"id": "after", "text": COMMENT}).raise_for_status()

    cut = redis.run("sh", "-c", f"head -c 300 {file} | {script} restore")
    assert cut.returncode and "nothing was changed" in cut.stderr
    assert flagged(client, "after") == flags

    assert redis.run("sh", "-c", f"{script} restore < {file}").returncode == 0
    redis.stop()
    redis.start()
    for pod in install.pods.values():
        pod.wait_until_ready()
    assert client.get("/v1/comments/after").status_code == 404
    client.post("/v1/comments", json={"id": "later", "text": COMMENT}).raise_for_status()
    assert flagged(client, "later") == flagged(client, "before") == flags


def test_every_container_ends_cleanly_on_sigterm(install):
    """Last, as it leaves nothing running."""
    statuses = {name: pod.stop() for name, pod in reversed(install.pods.items())}
    assert statuses == dict.fromkeys(install.pods, 0)
