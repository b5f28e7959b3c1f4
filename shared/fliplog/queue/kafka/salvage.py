"""Reading past a batch of records that cannot be decoded.

aiokafka's consumer raises at such a batch, and tells neither its partition nor where it ends. So
the same bytes are fetched again here, and decoded one batch at a time.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from aiokafka import AIOKafkaClient, ConsumerRecord, TopicPartition
from aiokafka.errors import CorruptRecordException, NotLeaderForPartitionError, for_code
from aiokafka.protocol.fetch import FetchRequest
from aiokafka.record.memory_records import MemoryRecords

from fliplog.queue.kafka.connection import Broker, close_with_timeout

_FETCH_BYTES = 1024 * 1024
_READ_UNCOMMITTED = 0


class Undecodable(ConsumerRecord):  # type: ignore[misc]
    """A placeholder for the rest of a bad batch, at its last offset. Its value is the cause."""


class BatchSalvager:
    """A slow reader that decodes one batch at a time. It connects on first use."""

    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._client: AIOKafkaClient | None = None

    async def read(self, source: TopicPartition, start: int, limit: int) -> list[ConsumerRecord]:
        """Up to `limit` of the records that a partition has now, from the offset `start`."""
        return list(islice(decode(await self._fetch(source, start), source, start), limit))

    async def close(self) -> None:
        if self._client:
            await close_with_timeout(self._client.close())

    async def _fetch(self, source: TopicPartition, start: int) -> bytes:
        if self._client is None:
            self._client = AIOKafkaClient(**self._broker.options())
            await self._client.bootstrap()
            await self._client.set_topics([source.topic])
        leader = self._client.cluster.leader_for_partition(source)
        if leader in (None, -1):
            raise NotLeaderForPartitionError(source)
        wanted = [(source.topic, [(source.partition, start, _FETCH_BYTES)])]
        request = FetchRequest(0, 0, _FETCH_BYTES, _READ_UNCOMMITTED, wanted)
        [(_, [(_, code, *_, batches)])] = (await self._client.send(leader, request)).topics
        if code:
            raise for_code(code)(source)
        return bytes(batches or b"")


def decode(fetched: bytes, source: TopicPartition, position: int) -> Iterator[ConsumerRecord]:
    """The records from `position` on, with an `Undecodable` for each batch that fails."""
    batches = MemoryRecords(fetched)
    while batches.has_next():
        # Until the checksum is known to hold, neither does the batch's claim of where it ends.
        end = position + 1
        try:
            batch = batches.next_batch()
            if not batch.validate_crc():
                raise CorruptRecordException("wrong checksum")
            end = max(end, batch.next_offset)
            for record in () if batch.is_control_batch else batch:
                if record.offset >= position:
                    yield _consumer_record(source, record)
        except UnicodeDecodeError as error:
            # The broker accepts a header name that is not UTF-8. It is refused as a value would be.
            yield _placeholder(ConsumerRecord, source, end - 1, bytes(error.object))
        except Exception as error:  # Each codec has exceptions of its own.
            yield _placeholder(Undecodable, source, end - 1, repr(error).encode())
        position = end


def _consumer_record(source: TopicPartition, record: Any) -> ConsumerRecord:
    stamp = record.timestamp, record.timestamp_type
    content = record.key, record.value
    return ConsumerRecord(*source, record.offset, *stamp, *content, None, -1, -1, record.headers)


def _placeholder(
    kind: type[ConsumerRecord], source: TopicPartition, offset: int, value: bytes
) -> ConsumerRecord:
    return kind(*source, offset, 0, 0, None, value, None, -1, len(value), ())
