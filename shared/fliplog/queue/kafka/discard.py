"""Discarding the commands and turns of a history that a restored backup has undone."""

import asyncio

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, RecordsToDelete

from fliplog.errors import UsageError
from fliplog.queue.kafka.connection import Broker, close_with_timeout
from fliplog.queue.kafka.topics import GROUP_OF, ensure_topics

_LEAVING_SECONDS = 8
"""Longer than the broker takes to notice that a member of a group was killed."""
_TO_THE_END = RecordsToDelete(before_offset=-1)


async def discard_pending(broker: Broker, partitions: int) -> None:
    """Empty the commands and turns topics, and place their readers at the end. Safe to repeat.

    An old turn is as harmful as an old command: a house bot would answer it.
    Moving the offsets alone would not last: once they expire, reading starts from the beginning.
    """
    await ensure_topics(broker, partitions)
    async with broker.admin(60) as admin:
        for group in GROUP_OF.values():
            await _check_no_members(admin, broker.name(group))
        for topic, group in GROUP_OF.items():
            [found] = await admin.describe_topics([broker.name(topic)])
            every = [TopicPartition(found["topic"], p["partition"]) for p in found["partitions"]]
            ends = await admin.delete_records(dict.fromkeys(every, _TO_THE_END))
            await _commit(broker, broker.name(group), ends)


async def _check_no_members(admin: AIOKafkaAdminClient, group: str) -> None:
    """Refuse running services, which may hold no lock on the restored database."""
    for _ in range(2 * _LEAVING_SECONDS):
        [answer] = await admin.describe_consumer_groups([group])
        if not any(described["members"] for described in answer.to_object()["groups"]):
            return
        await asyncio.sleep(0.5)
    raise UsageError(
        f"Fliplog services are running in the Kafka group {group}. "
        "Stop them all, and run this again."
    )


async def _commit(broker: Broker, group: str, offsets: dict[TopicPartition, int]) -> None:
    consumer = AIOKafkaConsumer(**broker.options(), group_id=group, enable_auto_commit=False)
    try:
        await consumer.start()
        consumer.assign(list(offsets))
        await consumer.commit(offsets)
    finally:
        await close_with_timeout(consumer.stop())
