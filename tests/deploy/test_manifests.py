"""The deployment files: valid, locked down, and made of command lines that work.

No image is built or run here.
"""

import json
import os
import re
import subprocess
import tempfile
from importlib.metadata import version
from pathlib import Path

import httpx
import kubernetes_validate
import pytest
import yaml

from deploy.stack.process import free_port
from deploy.stack.services import Service
from fliplog.bootstrap import SERVICES
from tests.faults.player import playing
from tests.support.arena import SECRET
from tests.support.cluster import Cluster
from tests.support.servers import require

DEPLOY = Path(__file__).parents[2] / "deploy"
DOCKERFILE = (DEPLOY / "Dockerfile").read_text()
IMAGE = f"fliplog:{version('fliplog')}"
SECRETS = {
    "POSTGRES_PASSWORD": "p@ss/word",
    "HOST_PASSWORD": "another",
    "FLIPLOG_SECRET": SECRET,
    "FLIPLOG_CHECKPOINT_KEY": bytes(range(32)).hex(),
}

RESOURCES = [
    resource
    for file in sorted(DEPLOY.glob("kubernetes/*.yaml"))
    for resource in yaml.safe_load_all(file.read_text())
]
PODS = {
    resource["metadata"]["name"].removeprefix("fliplog-"): resource["spec"]["template"]["spec"]
    for resource in RESOURCES
    if resource["kind"] in ("Deployment", "Job")
}
CONTAINERS = {name: pod["containers"][0] for name, pod in PODS.items()}


def compose_config(secrets):
    with tempfile.NamedTemporaryFile("w") as dotenv:
        print(*(f"{name}={value}" for name, value in secrets.items()), sep="\n", file=dotenv)
        dotenv.flush()
        files = ("--file", DEPLOY / "compose.yaml", "--env-file", dotenv.name)
        command, env = [require("docker-compose"), *files, "config"], {"PATH": os.environ["PATH"]}
        return subprocess.run(command, env=env, capture_output=True, text=True)


@pytest.fixture(scope="module")
def compose():
    done = compose_config(SECRETS)
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)["services"]


@pytest.mark.parametrize("missing", SECRETS)
def test_compose_has_no_default_secret(missing):
    done = compose_config({name: value for name, value in SECRETS.items() if name != missing})
    assert done.returncode and "set it in deploy/.env" in done.stderr


def test_compose_publishes_ports_on_loopback_only(compose):
    ports = [port for service in compose.values() for port in service.get("ports", ())]
    assert len(ports) == 3
    assert all("127.0.0.1" in str(port) for port in ports)


def test_compose_and_kubernetes_run_every_service_of_this_release_alike(compose):
    assert set(CONTAINERS) == {*SERVICES, "migration"}
    for name, container in CONTAINERS.items():
        assert compose[name]["command"] == container["args"]
        image = IMAGE.replace(":", "-host:") if name == "host" else IMAGE
        assert compose[name]["image"] == container["image"] == image


def test_the_manifests_fit_the_kubernetes_schemas():
    for resource in RESOURCES:
        kubernetes_validate.validate(resource, kubernetes_validate.latest_version(), strict=True)


@pytest.mark.parametrize("name", PODS)
def test_a_pod_has_limits_and_no_privileges(name):
    pod, container = PODS[name]["securityContext"], CONTAINERS[name]
    profile = "Unconfined" if name == "host" else "RuntimeDefault"
    assert pod["runAsNonRoot"] and pod["seccompProfile"] == {"type": profile}
    assert f"\nUSER {pod['runAsUser']}:{pod['runAsGroup']}\n" in DOCKERFILE
    assert not PODS[name]["automountServiceAccountToken"]
    assert container["securityContext"] == {
        "allowPrivilegeEscalation": False,
        "readOnlyRootFilesystem": True,
        "capabilities": {"drop": ["ALL"]},
        **({"procMount": "Unmasked"} if name == "host" else {}),
    }
    assert set(container["resources"]["limits"]) == {"cpu", "memory"}


def test_the_host_is_given_the_database_and_nothing_else(compose):
    assert set(compose["host"]["environment"]) == {"FLIPLOG_DATABASE_URL", "PGPASSWORD"}
    assert [variable["name"] for variable in CONTAINERS["host"]["env"]] == ["FLIPLOG_DATABASE_URL"]
    assert compose["host"]["environment"]["PGPASSWORD"] == SECRETS["HOST_PASSWORD"]
    linked = {name for name, each in compose.items() if "database" in each.get("networks", ())}
    assert linked == {"host", "postgres"} and list(compose["host"]["networks"]) == ["database"]
    assert "envFrom" not in CONTAINERS["host"]
    assert not any("secret" in volume for volume in PODS["host"]["volumes"])


