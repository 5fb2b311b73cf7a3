"""Kubernetes's own API server and controllers, on loopback. There is no node, so pods are admitted but never run."""

import json
import os
import secrets
import subprocess
from contextlib import ExitStack, contextmanager

from tests.deploy.chart import Objects, tool
from tests.support.services import free_port, require, wait_for

CUSTOM = {
    "keda.sh/v1alpha1": ("ScaledObject", "TriggerAuthentication"),
    "monitoring.coreos.com/v1": ("ServiceMonitor", "PrometheusRule"),
}


class Cluster:
    def __init__(self, folder):
        self.config = folder / "kubeconfig"

    def kubectl(self, *args, **options):
        return tool("kubectl", *args, kubeconfig=self.config, **options)

    def helm(self, *args, **options):
        return tool("helm", *args, kubeconfig=self.config, **options)

    def apply(self, *objects):
        self.kubectl("apply", "-f", "-", stdin=json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))

    def get(self, namespace, kinds):
        return Objects(json.loads(self.kubectl("get", kinds, "-n", namespace, "-o", "json").stdout)["items"])


@contextmanager
def start_cluster(folder):
    cluster, token, key = Cluster(folder), secrets.token_hex(16), folder / "accounts.key"
    tool("openssl", "genrsa", "-out", key, 2048)
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    etcd, peer, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
    server = {"server": f"https://127.0.0.1:{port}", "certificate-authority": str(folder / "apiserver.crt")}
    config = {
        "clusters": [{"name": "test", "cluster": server}],
        "users": [{"name": "test", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
    }
    cluster.config.write_text(json.dumps({"apiVersion": "v1", "kind": "Config", "current-context": "test"} | config))
    with ExitStack() as stack:

        def start(program, **flags):
            command = [require(program), *(f"--{name.replace('_', '-')}={value}" for name, value in flags.items())]
            log = stack.enter_context((folder / f"{program}.log").open("w"))
            process = stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log, cwd=folder, env={}))
            stack.callback(process.kill)

        start(
            "etcd",
            listen_client_urls=etcd,
            advertise_client_urls=etcd,
            listen_peer_urls=peer,
            initial_advertise_peer_urls=peer,
            initial_cluster=f"default={peer}",
        )
        start(
            "kube-apiserver",
            etcd_servers=etcd,
            bind_address="127.0.0.1",
            advertise_address="127.0.0.1",
            secure_port=port,
            endpoint_reconciler_type="none",
            cert_dir=folder,
            service_account_key_file=key,
            service_account_signing_key_file=key,
            service_account_issuer=server["server"],
            token_auth_file=folder / "tokens.csv",
            authorization_mode="RBAC",
            service_cluster_ip_range="10.96.0.0/24",
        )
        wait_for(lambda: cluster.kubectl("get", "--raw", "/readyz", check=False).returncode == 0, 180)
        start(
            "kube-controller-manager",
            kubeconfig=cluster.config,
            controllers="deployment,replicaset,statefulset,serviceaccount",
            leader_elect="false",
            secure_port=0,
        )
        _define_custom_resources(cluster)
        yield cluster


def _define_custom_resources(cluster):
    """Definitions that accept any fields, unless NATIVELIKE_TEST_CRDS names a folder of the real ones."""
    if real := os.environ.get("NATIVELIKE_TEST_CRDS"):
        cluster.kubectl("create", "-f", real)
    else:
        cluster.apply(*(_definition(*api.split("/"), kind) for api, kinds in CUSTOM.items() for kind in kinds))
    wait_for(lambda: not cluster.kubectl("get", ",".join(sum(CUSTOM.values(), ())), check=False).returncode)


def _definition(group, version, kind):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{kind.lower()}s.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": f"{kind.lower()}s"},
            "versions": [{"name": version, "served": True, "storage": True, "schema": schema}],
        },
    }
