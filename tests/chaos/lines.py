"""The ways to reach the arena. Each sends a command until it has a receipt, and notes them all."""

import asyncio
import itertools
import json
from collections import defaultdict
from contextlib import asynccontextmanager, closing, suppress

import httpx
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition
from aiokafka.errors import KafkaError

from fliplog.protocol.signatures import sign
from tests.support.bare_socket import PING, BareSocket

PATIENCE = 1.5
"""Seconds of silence after which a client sends again, to the next gateway if it uses one."""


class HttpLine:
    def __init__(self, client, urls, tokens, seen):
        self._client, self._urls, self._tokens, self._seen = client, urls, tokens, seen
        self._current = 0

    async def create(self, operator, command_id, terms):
        """The new match's id, or None after a rejection, which is a broken promise."""
        answer = await self.request(operator, "POST", "/v1/matches", command_id, json=terms)
        if "matchId" not in answer:
            self._seen.surprises.append(f"creating {command_id} was answered {answer}")
        return answer.get("matchId")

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


class SocketLine:
    """One agent's socket, which moves to the next gateway when it closes or falls silent.

    It then sends its unanswered commands again at once, as the docs tell a client to.
    """

    def __init__(self, http, urls, token, seen):
        self._http, self._urls, self._token, self._seen = http, urls, token, seen
        self._socket, self._connections, self._watched_since = None, 0, {}
        self._turns = defaultdict(asyncio.Queue)
        self._answered = defaultdict(asyncio.Event)
        self._unanswered = {}

    async def turn(self, agent_id, match_id, after):
        while True:
            try:
                async with asyncio.timeout(PATIENCE):
                    turn = await self._turns[match_id].get()
            except TimeoutError:
                turn = await self._missed_ending(agent_id, match_id)
            if turn and (turn["result"] or turn["view"]["turnNumber"] > after):
                return turn

    async def send(self, command):
        answered = self._answered[command["commandId"]]
        answered.clear()
        frame = self._unanswered[command["commandId"]] = json.dumps(command).encode()
        while not answered.is_set():
            if self._socket:
                self._socket.send(frame)
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE):
                    await answered.wait()

    async def listen(self):
        for url in itertools.cycle(self._urls):
            with suppress(OSError, EOFError):
                async with asyncio.timeout(PATIENCE):
                    self._socket = await BareSocket.open(url, self._token)
                self._connections += 1
                for frame in self._unanswered.values():
                    self._socket.send(frame)
                with closing(self._socket):
                    await self._read()
            self._socket = None
            await asyncio.sleep(0.1)

    async def _read(self):
        pinging = asyncio.create_task(self._ping(self._socket))
        try:
            while True:
                async with asyncio.timeout(PATIENCE):
                    text = await self._socket.receive()
                if text:
                    self._hear(json.loads(text))
        finally:
            pinging.cancel()

    async def _ping(self, socket):
        while True:
            await asyncio.sleep(PATIENCE / 4)
            socket.send(b"", PING)

    def _hear(self, frame):
        if turn := frame.get("turn"):
            self._watched_since.setdefault(turn["matchId"], self._connections)
            self._turns[turn["matchId"]].put_nowait(turn)
        elif receipt := frame.get("receipt"):
            self._seen.receipts[receipt["agentId"], receipt["commandId"]].append(receipt)
            self._unanswered.pop(receipt["commandId"], None)
            self._answered[receipt["commandId"]].set()
        elif frame["problem"]["status"] != 503:
            self._seen.surprises.append(f"a socket was sent {frame}")

    async def _missed_ending(self, agent_id, match_id):
        """The last turn of a match that ended between two connections, if this one did."""
        if self._watched_since.get(match_id) == self._connections:
            return None
        query = {"match": match_id, "wait": 0}
        answer = await self._http.request(agent_id, "GET", "/v1/turns", params=query)
        return next((turn for turn in answer["turns"] if turn["result"]), None)


class KafkaLine:
    """Commands go to their topic. Turns and receipts come from the shared topics, or inboxes."""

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
            owner = record.topic.partition(".inbox.")[2]
            if owner and message["agentId"] != owner:
                self._seen.surprises.append(f"{owner}'s inbox held {message}")
            if message["agentId"] not in self._tokens:
                continue
            if record.topic.endswith(".turns") or ("kind", b"turn") in record.headers:
                self._turns[message["agentId"], message["matchId"]].put_nowait(message)
            else:
                key = message["agentId"], message["commandId"]
                self._seen.receipts[key].append(message)
                self._answered[key].set()


@asynccontextmanager
async def open_lines(cluster, urls, partitions, tokens, seen):
    """Each agent's line, by how its name begins. The shared topics bring everyone's receipts."""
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
        AIOKafkaConsumer(**options, auto_offset_reset="earliest") as inbox_consumer,
    ):
        topics = [f"{cluster.prefix}.{name}" for name in ("turns", "receipts")]
        consumer.assign([TopicPartition(t, number) for t in topics for number in range(partitions)])
        owners = [name for name in tokens if name.startswith("inbox")]
        inboxes = [await asyncio.to_thread(cluster.cli, "agent", "inbox", name) for name in owners]
        inbox_consumer.assign([TopicPartition(topic, 0) for topic in inboxes])
        http = HttpLine(client, urls, tokens, seen)
        kafka, inbox = (KafkaLine(producer, cluster.prefix, tokens, seen) for _ in range(2))
        sockets = {
            name: SocketLine(http, urls, token, seen)
            for name, token in tokens.items()
            if name.startswith("socket")
        }
        lines = {name: kafka if name.startswith("kafka") else http for name in tokens}
        jobs = [kafka.listen(consumer), inbox.listen(inbox_consumer)]
        listening = list(map(asyncio.create_task, jobs + [s.listen() for s in sockets.values()]))
        try:
            yield lines | dict.fromkeys(owners, inbox) | sockets
        finally:
            for task in [task for task in listening if not task.cancel()]:
                task.result()
