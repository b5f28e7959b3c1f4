"""Reading all that the events topic still holds, in no group and a page at a time."""

from collections.abc import AsyncIterator

from aiokafka import AIOKafkaConsumer, TopicPartition

from fliplog.queue.kafka.connection import Broker, close_with_timeout
from fliplog.queue.kafka.salvage import BatchSalvager

PAGE_SIZE = 2000


async def published_events(broker: Broker) -> AsyncIterator[list[tuple[bytes, str | None]]]:
    """Yield pages of each message's value and `epoch` header. Raises UnavailableError.

    A batch that cannot be decoded is one message, whose value is no event.
    """
    reader = BatchSalvager(broker)
    try:
        for partition, offsets in (await _retained(broker)).items():
            offset = offsets.start
            while offset < offsets.stop:
                async with broker.deadline():
                    records = await reader.read(partition, offset, PAGE_SIZE)
                # A transaction's marker takes an offset, and is no record.
                offset = records[-1].offset + 1 if records else offset + 1
                yield [(each.value or b"", _epoch(dict(each.headers))) for each in records]
    finally:
        await reader.close()


async def _retained(broker: Broker) -> dict[TopicPartition, range]:
    consumer = AIOKafkaConsumer(**broker.options())
    try:
        async with broker.admin() as admin:
            await consumer.start()
            [found] = await admin.describe_topics([broker.name("events")])
            every = [TopicPartition(found["topic"], p["partition"]) for p in found["partitions"]]
            firsts = await consumer.beginning_offsets(every)
            ends = await consumer.end_offsets(every)
            return {each: range(firsts[each], ends[each]) for each in every}
    finally:
        await close_with_timeout(consumer.stop())


def _epoch(headers: dict[str, bytes | None]) -> str | None:
    epoch = headers.get("epoch")
    return epoch.decode() if epoch and epoch.isalnum() and len(epoch) <= 64 else None
