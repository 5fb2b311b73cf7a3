import json
import os
import tomllib
from unittest import mock

import pytest
import yaml

from nativelike.workers.ingest import configured_sources
from nativelike.workers.settings import Settings
from tests.deploy.chart import CHART, EXAMPLES, ROOT, render, template, tool

EVERYTHING = EXAMPLES["kafka"] | {"score": EXAMPLES["gpu"]["score"]}


def settings_of(objects, component):
    with mock.patch.dict(os.environ, objects.variables(component) | {"NATIVELIKE_CONFIG": os.devnull}):
        return Settings.load()


def selected(objects, selector):
    def matches(labels):
        excluded = any(labels[rule["key"]] in rule["values"] for rule in selector.get("matchExpressions", ()))
        return selector["matchLabels"].items() <= labels.items() and not excluded

    return {name for name, pod in objects.pods.items() if matches(pod["metadata"]["labels"])}


@pytest.mark.parametrize("example", sorted(EXAMPLES))
def test_passes_strict_lint(example):
    linted = tool("helm", "lint", "--strict", CHART, "-f", "-", stdin=json.dumps(EXAMPLES[example]))
    assert "0 chart(s) failed" in linted.stdout


def test_no_values_give_a_whole_install_of_this_version():
    objects, version = render(), tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert objects.pods.keys() == {"redis", "score", "bot", "server"}
    assert objects.container("server")["image"] == f"nativelike:{version}"
    assert all(objects.container(name)["securityContext"]["readOnlyRootFilesystem"] for name in objects.pods)
    grace = objects.pods["score"]["spec"]["terminationGracePeriodSeconds"]
    assert grace >= settings_of(objects, "score").stall_seconds


@pytest.mark.parametrize(
    "values",
    [
        {"settings": {"reddit_subreddits": ["casual"], "kafka_topics": "a,b", "discord_channels": []}},
        {"settings": {"discord_channels": ["100000000000000301"]}, "secrets": {"slack_app_token": "xapp-1"}},
        {"settings": {"matrix_rooms": ["#general:example.org", "!aB1"], "reddit_subreddits": ["casual"]}},
    ],
)
def test_deploys_the_sources_that_run_would_start(values):
    objects = render(values)
    sources = {name.removeprefix("ingest-") for name in objects.pods if name.startswith("ingest-")}
    assert len(sources) == 2
    assert sources == set(configured_sources(settings_of(objects, "bot")))


def test_settings_and_secrets_arrive_as_they_were_given():
    awkward = "a \"b\" 'c' $(HOME) {{ d }}: #e \\ é"
    given = {
        "server_max_body_bytes": 40_000_000,
        "cache": False,
        "bot_delay_seconds": 0,
        "batch_wait_seconds": 0.25,
        "reddit_keywords": ["!what, exactly", awkward],
        "kafka_options": {"api_version": [2, 3]},
        "kafka_group": awkward,
        "redis_prefix": "123",
    }
    objects = render({"settings": given, "secrets": {"webhook_secret": awkward}, "token": {"value": awkward}})
    assert settings_of(objects, "bot").model_dump(mode="json", include=set(given)) == given
    assert settings_of(objects, "bot").webhook_secret.get_secret_value() == awkward
    assert settings_of(objects, "server").token.get_secret_value() == awkward


def test_a_secret_reaches_only_the_pods_that_use_it():
    values = {"settings": {"discord_channels": ["1"]}, "secrets": {"discord_token": "hush-1"}}
    objects = render(values | {"token": {"value": "hush-2"}})
    for secret, holders in {"hush-1": {"bot", "ingest-discord"}, "hush-2": {"server"}}.items():
        assert {name for name in objects.pods if secret in objects.variables(name).values()} == holders
    assert "hush" not in json.dumps(objects)


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"settings": {"batchSize": 8}}, "settings.batchSize: there is no such setting"),
        ({"settings": {"discord_token": "hush"}}, "put it under secrets"),
        ({"secrets": {"token": "hush"}}, "set token.value instead"),
        ({"settings": {"metrics_port": 1}}, "the chart decides this"),
        ({"settings": {"discord_channels": [100000000000000301]}}, "put ids in quotes"),
        ({"redis": {"url": "redis://:hush@cache:6379"}}, "put a password in redis.password"),
        ({"score": {"replica": 2}}, "replica"),
        ({"score": {"autoscaling": {"minReplicas": 0}}}, "minReplicas"),
        ({"score": {"autoscaling": {"minReplicas": 9}}}, "minReplicas is above maxReplicas"),
        ({"ingress": {"enabled": True}}, "ingress.host"),
        ({"monitoring": {"prometheusRule": True}}, "needs monitoring.serviceMonitor"),
    ],
)
def test_refuses_a_mistake_by_name(values, said):
    done = template(values, check=False)
    assert done.returncode and said in done.stderr
    assert "hush" not in done.stderr


