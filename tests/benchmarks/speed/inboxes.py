"""Many agents' inboxes, read by one consumer as the shared topic is, with a count of each."""

from collections import Counter
from contextlib import asynccontextmanager

from aiokafka import AIOKafkaConsumer, TopicPartition

from fliplog.queue.contract import Message


class Inboxes:
    """A subscription to the turns in some inboxes. It reads their receipts too, and drops them.

    `read` counts the messages by agent, and `foreign` those that do not name their inbox's owner.
    """

    def __init__(self, consumer, owners):
        self._consumer, self._owners = consumer, owners
        self.read, self.foreign = Counter(), 0

    async def take(self, most, wait):
        turns = []
        while not turns:
            fetched = await self._consumer.getmany(timeout_ms=1000 * wait, max_records=2 * most)
            if not fetched:
                break
            for place, records in fetched.items():
                owner = self._owners[place.topic]
                named = f'"agentId":"{owner}"'.encode()
                self.read[owner] += len(records)
                for record in records:
                    self.foreign += named not in record.value
                    if ("kind", b"turn") in record.headers:
                        headers = {name: value.decode() for name, value in record.headers}
                        turns.append(Message(record.key.decode(), record.value, headers))
        return turns

    def done(self):
        """An inbox has no consumer group, and so no offset to commit."""


@asynccontextmanager
async def subscribe(broker, agent_ids):
    owners = {broker.inbox(agent_id): agent_id for agent_id in agent_ids}
    async with AIOKafkaConsumer(**broker.options(), auto_offset_reset="earliest") as consumer:
        consumer.assign([TopicPartition(topic, 0) for topic in owners])
        yield Inboxes(consumer, owners)
