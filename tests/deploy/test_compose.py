import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from nativelike.stream.platforms.table import PLATFORMS
from nativelike.stream.settings import variable
from nativelike.workers.settings import Settings
from tests.deploy.chart import ROOT, tool
from tests.deploy.containers import COMMENT, Container, api, flagged, running
from tests.support.services import require, wait_for

DOCKERFILE = (ROOT / "deploy/Dockerfile").read_text()
TOKEN = "a-token-from-the-env-file"


@pytest.fixture
def compose(tmp_path):
    """The services, as Compose resolves them for a .env that holds the given lines."""
    for folder in ("deploy", "helm"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns(".env"))

    def services(*lines):
        if lines:
            (tmp_path / "deploy/.env").write_text("\n".join(lines))
        done = tool("docker-compose", "-f", tmp_path / "deploy/compose.yaml", "config", "--format", "json")
        # Its output is a Compose file again, in which a dollar is doubled.
        return json.loads(done.stdout.replace("$$", "$"))["services"]

    return services


def as_container(service):
    if "build" in service:
        command = json.loads(re.search(r"^ENTRYPOINT (.*)", DOCKERFILE, re.MULTILINE)[1]) + service["command"]
        variables = dict(re.findall(r"(NATIVELIKE_\w+)=(\S+)", DOCKERFILE)) | service["environment"]
        ports = {"metrics": 9464} | ({"http": service["ports"][0]["target"]} if "ports" in service else {})
    else:
        command, variables, ports = service["entrypoint"], service["environment"], {"redis": 6379}
    files = {v["target"]: Path(v["source"]).read_text() for v in service.get("volumes", ()) if v["type"] == "bind"}
    return Container(command, variables, ports, files, [{"exec": {"command": service["healthcheck"]["test"][1:]}}])


def test_needs_no_settings_and_profiles_add_the_rest(compose):
    plain = compose().keys()
    assert plain == {"redis", "score", "bot", "server", "prometheus", "grafana"}
    assert compose("COMPOSE_PROFILES=kafka,gpu").keys() - plain == {"kafka", "ingest-kafka", "score-gpu"}
    for name in (name for name, platform in PLATFORMS.items() if platform.reading):
        assert compose(f"COMPOSE_PROFILES={name}")[f"ingest-{name}"]["command"] == ["ingest", name]


def test_opens_ports_only_to_this_machine_and_mounts_files_that_exist(compose):
    services = compose("COMPOSE_PROFILES=kafka,gpu,reddit,discord,slack,matrix").values()
    assert {port["host_ip"] for service in services for port in service.get("ports", ())} == {"127.0.0.1"}
    mounts = [v for service in services for v in service.get("volumes", ()) if v["type"] == "bind"]
    assert mounts and all(Path(mount["source"]).is_file() and mount["read_only"] for mount in mounts)


def test_prometheus_accepts_its_files_and_finds_every_worker(compose, tmp_path):
    services = compose("COMPOSE_PROFILES=kafka,gpu,reddit,discord,slack,matrix")
    for mount in services["prometheus"]["volumes"]:
        if mount["type"] == "bind":
            shutil.copy(mount["source"], tmp_path / Path(mount["target"]).name)
    assert "1 rule files found" in tool("promtool", "check", "config", tmp_path / "prometheus.yml").stdout
    (search,) = yaml.safe_load((tmp_path / "prometheus.yml").read_text())["scrape_configs"][0]["dns_sd_configs"]
    workers = [service for service in services.values() if "build" in service]
    found = {(*s["networks"]["default"]["aliases"], int(s["environment"]["NATIVELIKE_METRICS_PORT"])) for s in workers}
    assert found == {(*search["names"], search["port"])}


def test_the_example_names_real_settings():
    named = set(re.findall(r"NATIVELIKE_\w+", (ROOT / "deploy/env.example").read_text()))
    assert named and named <= set(map(variable, Settings.model_fields))


def test_its_services_turn_a_comment_into_a_flag(compose, tmp_path):
    require("redis-server")
    services = compose(f"NATIVELIKE_TOKEN={TOKEN}", "NATIVELIKE_REDIS_PASSWORD='a $b #c \"d'")
    containers = {name: as_container(services[name]) for name in ("redis", "score", "bot", "server")}
    with running(containers, tmp_path / "run", "redis:6379") as processes, api(processes["server"], TOKEN) as client:
        client.post("/v1/comments", json={"id": "c1", "text": COMMENT}).raise_for_status()
        assert "ballpark figure" in flagged(client, "c1")
        doctor = processes["bot"].run("nativelike", "doctor", "--skip-model")
        assert {line.split()[0] for line in doctor.stdout.splitlines()} == {"ok"}, doctor.stdout
        processes["redis"].stop()
        assert processes["server"].passes() == [False]


def test_deleted_text_leaves_the_disk_of_a_redis_with_no_password(compose, tmp_path):
    require("redis-server")
    container = as_container(compose()["redis"])
    container = replace(container, variables=container.variables | {"REWRITE_SECONDS": "1"})

    def on_disk():
        return processes["redis"].run("grep", "-rq", "private words", "appendonlydir").returncode != 1

    with running({"redis": container}, tmp_path / "run", "redis:6379") as processes:
        port = str(processes["redis"].ports["redis"])
        processes["redis"].run("redis-cli", "-p", port, "set", "comment", "private words")
        assert on_disk()
        processes["redis"].run("redis-cli", "-p", port, "del", "comment")
        wait_for(lambda: not on_disk())
