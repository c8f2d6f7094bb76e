#!/usr/bin/env python3
"""Install the Helm chart into a real kube-apiserver that has Agones's definitions, and check it.

The API server and its etcd listen on 127.0.0.1, and last as long as this does. No pod is run.
"""

from __future__ import annotations

import argparse
import contextlib
import copy
import json
import os
import re
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
CHART = ROOT / "server/deploy/fulcrum"
TOOLS = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "fulcrum/kubernetes/bin")
PATIENCE = 180
CREATE = "kubectl create --dry-run=server --validate=strict -f -"

LEAST = {"image": "registry.example.com/fulcrum:1"}
MOST = LEAST | {
    "imagePullSecrets": [{"name": "registry"}],
    "tlsSecretName": "certificate",
    "games": {"configMap": {"name": "games"}},
    "data": {"persistentVolumeClaim": {"claimName": "matches"}},
    "env": {"FULCRUM_LOG_FORMAT": "text", "FULCRUM_AGONES_HOLD": 120},
    "maxClients": 2_000_000,
    "resources": {"requests": {"cpu": 0.5}, "limits": {"memory": 2_000_000_000}},
    "drainLimit": 7200,
    "adminFrom": [],
    "metricsFrom": [],
    "nodeSelector": {"pool": "games"},
    "tolerations": [{"key": "games", "operator": "Exists"}],
}
REFUSED: dict[str, dict[str, Any]] = {
    "name the image": {},
    "drainLimt": LEAST | {"drainLimt": 60},
    "FULCRUM_DRAIN_LIMIT": LEAST | {"env": {"FULCRUM_DRAIN_LIMIT": 9000}},
    "autoscaler.maxRooms": LEAST | {"autoscaler": {"maxRooms": 1}},
}


class RefusedError(Exception):
    pass


class Cluster:
    def __init__(self, folder: Path) -> None:
        # The user's own clusters and Helm settings are out of reach.
        self.environment = {
            "PATH": f"{TOOLS}:{os.environ['PATH']}",
            "HOME": str(folder),
            "KUBECONFIG": str(folder / "kubeconfig"),
        }

    def run(self, command: str, *more: str | Path, data: object = None) -> str:
        result = subprocess.run(
            [*command.split(), *more],
            input=json.dumps(data),
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            check=False,
        )
        if result.returncode != 0:
            raise RefusedError(result.stdout + result.stderr)
        return result.stdout

    def refuses(self, cause: str, command: str, *more: str | Path, data: object) -> bool:
        try:
            self.run(command, *more, data=data)
        except RefusedError as error:
            return cause in str(error)
        return False

    def get(self, kind: str, name: str) -> Any:
        return json.loads(self.run(f"kubectl get -o json {kind} {name}"))


def free_ports(count: int) -> list[int]:
    servers = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [server.getsockname()[1] for server in servers]
    for server in servers:
        server.close()
    return ports


@contextlib.contextmanager
def local_cluster() -> Iterator[Cluster]:
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        cluster, token = Cluster(folder), secrets.token_hex(16)
        store, peer, port = free_ports(3)
        (folder / "tokens").write_text(f"{token},admin,admin,system:masters\n")
        cluster.run("openssl genrsa -out", folder / "accounts.key")
        log = stack.enter_context((folder / "log").open("w"))
        commands = [
            f"""etcd --data-dir=etcd --unsafe-no-fsync --log-level=error
                --listen-client-urls=http://127.0.0.1:{store}
                --advertise-client-urls=http://127.0.0.1:{store}
                --listen-peer-urls=http://127.0.0.1:{peer}
                --initial-advertise-peer-urls=http://127.0.0.1:{peer}
                --initial-cluster=default=http://127.0.0.1:{peer}""",
            f"""kube-apiserver --etcd-servers=http://127.0.0.1:{store} --secure-port={port}
                --bind-address=127.0.0.1 --advertise-address=127.0.0.1
                --endpoint-reconciler-type=none --cert-dir=. --token-auth-file=tokens
                --service-account-issuer=https://127.0.0.1:{port}
                --service-account-key-file=accounts.key
                --service-account-signing-key-file=accounts.key
                --disable-admission-plugins=ServiceAccount""",
        ]
        processes = []
        for command in commands:
            process = subprocess.Popen(
                command.split(), cwd=folder, env=cluster.environment, stdout=log, stderr=log
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            processes.append(process)

        server = f"--server=https://127.0.0.1:{port}"
        trusted = f"--certificate-authority={folder}/apiserver.crt"
        cluster.run("kubectl config set-cluster local", server, trusted)
        cluster.run(f"kubectl config set-credentials admin --token={token}")
        cluster.run("kubectl config set-context local --cluster=local --user=admin")
        cluster.run("kubectl config use-context local")
        deadline = time.monotonic() + PATIENCE
        while cluster.refuses("", "kubectl get namespace default", data=None):
            if time.monotonic() > deadline or any(p.poll() is not None for p in processes):
                sys.exit((folder / "log").read_text()[-4000:] + "\nkube-apiserver did not start")
            time.sleep(1)
        yield cluster


def check(claim: str, holds: object) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


def check_pod_security(cluster: Cluster, spec: dict[str, Any]) -> None:
    """Each namespace is named after the standard that it enforces."""
    spec = copy.deepcopy(spec)
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec}
    check("the template alone is restricted", cluster.run(CREATE, "-n", "restricted", data=pod))
    spec["containers"][0]["ports"].append({"containerPort": 7777, "hostPort": 7000})
    check(
        "with a host port, as Agones adds, the pod needs a privileged namespace",
        cluster.refuses("hostPort", CREATE, "-n", "baseline", data=pod)
        and cluster.run(CREATE, "-n", "privileged", data=pod),
    )


