"""Writing to the agents' inboxes, in the background, so that no inbox can hold up play.

aiokafka's producer will not do: it asks the broker to make any topic that it names, and waits for
one that is missing. Here one request to each broker carries all that waits for its inboxes, and
each inbox succeeds or fails alone.
"""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import Collection, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from aiokafka import AIOKafkaClient, TopicPartition
from aiokafka.errors import TopicAuthorizationFailedError, UnknownTopicOrPartitionError, for_code
from aiokafka.protocol.produce import ProduceRequest
from aiokafka.record.default_records import DefaultRecordBatchBuilder

from fliplog.domain.match.timing import GRACE_MS
from fliplog.errors import UnavailableError
from fliplog.queue.contract import Delivery, InboxKind, Message
from fliplog.queue.kafka.connection import Broker, ignore_outcome
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import wait_for_event
from fliplog.runtime.logs import RateLimitedLog
from fliplog.runtime.stalls import Stalls

MAX_WAITING_MESSAGES = 5000
"""The messages that may wait for one inbox. Beyond that, the oldest is dropped."""
MAX_OUTAGE_SECONDS = 300.0
"""How long a message waits for an inbox that is unavailable."""
MAX_MISSING_SECONDS = 2.0
"""How long it waits for one that is missing or denied: a new topic takes a moment to be known."""
REQUEST_TIMEOUT_SECONDS = 5.0
"""How long a request waits for its answer, before every connection is made anew."""
_RETRY_SECONDS = 0.5
_LATE_SECONDS = GRACE_MS / 1000
"""How long a message may wait before its inbox counts as behind."""
_METADATA = -1
"""The key of a metadata request, among those that are keyed by their broker's id."""
_REPLICATION_MS = 1000
_BATCH_BYTES = 256 * 1024
_ALL_REPLICAS = -1
_ABSENT = (UnknownTopicOrPartitionError.__name__, TopicAuthorizationFailedError.__name__)

_drops = RateLimitedLog("inbox messages dropped")


class _Copy(NamedTuple):
    message: Message
    kind: bytes
    delivery: Delivery
    since: float


@dataclass
class _Inbox:
    """What waits for one inbox. Only one request at a time carries any of it, to keep its order."""

    partition: TopicPartition
    waiting: deque[_Copy] = field(default_factory=deque)
    sending: list[_Copy] = field(default_factory=list)
    retry_at: float = 0
    absent: bool = False

    def is_late(self, at: float) -> bool:
        oldest = self.sending or self.waiting
        return bool(oldest) and not self.absent and at - oldest[0].since > _LATE_SECONDS

    def next_batch(self) -> bytes:
        """Move what fits in one batch from `waiting` to `sending`, and encode it."""
        batch = DefaultRecordBatchBuilder(2, 0, 0, -1, -1, -1, _BATCH_BYTES)
        at = now()
        while self.waiting:
            message, kind, _, _ = self.waiting[0]
            headers = [(name, value.encode()) for name, value in message.headers.items()]
            headers.append(("kind", kind))
            offset = len(self.sending)
            if batch.append(offset, at, message.key.encode(), message.value, headers) is None:
                break
            self.sending.append(self.waiting.popleft())
        return bytes(batch.build())

    def acknowledge(self) -> None:
        for copy in self.sending:
            copy.delivery.pending -= 1
        self.sending, self.absent = [], False

    def fail(self, cause: str) -> None:
        """Schedule a retry, and drop the messages that have waited too long."""
        at, dropped = time.monotonic(), 0
        self.waiting.extendleft(reversed(self.sending))
        self.sending, self.retry_at = [], at + _RETRY_SECONDS
        self.absent = cause in _ABSENT
        oldest = at - (MAX_MISSING_SECONDS if self.absent else MAX_OUTAGE_SECONDS)
        while self.waiting and self.waiting[0].since < oldest:
            self.waiting.popleft().delivery.pending -= 1
            dropped += 1
        if dropped:
            _drops.info(topic=self.partition.topic, count=dropped, cause=cause)


