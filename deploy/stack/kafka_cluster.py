"""A private Kafka of three brokers on loopback, for trying what replication does."""

import asyncio
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from aiokafka.conn import create_conn
from aiokafka.errors import KafkaError
from aiokafka.protocol.metadata import MetadataRequest

from deploy.stack.kafka import QUICK_START, Kafka
from deploy.stack.process import HOST, free_port
from deploy.stack.programs import StackError

BROKERS = 3

PROPERTIES = {
    "offsets.topic.replication.factor": BROKERS,
    # A frozen broker stays in sync for as long as Apache's default lets it: 9 s.
    "broker.session.timeout.ms": None,
    "broker.heartbeat.interval.ms": 500,
    # A broker that has lost its partitions does not get them back, which `demote` relies on.
    "auto.leader.rebalance.enable": "false",
    "num.network.threads": 1,
    "num.io.threads": 2,
    "background.threads": 2,
}


class Partition(NamedTuple):
    """A partition as the brokers describe it. `leader` is None while it has none."""

    topic: str
    number: int
    leader: Kafka | None
    replicas: list[Kafka]
    in_sync: list[Kafka]


class KafkaCluster:
    """Three `brokers`, each of which can be paused, resumed, killed and started.

    The controller is a process of its own, so no broker's fate touches the quorum. With
    `advertised_ports`, the brokers send clients to those ports, where proxies listen.
    """

    def __init__(
        self,
        directory: Path,
        properties: Mapping[str, object] | None = None,
        advertised_ports: Sequence[int] | None = None,
    ) -> None:
        controller_id, port = BROKERS, free_port()
        shared = {
            **PROPERTIES,
            "controller.quorum.voters": f"{controller_id}@{HOST}:{port}",
            **(properties or {}),
        }
        controlling = {
            "process.roles": "controller",
            "node.id": controller_id,
            "listeners": f"CONTROLLER://{HOST}:{port}",
            "advertised.listeners": None,
        }
        self.controller = Kafka(directory / "controller", port, shared | controlling, QUICK_START)
        self.brokers: list[Kafka] = []
        """In the order of their node ids, from 0."""
        for node_id in range(BROKERS):
            port, internal = free_port(), f"INTERNAL://{HOST}:{free_port()}"
            advertised = advertised_ports[node_id] if advertised_ports else port
            serving = {
                "process.roles": "broker",
                "node.id": node_id,
                "listeners": f"PLAINTEXT://{HOST}:{port},{internal}",
                "advertised.listeners": f"PLAINTEXT://{HOST}:{advertised},{internal}",
                "inter.broker.listener.name": "INTERNAL",
                "listener.security.protocol.map": (
                    "PLAINTEXT:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT"
                ),
            }
            folder = directory / f"broker-{node_id}"
            self.brokers.append(Kafka(folder, port, shared | serving, QUICK_START))

    @property
    def bootstrap(self) -> str:
        return ",".join(broker.bootstrap for broker in self.brokers)

    def start(self) -> Self:
        """Start whichever nodes are not running, side by side, and wait until all are ready."""
        with ThreadPoolExecutor() as threads:
            list(threads.map(Kafka.start, [self.controller, *self.brokers]))
        return self

    def kill(self) -> None:
        for node in (*self.brokers, self.controller):
            node.kill()

    async def partitions(self, prefix: str = "") -> list[Partition]:
        """The partitions of the topics whose names begin so, from the first broker to answer."""
        for broker in self.brokers * 3:
            with suppress(OSError, KafkaError):
                return [each for each in await self._ask(broker) if each.topic.startswith(prefix)]
        raise StackError("No Kafka broker answered")

    async def wait_in_sync(self, seconds: float = 120) -> None:
        """Wait until every partition has a leader, and every replica is in sync."""
        async with asyncio.timeout(seconds):
            while not all(
                each.leader and len(each.in_sync) == len(each.replicas)
                for each in await self.partitions()
            ):
                await asyncio.sleep(0.2)

    async def demote(self, broker: Kafka) -> None:
        """Make a broker an in-sync follower that leads no replicated partition, by a restart.

        It may lead a topic that is made later, as `__consumer_offsets` is for the first group.
        """
        await self.wait_in_sync()
        if any(each.leader is broker for each in await self.partitions()):
            await asyncio.to_thread(broker.restart)
            await self.wait_in_sync()

    async def _ask(self, broker: Kafka) -> list[Partition]:
        # One connection, since aiokafka's clients choose a broker at random, even a frozen one.
        async with asyncio.timeout(2):
            connection = await create_conn(HOST, broker.port)
            try:
                answer = await connection.send(MetadataRequest(None))
            finally:
                connection.close()
        by_id = dict(enumerate(self.brokers))
        return [
            Partition(
                topic["topic"],
                each["partition"],
                by_id.get(each["leader"]),
                [by_id[node_id] for node_id in each["replicas"]],
                [by_id[node_id] for node_id in each["isr"]],
            )
            for topic in answer.to_object()["topics"]
            for each in topic["partitions"]
        ]
