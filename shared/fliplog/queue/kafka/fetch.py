"""Fetching records, and getting past those that aiokafka cannot decode.

The broker accepts a header name that is not UTF-8. aiokafka raises at it, and drops the records
that it had already gathered from other partitions.
"""

from collections.abc import Mapping
from contextlib import suppress

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import IllegalStateError

from fliplog.errors import UnavailableError
from fliplog.runtime.wallclock import now

Fetched = dict[TopicPartition, list[ConsumerRecord]]

_MOST_STEPPED_OVER = 4


async def fetch(consumer: AIOKafkaConsumer, limit: int, wait: float) -> Fetched:
    """What is waiting. A record that cannot be decoded has the bytes at fault as its value."""
    starts = {}
    for assigned in consumer.assignment():
        with suppress(IllegalStateError):
            starts[assigned] = await consumer.position(assigned)
    try:
        fetched: Fetched = await consumer.getmany(timeout_ms=int(wait * 1000), max_records=limit)
    except UnicodeDecodeError as error:
        if starts.keys() != consumer.assignment():
            raise UnavailableError("partitions moved while a bad record was read") from error
        return await _fetch_singly(consumer, starts, limit)
    return fetched


async def _fetch_singly(
    consumer: AIOKafkaConsumer, starts: Mapping[TopicPartition, int], limit: int
) -> Fetched:
    for assigned, start in starts.items():
        consumer.seek(assigned, start)
    fetched: Fetched = {}
    share = max(1, limit // len(starts))
    for assigned, end in (await consumer.end_offsets(list(starts))).items():
        bad = 0
        for _ in range(share):
            offset = await consumer.position(assigned)
            if offset >= end or bad == _MOST_STEPPED_OVER:
                break
            try:
                record = await consumer.getone(assigned)
            except UnicodeDecodeError as error:
                consumer.seek(assigned, offset + 1)
                record, bad = _stand_in(assigned, offset, bytes(error.object)), bad + 1
            fetched.setdefault(assigned, []).append(record)
    return fetched


def _stand_in(assigned: TopicPartition, offset: int, value: bytes) -> ConsumerRecord:
    return ConsumerRecord(*assigned, offset, now(), 0, None, value, None, -1, len(value), ())
