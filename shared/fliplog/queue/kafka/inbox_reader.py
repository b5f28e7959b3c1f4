"""Reading one agent's inbox, with no consumer group.

aiokafka's consumer will not do: it asks the broker to make any topic that it names, and an inbox
that was made so would stay empty.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiokafka import AIOKafkaClient, TopicPartition
from aiokafka.errors import LeaderNotAvailableError, for_code
from aiokafka.protocol.fetch import FetchRequest
from aiokafka.protocol.offset import OffsetRequest

from fliplog.queue.contract import Message
from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.salvage import decode
from fliplog.queue.kafka.subscription import message_of
from fliplog.runtime.clock import now

_FETCH_BYTES = 1024 * 1024
_WAIT_MS = 1000
_NO_REPLICA = _THE_END = -1
_READ_UNCOMMITTED = 0


class InboxReader:
    """A reader of an inbox. After an UnavailableError, open another."""

    def __init__(self, broker: Broker, client: AIOKafkaClient, inbox: TopicPartition) -> None:
        self._broker, self._client, self._inbox = broker, client, inbox
        self._position = 0

    async def since(self, at: int) -> list[Message]:
        """The messages from a time until now. Call it first: `take` goes on from there."""
        end, first = await self._offset(_THE_END), await self._offset(at)
        self._position, messages = end if first < 0 else first, []
        while self._position < end:
            messages += await self.take()
        return messages

    async def take(self) -> list[Message]:
        """The next messages, waiting at most a second for the first."""
        wanted = [(self._inbox.topic, [(0, self._position, _FETCH_BYTES)])]
        async with self._broker.deadline():
            request = FetchRequest(_WAIT_MS, 1, _FETCH_BYTES, _READ_UNCOMMITTED, wanted)
            answer = await self._client.send(self._leader(), request)
            [(_, [(_, code, *_, batches)])] = answer.topics
            if code:
                raise for_code(code)(self._inbox.topic)
        records, at = list(decode(bytes(batches or b""), self._inbox, self._position)), now()
        if records:
            self._position = records[-1].offset + 1
        elif batches:
            self._position += 1  # A transaction's marker takes an offset, and is no record.
        return [message_of(record, at) for record in records]

    async def _offset(self, at: int) -> int:
        """The offset of the first message at or after a time, or -1 if there is none."""
        async with self._broker.deadline():
            wanted = [(self._inbox.topic, [(0, at)])]
            request = OffsetRequest(_NO_REPLICA, _READ_UNCOMMITTED, wanted)
            answer = await self._client.send(self._leader(), request)
            [(_, [(_, code, _, offset, *_)])] = answer.topics
            if code:
                raise for_code(code)(self._inbox.topic)
        return int(offset)

    def _leader(self) -> int:
        leader = self._client.cluster.leader_for_partition(self._inbox)
        if leader in (None, -1):
            raise LeaderNotAvailableError(self._inbox.topic)
        return int(leader)


@asynccontextmanager
async def read_inbox(broker: Broker, agent_id: str) -> AsyncIterator[InboxReader | None]:
    """A reader of an agent's inbox, or None if it has none that we may see."""
    async with broker.client() as client:
        inbox = TopicPartition(broker.inbox(agent_id), 0)
        exists = client.cluster.partitions_for_topic(inbox.topic)
        yield InboxReader(broker, client, inbox) if exists else None
