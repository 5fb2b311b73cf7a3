"""Rendering the chart, and reading what it renders."""

import base64
import json
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from tests.support.services import require

ROOT = Path(__file__).parents[2]
CHART = ROOT / "helm"
EXAMPLES = {"default": {}} | {path.stem: yaml.safe_load(path.read_text()) for path in CHART.glob("examples/*.yaml")}


def tool(program, *args, stdin="", kubeconfig=os.devnull, check=True):
    """Runs with none of the user's own settings, so that it cannot reach a cluster of theirs."""
    with TemporaryDirectory() as home:
        done = subprocess.run(
            [require(program), *map(str, args)],
            input=stdin,
            capture_output=True,
            text=True,
            env={"PATH": os.environ["PATH"], "KUBECONFIG": str(kubeconfig), "HOME": home},
            timeout=300,
        )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def template(values, release="nativelike", check=True):
    return tool("helm", "template", release, CHART, "-n", "chat", "-f", "-", stdin=json.dumps(values), check=check)


def render(values=None, release="nativelike"):
    return Objects(filter(None, yaml.safe_load_all(template(values or {}, release).stdout)))


class Objects(list):
    def of(self, *kinds):
        return {item["metadata"]["name"]: item for item in self if item["kind"] in kinds}

    @property
    def pods(self):
        """Pod templates, by component."""
        templates = (item["spec"]["template"] for item in self.of("Deployment", "StatefulSet").values())
        return {pod["metadata"]["labels"]["app.kubernetes.io/component"]: pod for pod in templates}

    def container(self, component):
        (container,) = self.pods[component]["spec"]["containers"]
        return container

    def secret(self, name):
        return {key: base64.b64decode(value).decode() for key, value in self.of("Secret")[name]["data"].items()}

    def variables(self, component):
        """What a kubelet would give the container."""
        container, found = self.container(component), {}
        for source in container.get("envFrom", ()):
            if "configMapRef" in source:
                found |= self.of("ConfigMap")[source["configMapRef"]["name"]]["data"]
            else:
                found |= self.secret(source["secretRef"]["name"])
        for variable in container["env"]:
            key = variable.get("valueFrom", {}).get("secretKeyRef")
            found[variable["name"]] = self.secret(key["name"])[key["key"]] if key else variable["value"]
        return found
