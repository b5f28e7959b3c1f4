"""Fliplog as it is deployed: each service a process of its own, on real Kafka and Postgres."""

import json
import os
import subprocess
import uuid
from contextlib import asynccontextmanager, contextmanager

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition

from deploy.stack.services import FLIPLOG, Service
from fliplog.bootstrap import open_database
from fliplog.domain.commands import RegisterAgent
from fliplog.ledger.execute import trusted
from fliplog.protocol.signatures import sign, verify
from fliplog.runtime.clock import now
from fliplog.runtime.settings import load_settings
from fliplog.store.queries import projections
from tests.support.arena import SECRET, Arena, move, until


class Cluster:
    """A database and topics of its own, and its `services` by name."""

    def __init__(self, database_url, kafka, directory):
        self.kafka, self.directory = kafka, directory
        self.prefix = f"test-{uuid.uuid4().hex[:12]}"
        self.services = {}
        self.env = {
            "FLIPLOG_DATABASE_URL": database_url,
            "FLIPLOG_KAFKA": kafka.bootstrap,
            "FLIPLOG_TOPIC_PREFIX": self.prefix,
            "FLIPLOG_SECRET": SECRET,
            "FLIPLOG_BOT_THINKERS": "1",
        }

    def add(self, name, *args, env=None):
        """Name a service: `fliplog ARGS`, or `fliplog run NAME`. `env` replaces the cluster's."""
        log_path = self.directory / f"{name}.log"
        self.services[name] = Service(
            args or ("run", name, "--port", "0"), env or self.env, log_path
        )
        return self.services[name]

    def start(self, *names):
        """Start these side by side, adding any that is new, and wait until all are ready."""
        chosen = [self.services.get(name) or self.add(name) for name in names]
        for service in chosen:
            service.start(wait=False)
        for service in chosen:
            service.wait_ready()

    def cli(self, *args):
        """The output of a `fliplog` command, which must succeed."""
        env = {**os.environ, **self.env}
        done = subprocess.run(
            [*FLIPLOG, *args], env=env, cwd=self.directory, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    @asynccontextmanager
    async def connect(self):
        settings = load_settings(
            **{k.removeprefix("FLIPLOG_").lower(): v for k, v in self.env.items()}
        )
        async with (
            open_database(settings) as database,
            AIOKafkaProducer(bootstrap_servers=self.kafka.bootstrap) as producer,
        ):
            yield KafkaArena(self, database, producer)


@contextmanager
def private_cluster(postgres, kafka, directory):
    """An upgraded cluster in which no service runs yet."""
    name = f"cluster_{uuid.uuid4().hex[:12]}"
    cluster = Cluster(postgres.create_database(name), kafka, directory)
    try:
        cluster.cli("db", "upgrade")
        yield cluster
    finally:
        for service in cluster.services.values():
            service.kill()
        postgres.drop_database(name)


class KafkaArena(Arena):
    """The operator's hold on a cluster's database, and its agents' hold on the topics."""

    def __init__(self, cluster, database, producer):
        super().__init__(database)
        self.cluster, self.producer = cluster, producer

    async def order_all(self, actions):
        outcomes = await self.ledger.execute([trusted("@test", a, now()) for a in actions])
        receipts = [answered.receipt for answered in outcomes]
        assert {receipt.status for receipt in receipts} == {"accepted"}
        return receipts

    async def new_agents(self, count):
        names = [f"agent-{uuid.uuid4().hex[:12]}" for _ in range(count)]
        await self.order_all(map(RegisterAgent, names))
        self.tokens |= {name: await self.database.token(name) for name in names}
        return names

    async def new_matches(self, creations):
        return [receipt.match_id for receipt in await self.order_all(creations)]

    def command(self, *args, **kwargs):
        """The value and signature of a command; takes what `entry` takes."""
        entry = self.entry(*args, **kwargs)
        return entry.signed, entry.signature

    async def post(self, key, value, signature, topic="commands", partition=None, **headers):
        """Hand a message to the producer. `settled` waits for what comes of it."""
        headers |= {"signature": signature} if signature else {}
        pairs = [(name, text.encode()) for name, text in headers.items()]
        await self.producer.send(self.topic(topic), value, key.encode(), partition, headers=pairs)

    async def post_signed(self, agent_id, key, value):
        await self.post(key, value, sign(self.tokens[agent_id], "command", value))

    async def play(self, turns, match_ids, choose, copies=1):
        """Answer our agents' turns with `choose(turn)`; give each match's last turn at its end."""
        endings = {}
        while len(endings) < len(match_ids):
            record = await turns.getone()
            turn = json.loads(record.value)
            agent_id, match_id = turn["agentId"], turn["matchId"]
            if match_id not in match_ids or agent_id not in self.tokens:
                continue
            assert self.is_genuine(record, "turn")
            if turn["result"]:
                endings[match_id] = turn
                continue
            number, action = turn["view"]["turnNumber"], move(*choose(turn))
            command = self.command(agent_id, match_id, action, number, f"{match_id}:{number}")
            for _ in range(copies):
                await self.post(match_id, *command)
        return endings

    def is_genuine(self, record, purpose):
        token = self.tokens[json.loads(record.value)["agentId"]]
        return verify(token, purpose, record.value, dict(record.headers)["signature"].decode())

    def topic(self, name):
        return f"{self.cluster.prefix}.{name}"

    def partitions(self, topic):
        count = self.database.identity.partitions
        return [TopicPartition(self.topic(topic), number) for number in range(count)]

    @asynccontextmanager
    async def consumer(self, topic, group=None):
        """A consumer of every partition that is placed at the end, and joins no group."""
        consumer = AIOKafkaConsumer(
            bootstrap_servers=self.cluster.kafka.bootstrap,
            group_id=group and self.topic(group),
            enable_auto_commit=False,
            fetch_max_wait_ms=50,
        )
        async with consumer:
            consumer.assign(self.partitions(topic))
            for partition, end in (await consumer.end_offsets(self.partitions(topic))).items():
                consumer.seek(partition, end)
            yield consumer

    async def read(self, topic):
        """Every record that the topic holds now."""
        records = []
        async with self.consumer(topic) as consumer:
            ends = {part: await consumer.position(part) for part in self.partitions(topic)}
            for part in ends:
                consumer.seek(part, 0)
            while [part for part, end in ends.items() if await consumer.position(part) < end]:
                for fetched in (await consumer.getmany(timeout_ms=100)).values():
                    records += fetched
        return records

    async def receipts(self, agent_id):
        """Every receipt published for an agent, each of which must bear its signature."""
        records = [each for each in await self.read("receipts") if each.key == agent_id.encode()]
        assert all(self.is_genuine(record, "receipt") for record in records)
        return [json.loads(record.value) for record in records]

    async def settled(self):
        """Wait until every command so far is answered, and every event is on the feed."""
        await self.producer.flush()
        async with self.consumer("commands", "command-service") as group:
            for part, end in (await group.end_offsets(self.partitions("commands"))).items():

                async def answered(part=part, end=end):
                    return (await group.committed(part) or 0) >= end

                await until(answered)
        await until(self._is_published)

    async def progress(self):
        return (await self.store.read(projections.progress)).values()

    async def _is_published(self):
        return all(at.published == at.appended for at in await self.progress())
