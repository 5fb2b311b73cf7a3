import json
import secrets
import shutil

import pytest
import yaml

from tests.deploy.chart import CHART, EXAMPLES
from tests.deploy.cluster import start_cluster
from tests.support.services import wait_for

KINDS = "deployments,statefulsets,secrets,configmaps,persistentvolumeclaims"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with start_cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


class Release:
    """In a new namespace, which enforces the restricted Pod Security level."""

    def __init__(self, cluster):
        self.cluster, self.namespace = cluster, f"test-{secrets.token_hex(4)}"
        labels = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}
        cluster.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": self.namespace, "labels": labels}})

    def helm(self, action, values, chart=CHART):
        done = self.cluster.helm(action, "nativelike", chart, "-n", self.namespace, "-f", "-", stdin=json.dumps(values))
        assert "PodSecurity" not in done.stderr and "Warning" not in done.stderr, done.stderr
        return self.get(KINDS)

    def get(self, kinds):
        return self.cluster.get(self.namespace, kinds)

    def put_secret(self, name, **data):
        metadata = {"name": name, "namespace": self.namespace}
        self.cluster.apply({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data})

    def admitted(self):
        """Pods by component. Pod Security only warns of a Deployment; it is the pods that it refuses."""
        return {pod["metadata"]["labels"]["app.kubernetes.io/component"]: pod for pod in self.get("pods")}


@pytest.fixture
def release(cluster):
    return Release(cluster)


@pytest.fixture
def next_chart(tmp_path):
    chart = shutil.copytree(CHART, tmp_path / "chart")
    about = yaml.safe_load((chart / "Chart.yaml").read_text()) | {"version": "99.0.0", "appVersion": "99.0.0"}
    (chart / "Chart.yaml").write_text(yaml.safe_dump(about))
    return chart


def restarted(before, after):
    return {name for name, pod in after.pods.items() if pod != before.pods[name]}


def test_the_namespace_refuses_an_unconfined_pod(release):
    wait_for(lambda: release.get("serviceaccounts"))
    done = release.cluster.kubectl("run", "plain", "--image=nativelike", "-n", release.namespace, check=False)
    assert 'violates PodSecurity "restricted' in done.stderr


@pytest.mark.parametrize("example", sorted(EXAMPLES))
def test_installs_and_an_upgrade_keeps_the_token_and_the_data(release, next_chart, example):
    release.put_secret("kafka-login", NATIVELIKE_KAFKA_PASSWORD="first")
    installed = release.helm("install", EXAMPLES[example])
    wait_for(lambda: release.admitted().keys() == installed.pods.keys())
    redis, claims = release.admitted()["redis"], release.get("persistentvolumeclaims")

    upgraded = release.helm("upgrade", EXAMPLES[example], next_chart)

    assert restarted(installed, upgraded) == installed.pods.keys() - {"redis"}
    assert upgraded.container("server")["image"] == "nativelike:99.0.0"
    assert upgraded.variables("server") == installed.variables("server")
    assert len(upgraded.variables("server")["NATIVELIKE_TOKEN"]) >= 32
    assert release.admitted()["redis"]["metadata"]["uid"] == redis["metadata"]["uid"]
    assert len(claims) == 1 and release.get("persistentvolumeclaims") == claims


def test_pods_restart_when_their_own_settings_change_and_only_then(release):
    values = {"settings": {"kafka_topics": ["a"]}, "existingSecrets": ["login"]}
    release.put_secret("login", NATIVELIKE_KAFKA_PASSWORD="first")
    states = [release.helm("install", values)]

    def upgrade(**changes):
        values.update(changes)
        states.append(release.helm("upgrade", values))
        return restarted(*states[-2:])

    workers = {"score", "bot", "server", "ingest-kafka"}
    assert upgrade() == set()
    assert upgrade(settings={"kafka_topics": ["b"]}) == workers
    assert upgrade(secrets={"webhook_secret": "new"}) == {"bot", "ingest-kafka"}
    release.put_secret("login", NATIVELIKE_KAFKA_PASSWORD="second")
    assert upgrade() == {"bot", "ingest-kafka"}
    assert upgrade(token={"value": "a-token-of-our-own"}) == {"server"}
    assert states[-1].variables("server")["NATIVELIKE_TOKEN"] == "a-token-of-our-own"
    assert upgrade(redis={"password": {"value": "another"}}) == workers | {"redis"}
