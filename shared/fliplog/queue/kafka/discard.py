"""After a restore: removing what was asked and offered in a history that no longer exists."""

import asyncio

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, RecordsToDelete

from fliplog.errors import UsageError
from fliplog.queue.contract import Topic
from fliplog.queue.kafka.connection import Broker, close_with_timeout
from fliplog.queue.kafka.topics import ensure_topics

# An old turn is as harmful as an old command: a house bot would answer it.
_READERS: dict[Topic, str] = {"commands": "command-service", "turns": "bot-worker"}
_LEAVING_SECONDS = 8
"""Longer than the broker takes to notice that a member of a group was killed."""
_TO_THE_END = RecordsToDelete(before_offset=-1)


async def discard_pending(broker: Broker, partitions: int) -> None:
    """Empty the commands and turns topics, and place their readers at the end. Safe to repeat.

    Moving the offsets alone would not last: once they expire, reading starts from the beginning.
    """
    await ensure_topics(broker, partitions)
    admin = AIOKafkaAdminClient(**broker.options())
    try:
        async with broker.reaching(60):
            await admin.start()
            for group in _READERS.values():
                await _refuse_readers(admin, broker.name(group))
            for topic, group in _READERS.items():
                [described] = await admin.describe_topics([broker.name(topic)])
                every = [
                    TopicPartition(broker.name(topic), each["partition"])
                    for each in described["partitions"]
                ]
                ends = await admin.delete_records(dict.fromkeys(every, _TO_THE_END))
                await _place(broker, broker.name(group), ends)
    finally:
        await close_with_timeout(admin.close())


async def _refuse_readers(admin: AIOKafkaAdminClient, group: str) -> None:
    """This finds the services that hold no lock on the restored database."""
    for _ in range(2 * _LEAVING_SECONDS):
        [answer] = await admin.describe_consumer_groups([group])
        if not any(described["members"] for described in answer.to_object()["groups"]):
            return
        await asyncio.sleep(0.5)
    raise UsageError(
        f"Fliplog services are running in the Kafka group {group}. "
        "Stop them all, and run this again."
    )


async def _place(broker: Broker, group: str, offsets: dict[TopicPartition, int]) -> None:
    consumer = AIOKafkaConsumer(**broker.options(), group_id=group, enable_auto_commit=False)
    try:
        await consumer.start()
        consumer.assign(list(offsets))
        await consumer.commit(offsets)
    finally:
        await close_with_timeout(consumer.stop())