@pytest.mark.parametrize("name", [name for name in PODS if name != "host"])
def test_a_pod_may_take_its_kafka_login_and_authority_from_the_documented_secrets(name):
    manual, container = (DEPLOY.parent / "docs/operators/security.md").read_text(), CONTAINERS[name]
    [login] = [source["secretRef"] for source in container["envFrom"] if "secretRef" in source]
    [files] = [volume for volume in PODS[name]["volumes"] if "secret" in volume]
    [mount] = [each for each in container["volumeMounts"] if each["name"] == files["name"]]
    assert login["optional"] and files["secret"]["optional"]
    assert f"create secret generic {login['name']} --from-env-file" in manual
    assert f"create secret generic {files['secret']['secretName']} --from-file=ca.pem" in manual
    assert f"FLIPLOG_KAFKA_CA_FILE={mount['mountPath']}/ca.pem" in manual


def test_the_image_keeps_the_database_and_the_secret_in_a_volume():
    [home] = re.findall(r"FLIPLOG_HOME=(\S+)", DOCKERFILE)
    assert f"\nVOLUME {home}\n" in DOCKERFILE


def test_the_dockerfile_copies_all_and_only_what_its_context_holds():
    copied = {
        source
        for line in re.findall(r"^COPY (?!--from)(.*)", DOCKERFILE, re.MULTILINE)
        for source in line.split()[:-1]
    }
    admitted = re.findall(r"^!(.*)", (DEPLOY.parent / ".dockerignore").read_text(), re.MULTILINE)
    assert copied == set(admitted)
    assert all((DEPLOY.parent / source).exists() for source in copied)


@pytest.mark.slow
async def test_the_command_lines_play_a_match_and_answer_their_probes(
    postgres_url, kafka, tmp_path, fliplog_home
):
    cluster, ports = Cluster(postgres_url, kafka, tmp_path), {}
    [settings] = [resource["data"] for resource in RESOURCES if resource["kind"] == "ConfigMap"]
    values = settings | SECRETS | cluster.env
    cluster.cli(*CONTAINERS["migration"]["args"])
    try:
        for name in SERVICES:
            container, ports[name] = CONTAINERS[name], free_port()
            given = {variable["name"] for variable in container["env"]}
            if "envFrom" in container:
                given |= {*settings, "FLIPLOG_TOPIC_PREFIX"}
            args = on_loopback(container["args"], container["ports"][0], ports[name])
            cluster.add(name, *args, env={variable: values[variable] for variable in given})
        cluster.start(*SERVICES)

        async with playing(ports["gateway"], cluster.cli("agent", "add", "alice")) as alice:
            await alice.finish(await alice.begin())
            await alice.ask("GET", "/checkpoint")
        for name in SERVICES:
            for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
                url = f"http://127.0.0.1:{ports[name]}{CONTAINERS[name][probe]['httpGet']['path']}"
                assert httpx.get(url, trust_env=False).status_code == 200, (name, probe)
        needed = [file for file in fliplog_home.iterdir() if file.suffix != ".witness"]
        assert not needed, "a container's home is read-only"
    finally:
        for service in cluster.services.values():
            service.kill()


@pytest.mark.slow
def test_the_image_serves_by_default(tmp_path):
    [entrypoint, default] = map(
        json.loads, re.findall(r"^(?:ENTRYPOINT|CMD) (.*)", DOCKERFILE, re.M)
    )
    assert entrypoint == ["fliplog"]
    port = free_port()
    args = on_loopback(default, {"containerPort": 8000}, port)
    with Service(args, {"FLIPLOG_BOT_THINKERS": "1"}, tmp_path / "serve.log"):
        assert httpx.get(f"http://127.0.0.1:{port}/readyz", trust_env=False).is_success


def on_loopback(args, declared, port):
    """A container's arguments, with an address that only this machine can reach."""
    local = {"0.0.0.0": "127.0.0.1", str(declared["containerPort"]): str(port)}
    assert local.keys() <= set(args)
    return [local.get(arg, arg) for arg in args]
