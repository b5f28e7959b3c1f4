"""How far the services' consumer groups are behind, as the broker has it."""

from contextlib import suppress

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import GroupCoordinatorNotAvailableError

from fliplog.errors import UnavailableError
from fliplog.queue.kafka.connection import Broker, close_with_timeout

_TOPIC_OF = {"command-service": "commands", "bot-worker": "turns"}


async def backlog(broker: Broker) -> dict[str, int]:
    """The messages past each group's committed offsets. It joins no group, and makes no topic."""
    admin, consumer = AIOKafkaAdminClient(**broker.options()), AIOKafkaConsumer(**broker.options())
    try:
        async with broker.reaching():
            await admin.start()
            await consumer.start()
            sizes = {t["topic"]: len(t["partitions"]) for t in await admin.describe_topics()}
            waiting = {}
            for group, topic in _TOPIC_OF.items():
                if (name := broker.name(topic)) not in sizes:
                    raise UnavailableError(f"The topic {name} is missing, or hidden by an ACL")
                partitions = [TopicPartition(name, number) for number in range(sizes[name])]
                done = await _committed(admin, broker.name(group))
                firsts = await consumer.beginning_offsets(partitions)
                ends = await consumer.end_offsets(partitions)
                # With no offset yet, commands are read from the first and turns from the end.
                starts = (firsts if topic == "commands" else ends) | done
                waiting[group] = sum(max(0, ends[p] - max(starts[p], firsts[p])) for p in ends)
            return waiting
    finally:
        await close_with_timeout(consumer.stop())
        await close_with_timeout(admin.close())


async def _committed(admin: AIOKafkaAdminClient, group: str) -> dict[TopicPartition, int]:
    # A new cluster has no coordinator until its first group forms.
    with suppress(GroupCoordinatorNotAvailableError):
        offsets = await admin.list_consumer_group_offsets(group)
        return {partition: committed.offset for partition, committed in offsets.items()}
    return {}
