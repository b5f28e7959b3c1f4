"""Two ways to reach the arena. Each sends a command until it has a receipt, and notes them all."""

import asyncio
import json
from collections import defaultdict
from contextlib import asynccontextmanager, suppress

import httpx
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition
from aiokafka.errors import KafkaError

from fliplog.protocol.signatures import sign

PATIENCE = 2.0
"""Seconds of silence after which a client sends again, over HTTP to the next gateway."""


class HttpLine:
    def __init__(self, client, urls, tokens, seen):
        self._client, self._urls, self._tokens, self._seen = client, urls, tokens, seen
        self._current = 0

    async def create(self, operator, command_id, terms):
        answer = await self.request(operator, "POST", "/v1/matches", command_id, json=terms)
        return answer["matchId"]

    async def turn(self, agent_id, match_id, after):
        while True:
            query = {"match": match_id, "wait": 1}
            for turn in (await self.request(agent_id, "GET", "/v1/turns", params=query))["turns"]:
                if turn["result"] or turn["view"]["turnNumber"] > after:
                    return turn
                self._seen.surprises.append(f"turn {after} of {match_id} came after its answer")
                await asyncio.sleep(PATIENCE)

    async def send(self, command):
        agent_id, command_id = command["agentId"], command["commandId"]
        path = f"/v1/matches/{command['matchId']}/actions?turnNumber={command['turnNumber']}"
        answer = await self.request(agent_id, "POST", path, command_id, json=command["action"])
        self._seen.receipts[agent_id, command_id].append(answer.get("receipt", answer))

    async def request(self, agent_id, method, path, command_id=None, **options):
        headers = {"Authorization": f"Bearer {self._tokens[agent_id]}"}
        headers |= {"Idempotency-Key": command_id} if command_id else {}
        while True:
            tried = self._current
            with suppress(httpx.TransportError):
                url = self._urls[tried] + path
                response = await self._client.request(method, url, headers=headers, **options)
                if response.is_success or "receipt" in response.json():
                    return response.json()
                if response.status_code != 503:
                    self._seen.surprises.append(f"{method} {path} was answered {response.text}")
            if self._current == tried:
                self._current = (tried + 1) % len(self._urls)
            await asyncio.sleep(0.1)


class KafkaLine:
    def __init__(self, producer, prefix, tokens, seen):
        self._producer, self._prefix, self._tokens, self._seen = producer, prefix, tokens, seen
        self._turns = defaultdict(asyncio.Queue)
        self._answered = defaultdict(asyncio.Event)

    async def turn(self, agent_id, match_id, after):
        while True:
            turn = await self._turns[agent_id, match_id].get()
            if turn["result"] or turn["view"]["turnNumber"] > after:
                return turn

    async def send(self, command):
        value, key = json.dumps(command).encode(), command["matchId"].encode()
        headers = [("signature", sign(self._tokens[command["agentId"]], "command", value).encode())]
        answered = self._answered[command["agentId"], command["commandId"]]
        answered.clear()
        while not answered.is_set():
            with suppress(KafkaError, TimeoutError):
                async with asyncio.timeout(PATIENCE):
                    topic = f"{self._prefix}.commands"
                    await self._producer.send_and_wait(topic, value, key, headers=headers)
                    await answered.wait()
                    return
            await asyncio.sleep(0.1)

    async def listen(self, consumer):
        while True:
            record = await consumer.getone()
            message = json.loads(record.value)
            if message["agentId"] not in self._tokens:
                continue
            if record.topic.endswith(".turns"):
                self._turns[message["agentId"], message["matchId"]].put_nowait(message)
            else:
                key = message["agentId"], message["commandId"]
                self._seen.receipts[key].append(message)
                self._answered[key].set()


@asynccontextmanager
async def open_lines(cluster, urls, partitions, tokens, seen):
    """An HTTP line and a Kafka line. The second also hears the receipts of the first."""
    options = {
        "bootstrap_servers": cluster.kafka.bootstrap,
        "metadata_max_age_ms": 5000,
        # A frozen broker must not hold a client for longer than its clock.
        "request_timeout_ms": 3000,
    }
    async with (
        httpx.AsyncClient(timeout=PATIENCE, trust_env=False) as client,
        AIOKafkaProducer(**options, acks="all") as producer,
        AIOKafkaConsumer(**options, auto_offset_reset="earliest") as consumer,
    ):
        topics = [f"{cluster.prefix}.{name}" for name in ("turns", "receipts")]
        consumer.assign([TopicPartition(t, number) for t in topics for number in range(partitions)])
        kafka = KafkaLine(producer, cluster.prefix, tokens, seen)
        listening = asyncio.create_task(kafka.listen(consumer))
        try:
            yield HttpLine(client, urls, tokens, seen), kafka
        finally:
            if not listening.cancel():
                listening.result()