def test_an_outside_redis_replaces_the_bundled_one_everywhere():
    url, theirs = "rediss://chat@cache.example.org:6380/2", {"existingSecret": "theirs", "key": "it"}
    values = {"redis": {"url": url, "password": theirs}, "token": theirs, "settings": {"redis_prefix": "ours"}}
    objects = render(values | {"score": {"autoscaling": {"kind": "keda"}}})
    assert not objects.of("StatefulSet", "Secret")
    assert objects.of("ConfigMap")["nativelike"]["data"]["NATIVELIKE_REDIS_URL"] == url
    assert {"name": "theirs", "key": "it"} in (
        variable.get("valueFrom", {}).get("secretKeyRef") for variable in objects.container("score")["env"]
    )
    assert objects.of("ScaledObject")["nativelike-score"]["spec"]["triggers"][0]["metadata"] == {
        "address": "cache.example.org:6380",
        "databaseIndex": "2",
        "enableTLS": "true",
        "username": "chat",
        "stream": "ours:jobs",
        "streamLength": "500",
    }
    assert {"ports": [{"port": 6380}]} in objects.of("NetworkPolicy")["nativelike"]["spec"]["egress"]


def test_an_outside_redis_gets_no_made_up_password():
    assert settings_of(render({"redis": {"url": "redis://cache"}}), "score").redis_password is None


def test_the_ingress_leads_to_the_dashboard_and_the_api_but_not_to_the_metrics():
    (ingress,) = render({"ingress": {"enabled": True, "host": "example.com"}}).of("Ingress").values()
    paths = {path["path"]: path["pathType"] for path in ingress["spec"]["rules"][0]["http"]["paths"]}
    assert paths.pop("/") == "Exact"
    assert paths.keys() == {"/sign-in", "/docs", "/openapi.json", "/static", "/v1"}


def test_keda_reads_the_backlog_and_owns_the_replicas(redis_url):
    from nativelike.stream.records import Comment
    from nativelike.stream.store import Store
    from tests.support.stores import settle

    objects, store = render(EXAMPLES["gpu"]), Store(redis_url)
    trigger = objects.of("ScaledObject")["nativelike-score"]["spec"]["triggers"][0]["metadata"]
    settle(store, Comment("done", "Scored already."))
    store.queue.submit([Comment("a", "One."), Comment("b", "Two.")])
    assert store.connection.redis.xlen(trigger["stream"]) == 2
    assert trigger["address"] == "nativelike-redis.chat.svc:6379"
    assert "replicas" not in objects.of("Deployment")["nativelike-score"]["spec"]


def test_only_scoring_takes_a_gpu():
    objects = render(EXAMPLES["gpu"])
    assert [name for name, pod in objects.pods.items() if "gpu" in json.dumps(pod)] == ["score"]
    score = objects.container("score")
    assert score["resources"]["limits"]["nvidia.com/gpu"] == 1
    assert score["image"].endswith("-gpu") and score["args"] == ["score", "--device", "cuda"]
    assert objects.pods["score"]["spec"]["tolerations"][0]["key"] == "nvidia.com/gpu"


def test_only_the_bot_and_the_sources_may_call_out():
    objects = render(EVERYTHING)
    policies = [policy["spec"] for policy in objects.of("NetworkPolicy").values()]
    confined = [selected(objects, p["podSelector"]) for p in policies if p["policyTypes"] == ["Ingress", "Egress"]]
    assert confined == [objects.pods.keys()]
    assert [selected(objects, p["podSelector"]) for p in policies if p.get("egress") == [{}]] == [
        {"bot", "ingest-kafka"}
    ]


def test_only_those_that_may_call_out_get_the_explainer():
    pods = render({"settings": {"explainer_url": "http://llm:8000"}}).pods
    off = {"name": "NATIVELIKE_EXPLAINER_URL", "value": ""}
    assert [off in pods[name]["spec"]["containers"][0]["env"] for name in ("bot", "server")] == [False, True]


def test_the_longest_release_name_gives_distinct_names_that_fit():
    one, other = (render(EVERYTHING, "x" * 52 + end) for end in "ab")
    names = {item["metadata"]["name"] for item in one}
    assert not names & {item["metadata"]["name"] for item in other}
    assert max(map(len, names)) <= 63
    # Kubernetes adds 11 characters to it for a label.
    assert max(map(len, one.of("StatefulSet"))) <= 52


def test_ships_the_same_rules_and_dashboard_as_compose():
    objects, rules = render(EVERYTHING), (CHART / "files/alerts.yaml").read_text()
    ours = yaml.safe_load(rules.replace('job="nativelike"', 'job="chat/nativelike"'))
    assert objects.of("PrometheusRule")["nativelike-metrics"]["spec"] == ours
    shipped = objects.of("ConfigMap")["nativelike-dashboard"]["data"]["nativelike.json"]
    assert json.loads(shipped) == json.loads((CHART / "files/dashboard.json").read_text())
