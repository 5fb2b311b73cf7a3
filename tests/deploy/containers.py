"""Containers as local processes. Only their addresses, ports and folders are changed."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx

from tests.support.services import free_port, http_get, wait_for

COMMENT = "They fobbed us off with a ballpark figure."


@dataclass(frozen=True)
class Container:
    command: list
    variables: dict
    ports: dict
    """Numbers, by name."""
    files: dict
    """Text, by path."""
    probes: list
    """In Kubernetes's form."""


def from_chart(objects, component):
    container, files = objects.container(component), {}
    volumes = {volume["name"]: volume for volume in objects.pods[component]["spec"]["volumes"]}
    for mount in container["volumeMounts"]:
        if source := volumes.get(mount["name"], {}).get("configMap"):
            data = objects.of("ConfigMap")[source["name"]]["data"]
            files |= {f"{mount['mountPath']}/{name}": text for name, text in data.items()}
    return Container(
        container["command"] + container.get("args", []),
        objects.variables(component),
        {port["name"]: port["containerPort"] for port in container["ports"]},
        files,
        [probe for name, probe in container.items() if name.endswith("Probe")],
    )


class Process:
    def __init__(self, container, folder, addresses):
        """`addresses` has a local HOST:PORT for each that the container calls."""
        folder.mkdir(parents=True)
        self._folder, self._probes = folder, container.probes
        self.ports = {name: free_port() for name in container.ports}
        whole = {str(number): str(self.ports[name]) for name, number in container.ports.items()}
        whole["0.0.0.0"] = "127.0.0.1"
        self._parts = addresses | {path: str(folder / Path(path).name) for path in container.files}
        for path, text in container.files.items():
            Path(self._parts[path]).write_text(text)
        self._variables = {name: whole.get(value) or self._local(value) for name, value in container.variables.items()}
        self._variables |= {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "HOME": str(folder)}
        self._command = container.command
        self.start()

    def start(self):
        with (self._folder / "log").open("a") as log:
            self._process = subprocess.Popen(**self._how(self._command), stdout=log, stderr=log, start_new_session=True)

    def run(self, *command):
        """As `kubectl exec` would."""
        return subprocess.run(**self._how(command), capture_output=True, text=True, timeout=120)

    @property
    def log(self):
        return (self._folder / "log").read_text()

    def passes(self):
        """The outcome of each probe."""
        assert self._process.poll() is None, self.log
        return [self._probe(probe) for probe in self._probes]

    def wait_until_ready(self):
        wait_for(lambda: all(self.passes()), 300)

    def stop(self, number=signal.SIGTERM):
        """Signals the first process, and then ends the rest, as a container runtime does. Returns its status."""
        if self._process.returncode is None:
            self._process.send_signal(number)
            self._process.wait(120)
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
        return self._process.returncode

    def _probe(self, probe):
        if "exec" in probe:
            return self.run(*probe["exec"]["command"]).returncode == 0
        if "httpGet" in probe:
            return http_get(self.ports[probe["httpGet"]["port"]], probe["httpGet"]["path"])[0] == 200
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.ports[probe["tcpSocket"]["port"]]), 5):
            return True
        return False

    def _local(self, text):
        for inside, outside in self._parts.items():
            text = text.replace(inside, outside)
        return text

    def _how(self, command):
        return {"args": [self._local(part) for part in command], "env": self._variables, "cwd": self._folder}


@contextmanager
def running(containers, folder, redis_address):
    """Processes by name, once they pass their probes. The others reach the one named redis at `redis_address`."""
    with ExitStack() as stack:
        processes, addresses = {}, {}
        for name in sorted(containers, key=lambda name: name != "redis"):
            processes[name] = Process(containers[name], folder / name, addresses)
            stack.callback(processes[name].stop, signal.SIGKILL)
            addresses = {redis_address: f"127.0.0.1:{processes['redis'].ports['redis']}"}
        for process in processes.values():
            process.wait_until_ready()
        yield processes


def api(server, token):
    base = f"http://127.0.0.1:{server.ports['http']}"
    return httpx.Client(base_url=base, headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60)


def flagged(client, id_):
    """The flagged texts of a comment, once it is scored."""
    wait_for(lambda: client.get(f"/v1/comments/{id_}").status_code == 200)
    return [flag["text"] for flag in client.get(f"/v1/comments/{id_}").json()["flags"]]
