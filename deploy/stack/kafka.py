"""A private Apache Kafka: one node in KRaft mode, run from Apache's Maven artifacts."""

import fcntl
import hashlib
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from deploy.stack.process import HOST, Process, free_port
from deploy.stack.programs import MissingProgram, find, run

POM = Path(__file__).parents[1] / "kafka" / "pom.xml"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "fliplog"
MIN_JAVA_VERSION = 17
CLUSTER_ID = "ZmxpcGxvZy1sb2NhbC0wMQ"

QUICK_START = ("-XX:TieredStopAtLevel=1",)
"""Without its second compiler, Java starts much sooner on a busy machine."""

PROPERTIES = {
    "process.roles": "broker,controller",
    "node.id": 1,
    "controller.listener.names": "CONTROLLER",
    "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT",
    "auto.create.topics.enable": "false",
    "offsets.topic.replication.factor": 1,
    "offsets.topic.num.partitions": 1,
    "log.cleaner.dedupe.buffer.size": 2 * 1024 * 1024,
    # The defaults make a new group, a dead consumer and a crashed broker each cost many seconds.
    "group.initial.rebalance.delay.ms": 0,
    "group.min.session.timeout.ms": 500,
    "broker.heartbeat.interval.ms": 250,
    "broker.session.timeout.ms": 6000,
}


class Kafka(Process):
    """A plain-text broker on loopback only. Topics and offsets last as long as the directory.

    A property that is given as None is left to Apache's default.
    """

    READY = "Kafka Server started"

    def __init__(
        self,
        directory: Path,
        port: int | None = None,
        properties: Mapping[str, object] | None = None,
        java_options: Sequence[str] = (),
    ) -> None:
        self.directory = directory.absolute()
        super().__init__("Kafka", self.directory / "kafka.log")
        self.port = port or free_port()
        self.properties = dict(properties or {})
        self._java = (_java(), "-XX:+UseSerialGC", "-Xmx512m", *java_options, "-cp", f"{jars()}/*")

    @property
    def bootstrap(self) -> str:
        return f"{HOST}:{self.port}"

    def _launch(self) -> None:
        config = self._write_config()
        if not (self.directory / "data" / "meta.properties").exists():
            tool = (*self._java, *QUICK_START, "kafka.tools.StorageTool")
            run(*tool, "format", "--cluster-id", CLUSTER_ID, "--config", config, cwd=self.directory)
        timestamps = "-Dorg.slf4j.simpleLogger.showDateTime=true"
        self._spawn(*self._java, timestamps, "kafka.Kafka", config, cwd=self.directory)

    def _write_config(self) -> Path:
        controller = f"{HOST}:{free_port()}"
        properties = {
            **PROPERTIES,
            # A static quorum is not stored with the data, so each run may take another port.
            "controller.quorum.voters": f"1@{controller}",
            "listeners": f"PLAINTEXT://{self.bootstrap},CONTROLLER://{controller}",
            "advertised.listeners": f"PLAINTEXT://{self.bootstrap}",
            "log.dirs": "data",
            **self.properties,
        }
        config = self.directory / "server.properties"
        lines = [f"{name}={value}\n" for name, value in properties.items() if value is not None]
        config.write_text("".join(lines))
        return config


def jars() -> Path:
    """The folder of the broker's jars. Maven runs once for each version of the POM."""
    folder = CACHE / f"kafka-{hashlib.sha256(POM.read_bytes()).hexdigest()[:16]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "kafka.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            partial = folder.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            goal = ("dependency:copy-dependencies", f"-DoutputDirectory={partial}")
            run(find("mvn", "maven"), "--batch-mode", "--quiet", "--file", POM, *goal)
            partial.rename(folder)
    return folder


def _java() -> str:
    java = find("java", "default-jre-headless")
    version = re.search(r'version "(\d+)', run(java, "-version"))
    if version and int(version[1]) < MIN_JAVA_VERSION:
        raise MissingProgram(f"Java {MIN_JAVA_VERSION} or newer", "default-jre-headless")
    return java
