"""Reading one topic from Kafka, and committing only what has been dealt with."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import CommitFailedError, IllegalStateError, UnknownTopicOrPartitionError

from fliplog.errors import UnavailableError
from fliplog.queue.contract import Message
from fliplog.queue.kafka.connection import Broker, close_with_timeout
from fliplog.queue.kafka.fetch import fetch
from fliplog.runtime.wallclock import now

_LOG_APPEND_TIME = 1
_UPKEEP_SECONDS = 1.0


class KafkaSubscription:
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
        self._in_hand: dict[int, int] = {}
        self._taken: dict[int, int] = {}
        self._uncommitted: dict[int, int] = {}
        self._starts_at_end = bool(group) and not earliest
        self._upkeep: asyncio.Task[None] | None = None

    async def start(self) -> None:
        consumer = self._consumer
        # Joining may have to outwait the session of a member that was killed.
        async with self._broker.reaching(30):
            consumer.subscribe([self._topic])
            await consumer.start()
            self._check_topic()
            for assigned in consumer.assignment():
                with suppress(IllegalStateError):
                    await consumer.position(assigned)
            if self._starts_at_end:
                await self._anchor()
        self._upkeep = asyncio.create_task(self._keep_up())

    async def close(self) -> None:
        if self._upkeep:
            self._upkeep.cancel()
            await close_with_timeout(self._upkeep)
            await close_with_timeout(self._commit())
        await close_with_timeout(self._consumer.stop())

    @property
    def partitions(self) -> Collection[int]:
        return [assigned.partition for assigned in self._consumer.assignment()]

    async def take(self, limit: int, wait: float) -> list[Message]:
        if self._upkeep and self._upkeep.done():
            self._upkeep.result()
        async with self._broker.reaching(wait + 30):
            fetched = await fetch(self._consumer, limit, wait)
        messages: list[Message] = []
        read_at = now()
        for assigned, records in fetched.items():
            self._in_hand.setdefault(assigned.partition, records[0].offset)
            self._taken[assigned.partition] = records[-1].offset + 1
            messages += [_message(record, read_at) for record in records]
        return messages

    def done(self, keeping: Sequence[Message] = ()) -> None:
        self._in_hand.clear()
        self._uncommitted.update(self._taken)
        self._taken = {m.partition: self._taken.get(m.partition, m.offset) for m in keeping}
        for message in keeping:
            held = self._uncommitted.get(message.partition, message.offset)
            self._uncommitted[message.partition] = min(held, message.offset)

    async def caught_up(self) -> Collection[int]:
        consumer = self._consumer
        async with self._broker.reaching():
            ends = await consumer.end_offsets(list(consumer.assignment()))
            level = []
            for assigned, end in ends.items():
                # A partition that goes to another member meanwhile is no failure.
                with suppress(IllegalStateError):
                    while await self._behind(assigned, end):
                        await asyncio.sleep(0.01)
                    level.append(assigned)
        return [assigned.partition for assigned in level if assigned in consumer.assignment()]

    async def _behind(self, assigned: TopicPartition, end: int) -> bool:
        position: int = await self._consumer.position(assigned)
        return min(position, self._in_hand.get(assigned.partition, position)) < end

    async def _keep_up(self) -> None:
        """Commit in the background: a late commit costs a redelivery, which changes nothing."""
        while True:
            await asyncio.sleep(_UPKEEP_SECONDS)
            await self._commit()

    async def _anchor(self) -> None:
        """Commit where a new group began, or the next member would skip to the end again."""
        consumer = self._consumer
        with suppress(CommitFailedError, IllegalStateError):
            starts = {at: await consumer.position(at) for at in consumer.assignment()}
            if new := {at: starts[at] for at in starts if await consumer.committed(at) is None}:
                await consumer.commit(new)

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


def _message(record: Any, read_at: int) -> Message:
    return Message(
        key=(record.key or b"").decode(errors="replace"),
        value=record.value,
        headers={name: (value or b"").decode("latin-1") for name, value in record.headers},
        at=record.timestamp if record.timestamp_type == _LOG_APPEND_TIME else read_at,
        partition=record.partition,
        offset=record.offset,
    )