class InboxWriter:
    """The writer of all inboxes. It connects on first use, and a slow write is a stall."""

    def __init__(self, broker: Broker, stalls: Stalls) -> None:
        self._broker, self._stalls = broker, stalls
        self._inboxes: dict[str, _Inbox] = {}
        self._requests: dict[int, asyncio.Task[None]] = {}
        self._changed = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._refreshed_at = 0.0

    def put(self, kind: InboxKind, messages: Sequence[tuple[str, Message]]) -> Delivery:
        delivery, header, at = Delivery(len(messages)), kind.encode(), time.monotonic()
        for agent_id, message in messages:
            if (inbox := self._inboxes.get(agent_id)) is None:
                partition = TopicPartition(self._broker.inbox(agent_id), 0)
                inbox = self._inboxes[agent_id] = _Inbox(partition)
            inbox.waiting.append(_Copy(message, header, delivery, at))
            if len(inbox.waiting) > MAX_WAITING_MESSAGES:
                inbox.waiting.popleft().delivery.pending -= 1
                _drops.info(topic=inbox.partition.topic, count=1, cause="too many wait")
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._run())
        self._changed.set()
        return delivery

    def is_behind(self) -> bool:
        at = time.monotonic()
        return any(inbox.is_late(at) for inbox in self._inboxes.values())

    async def close(self) -> None:
        """Give what waits a second to leave, and disconnect."""
        task, self._task = self._task, None
        if task is None:
            return
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                while any(each.waiting or each.sending for each in self._inboxes.values()):
                    await asyncio.sleep(0.01)
        task.cancel()
        await asyncio.wait([task])

    async def _run(self) -> None:
        while True:
            try:
                # A client that names no topic learns of them all, and has none made.
                async with self._broker.client() as client:
                    await self._serve(client)
            except UnavailableError as error:
                for inbox in self._inboxes.values():
                    inbox.fail(str(error))
                await asyncio.sleep(_RETRY_SECONDS)

    async def _serve(self, client: AIOKafkaClient) -> None:
        """Write until a request meets silence: aiokafka would go on using that connection."""
        try:
            while True:
                self._changed.clear()
                for node in [node for node, request in self._requests.items() if request.done()]:
                    self._requests.pop(node).result()
                for leader, inboxes in self._due(client).items():
                    self._start(leader, self._send(client, leader, inboxes))
                await wait_for_event(self._changed, _RETRY_SECONDS)
        finally:
            for request in self._requests.values():
                request.cancel()
            self._requests.clear()

    def _start(self, node: int, request: Coroutine[None, None, None]) -> None:
        task = self._requests[node] = asyncio.create_task(request)
        task.add_done_callback(ignore_outcome)
        task.add_done_callback(lambda _: self._changed.set())

    def _due(self, client: AIOKafkaClient) -> dict[int, list[_Inbox]]:
        """The inboxes that can be written now, by their leader."""
        due, at = defaultdict(list), time.monotonic()
        for inbox in self._inboxes.values():
            if not inbox.waiting or inbox.sending or inbox.retry_at > at:
                continue
            leader = client.cluster.leader_for_partition(inbox.partition)
            if leader in (None, -1):
                inbox.fail(_ABSENT[0] if leader is None else "no leader")
                self._refresh(client)
            elif leader not in self._requests:
                due[leader].append(inbox)
        return due

    async def _send(self, client: AIOKafkaClient, leader: int, inboxes: list[_Inbox]) -> None:
        batches = [(each.partition.topic, [(0, each.next_batch())]) for each in inboxes]
        try:
            async with self._broker.deadline(REQUEST_TIMEOUT_SECONDS):
                request = ProduceRequest(None, _ALL_REPLICAS, _REPLICATION_MS, batches)
                answer = await client.send(leader, request)
            failures = {t: for_code(code).__name__ for t, [(_, code, *_)] in answer.topics if code}
        except UnavailableError as error:
            if isinstance(error.__cause__, TimeoutError):
                raise
            failures = {topic: str(error) for topic, _ in batches}
        for inbox in inboxes:
            if cause := failures.get(inbox.partition.topic):
                inbox.fail(cause)
                self._refresh(client)
            else:
                waited_ms = round(1000 * (time.monotonic() - inbox.sending[0].since))
                self._stalls.waited_since(now() - waited_ms)
                inbox.acknowledge()

    def _refresh(self, client: AIOKafkaClient) -> None:
        at = time.monotonic()
        if at - self._refreshed_at > _RETRY_SECONDS and _METADATA not in self._requests:
            self._refreshed_at = at
            self._start(_METADATA, self._read_leaders(client))

    async def _read_leaders(self, client: AIOKafkaClient) -> None:
        async with self._broker.deadline(REQUEST_TIMEOUT_SECONDS):
            await client.force_metadata_update()


async def unwritable_topics(broker: Broker, topics: Collection[str]) -> list[str]:
    """The topics that we may not write to. This writes nothing.

    It names a partition that no topic has: a broker checks the right before the partition.
    """
    async with broker.client() as client, broker.deadline():
        nowhere = [(topic, [(2**31 - 1, b"")]) for topic in topics]
        request = ProduceRequest(None, _ALL_REPLICAS, _REPLICATION_MS, nowhere)
        answer = await client.send(client.get_random_node(), request)
    refused = TopicAuthorizationFailedError.errno
    return sorted(topic for topic, [(_, code, *_)] in answer.topics if code == refused)