def check_data_folder(pod: dict[str, Any], volume: dict[str, Any]) -> None:
    container = pod["containers"][0]
    names = [entry["name"] for entry in container["env"]]
    place = names.index("FULCRUM_DATA")
    check(
        "each server has a data folder of its own",
        container["env"][place]["value"] == "/data/$(FULCRUM_SERVER_NAME)"
        and names.index("FULCRUM_SERVER_NAME") < place,
    )
    check(
        "it is on the chosen volume, which the image's group may write",
        {"name": "data", "mountPath": "/data"} in container["volumeMounts"]
        and {"name": "data", **volume} in pod["volumes"]
        and f":{pod['securityContext']['fsGroup']}\n" in (ROOT / "Dockerfile").read_text(),
    )


def check_release(cluster: Cluster, name: str, values: dict[str, Any], flags: set[str]) -> None:
    cluster.run("helm lint --strict -f -", CHART, data=values)
    with tempfile.NamedTemporaryFile("w") as rendered:
        rendered.write(cluster.run(f"helm template -f - {name}", CHART, data=values))
        rendered.flush()
        cluster.run(CREATE.removesuffix("-"), rendered.name)
    cluster.run(f"helm install -f - {name}", CHART, data=values)
    print(f"installed the release '{name}'")

    fleet = cluster.get("fleet", name)
    server = fleet["spec"]["template"]["spec"]
    pod = server["template"]["spec"]
    env = {entry["name"]: entry.get("value", entry) for entry in pod["containers"][0]["env"]}
    check_pod_security(cluster, pod)
    claim = {"persistentVolumeClaim": {"claimName": f"{name}-data"}}
    check_data_folder(pod, values.get("data", claim))
    if "data" not in values:
        modes = cluster.get("pvc", f"{name}-data")["spec"]["accessModes"]
        check("by default that outlasts its pod", modes == ["ReadWriteMany"])
    check("`fulcrum serve` knows every variable", set(env) <= flags)
    check(
        "the values in `env` arrive",
        all(env[k] == str(v) for k, v in values.get("env", {}).items()),
    )
    check("each server has its own name", "metadata.name" in str(env["FULCRUM_SERVER_NAME"]))
    check("service links are off", pod["enableServiceLinks"] is False)
    grace = pod["terminationGracePeriodSeconds"]
    check("the grace period outlasts a drain", grace > int(env["FULCRUM_DRAIN_LIMIT"]))
    check(
        "the counters have the server's limits",
        [server["counters"][key]["capacity"] for key in ("rooms", "players")]
        == [int(env[key]) for key in ("FULCRUM_MAX_ROOMS", "FULCRUM_MAX_CLIENTS")],
    )
    rules = cluster.get("networkpolicy", name)["spec"]["ingress"]
    public = {int(env[key]) for key in ("FULCRUM_PORT", "FULCRUM_HTTP_PORT")}
    check(
        "only the players' ports are public, and none is the sidecar's",
        public
        == {port["containerPort"] for port in server["ports"]}
        == {port["port"] for rule in rules if not rule.get("from") for port in rule["ports"]}
        and not public & {int(env["FULCRUM_ADMIN_PORT"]), 8080, 9357, 9358},
    )
    peers = [peer for rule in rules for peer in rule.get("from", [])]
    check(
        "Prometheus, and nothing else, gets in from other namespaces unless that is turned off",
        [peer["podSelector"] for peer in peers if peer.get("namespaceSelector") == {}]
        == values.get("metricsFrom", [{"matchLabels": {"app.kubernetes.io/name": "prometheus"}}]),
    )
    scaler = cluster.get("fleetautoscaler", name)["spec"]
    counted = scaler["policy"]["counter"]["key"] in server["counters"]
    check("the autoscaler follows a counter of this fleet", counted and scaler["fleetName"] == name)

    fleet["metadata"] = {"name": "misspelt"}
    server["portz"] = []
    check("a misspelt field would be refused", cluster.refuses("portz", CREATE, data=fleet))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crds", type=Path, help="a YAML file of Agones's custom resources")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/fulcrum")
    args = parser.parse_args()
    for path in (args.crds, args.program):
        if not path.is_file():
            parser.error(f"{path} does not exist")
    subprocess.run([ROOT / "tools/install.sh", "kubernetes"], check=True)
    usage = subprocess.check_output([args.program, "serve", "--help"], text=True)
    flags = set(re.findall(r"FULCRUM_\w+", usage))

    with local_cluster() as cluster:
        # The definitions themselves hold patch hints, which Kubernetes drops.
        cluster.run("kubectl create --validate=false -f", args.crds)
        cluster.run(f"kubectl wait crd --all --for=condition=Established --timeout={PATIENCE}s")
        for level in ("restricted", "baseline", "privileged"):
            label = f"pod-security.kubernetes.io/enforce={level}"
            cluster.run(f"kubectl create namespace {level}")
            cluster.run(f"kubectl label namespace {level} {label}")
        check_release(cluster, "least", LEAST, flags)
        check_release(cluster, "most", MOST, flags)
        for cause, values in REFUSED.items():
            refused = cluster.refuses(cause, "helm template -f -", CHART, data=values)
            check(f"bad values are refused with '{cause}'", refused)


if __name__ == "__main__":
    try:
        main()
    except RefusedError as error:
        sys.exit(str(error))
