"""Reading one topic from Kafka, and committing only what has been dealt with."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import suppress

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import CommitFailedError, IllegalStateError, UnknownTopicOrPartitionError

from fliplog.errors import UnavailableError
from fliplog.queue.contract import Message
from fliplog.queue.kafka.connection import Broker, close_with_timeout
from fliplog.runtime.wallclock import now

_LOG_APPEND_TIME = 1
_COMMIT_SECONDS = 1.0
_MOST_UNDECODABLE = 4

_Fetched = dict[TopicPartition, list[ConsumerRecord]]


class KafkaSubscription:
    """A `Subscription` on one aiokafka consumer."""

    def __init__(self, broker: Broker, topic: str, group: str | None, earliest: bool) -> None:
        self._broker, self._topic, self._group = broker, topic, group
        self._consumer = AIOKafkaConsumer(
            **broker.options(),
            group_id=group,
            enable_auto_commit=False,
            auto_offset_reset="earliest" if earliest else "latest",
            session_timeout_ms=6000,
            heartbeat_interval_ms=1000,
            metadata_max_age_ms=5000,
        )
        self._first_pending: dict[int, int] = {}
        self._taken: dict[int, int] = {}
        self._uncommitted: dict[int, int] = {}
        self._starts_at_end = bool(group) and not earliest
        self._committer: asyncio.Task[None] | None = None

    async def start(self) -> None:
        consumer = self._consumer
        # Joining may have to outwait the session of a member that was killed.
        async with self._broker.reaching(30):
            consumer.subscribe([self._topic])
            await consumer.start()
            self._check_topic()
            starts = await self._positions()
            if self._starts_at_end:
                # Commit where a new group began, or the next member would skip to the end again.
                with suppress(CommitFailedError, IllegalStateError):
                    if new := {p: starts[p] for p in starts if await consumer.committed(p) is None}:
                        await consumer.commit(new)
        self._committer = asyncio.create_task(self._keep_committing())

    async def close(self) -> None:
        if self._committer:
            self._committer.cancel()
            await close_with_timeout(self._committer)
            await close_with_timeout(self._commit())
        await close_with_timeout(self._consumer.stop())

    @property
    def partitions(self) -> Collection[int]:
        return [assigned.partition for assigned in self._consumer.assignment()]

    async def take(self, limit: int, wait: float) -> list[Message]:
        if self._committer and self._committer.done():
            self._committer.result()
        async with self._broker.reaching(wait + 30):
            fetched = await self._fetch(limit, wait)
        read_at = now()
        for assigned, records in fetched.items():
            self._first_pending.setdefault(assigned.partition, records[0].offset)
            self._taken[assigned.partition] = records[-1].offset + 1
        return [_message(record, read_at) for records in fetched.values() for record in records]

    def done(self, keeping: Sequence[Message] = ()) -> None:
        self._first_pending.clear()
        self._uncommitted.update(self._taken)
        self._taken = {m.partition: self._taken.get(m.partition, m.offset) for m in keeping}
        for message in keeping:
            held = self._uncommitted.get(message.partition, message.offset)
            self._uncommitted[message.partition] = min(held, message.offset)

    async def caught_up(self) -> Collection[int]:
        consumer = self._consumer
        async with self._broker.reaching():
            ends = await consumer.end_offsets(list(consumer.assignment()))
            reached = []
            for assigned, end in ends.items():
                # A partition that goes to another member meanwhile is no failure.
                with suppress(IllegalStateError):
                    while await self._behind(assigned, end):
                        await asyncio.sleep(0.01)
                    reached.append(assigned)
        return [assigned.partition for assigned in reached if assigned in consumer.assignment()]

    async def _positions(self) -> dict[TopicPartition, int]:
        positions = {}
        for assigned in self._consumer.assignment():
            with suppress(IllegalStateError):
                positions[assigned] = await self._consumer.position(assigned)
        return positions

    async def _fetch(self, limit: int, wait: float) -> _Fetched:
        """Fetch records. One that cannot be decoded has the bytes at fault as its value.

        The broker accepts a header name that is not UTF-8. aiokafka raises at it, and drops the
        records that it had already gathered from other partitions, so we read again singly.
        """
        consumer, starts = self._consumer, await self._positions()
        with suppress(UnicodeDecodeError):
            return dict(await consumer.getmany(timeout_ms=int(wait * 1000), max_records=limit))
        if starts.keys() != consumer.assignment():
            raise UnavailableError("partitions moved while a bad record was read")
        for assigned, start in starts.items():
            consumer.seek(assigned, start)
        fetched: _Fetched = {}
        for assigned, end in (await consumer.end_offsets(list(starts))).items():
            bad = 0
            for _ in range(max(1, limit // len(starts))):
                offset = await consumer.position(assigned)
                if offset >= end or bad == _MOST_UNDECODABLE:
                    break
                try:
                    record = await consumer.getone(assigned)
                except UnicodeDecodeError as error:
                    consumer.seek(assigned, offset + 1)
                    record, bad = _stand_in(assigned, offset, bytes(error.object)), bad + 1
                fetched.setdefault(assigned, []).append(record)
        return fetched

    async def _behind(self, assigned: TopicPartition, end: int) -> bool:
        position: int = await self._consumer.position(assigned)
        return min(position, self._first_pending.get(assigned.partition, position)) < end

    async def _keep_committing(self) -> None:
        """Commit in the background: a late commit costs a redelivery, which changes nothing."""
        while True:
            await asyncio.sleep(_COMMIT_SECONDS)
            await self._commit()

    async def _commit(self) -> None:
        ours, pending, self._uncommitted = self.partitions, self._uncommitted, {}
        offsets = {TopicPartition(self._topic, p): at for p, at in pending.items() if p in ours}
        async with self._broker.reaching():
            self._check_topic()
            if offsets and self._group:
                with suppress(CommitFailedError, IllegalStateError):
                    await self._consumer.commit(offsets)

    def _check_topic(self) -> None:
        if not self._consumer.partitions_for_topic(self._topic):
            cause = UnknownTopicOrPartitionError(self._topic)
            raise UnavailableError(f"the topic {self._topic} is missing") from cause


def _message(record: ConsumerRecord, read_at: int) -> Message:
    return Message(
        key=(record.key or b"").decode(errors="replace"),
        value=record.value,
        headers={name: (value or b"").decode("latin-1") for name, value in record.headers},
        at=record.timestamp if record.timestamp_type == _LOG_APPEND_TIME else read_at,
        partition=record.partition,
        offset=record.offset,
    )


def _stand_in(assigned: TopicPartition, offset: int, value: bytes) -> ConsumerRecord:
    return ConsumerRecord(*assigned, offset, now(), 0, None, value, None, -1, len(value), ())
