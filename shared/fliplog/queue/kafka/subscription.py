"""Reading one topic from Kafka, and committing only what has been dealt with."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import (
    CommitFailedError,
    CorruptRecordException,
    IllegalStateError,
    KafkaError,
    UnknownTopicOrPartitionError,
    UnsupportedCodecError,
)

from fliplog.errors import UnavailableError
from fliplog.queue.contract import Message
from fliplog.queue.kafka.connection import Broker, close_with_timeout
from fliplog.queue.kafka.markers import BrokerClock, is_marker, new_marker
from fliplog.queue.kafka.salvage import BatchSalvager, Undecodable
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import wait_for_event

_LOG_APPEND_TIME = 1
_COMMIT_SECONDS = 1.0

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
        self._salvager = BatchSalvager(broker)
        self._first_pending: dict[int, int] = {}
        self._taken: dict[int, int] = {}
        self._uncommitted: dict[int, int] = {}
        self._starts_at_end = bool(group) and not earliest
        self._committer: asyncio.Task[None] | None = None

    async def start(self) -> None:
        consumer = self._consumer
        self._broker.watchdog.watch(consumer._client)
        # Joining may have to outwait the session of a member that was killed.
        async with self._broker.deadline(30):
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
        self._broker.watchdog.forget(self._consumer._client)
        await close_with_timeout(self._consumer.stop())
        await self._salvager.close()

    @property
    def partitions(self) -> Collection[int]:
        return [assigned.partition for assigned in self._consumer.assignment()]

    async def take(self, limit: int, wait: float) -> list[Message]:
        if self._committer and self._committer.done():
            self._committer.result()
        async with self._broker.deadline(wait + 30):
            fetched = await self._fetch(limit, wait)
        return [
            message
            for assigned, records in fetched.items()
            for message in self._hand_out(assigned.partition, records)
        ]

    def done(self, keeping: Sequence[Message] = ()) -> None:
        self._first_pending.clear()
        self._uncommitted.update(self._taken)
        self._taken = {m.partition: self._taken.get(m.partition, m.offset) for m in keeping}
        for message in keeping:
            held = self._uncommitted.get(message.partition, message.offset)
            self._uncommitted[message.partition] = min(held, message.offset)

    async def caught_up(self) -> Collection[int]:
        consumer = self._consumer
        async with self._broker.deadline():
            ends = await consumer.end_offsets(list(consumer.assignment()))
            reached = []
            for assigned, end in ends.items():
                # A partition that goes to another member meanwhile is no failure.
                with suppress(IllegalStateError):
                    while await self._behind(assigned, end):
                        await asyncio.sleep(0.01)
                    reached.append(assigned)
        return [assigned.partition for assigned in reached if assigned in consumer.assignment()]

    def _hand_out(self, partition: int, records: list[ConsumerRecord]) -> list[Message]:
        """Note a partition's records as taken, and return those that the reader is to see."""
        self._first_pending.setdefault(partition, records[0].offset)
        self._taken[partition] = records[-1].offset + 1
        read_at = now()
        return [message_of(record, read_at) for record in records]

    async def _positions(self) -> dict[TopicPartition, int]:
        positions = {}
        for assigned in self._consumer.assignment():
            with suppress(IllegalStateError):
                positions[assigned] = await self._consumer.position(assigned)
        return positions

    async def _fetch(self, limit: int, wait: float) -> _Fetched:
        """Fetch records, with a stand-in for each batch that cannot be decoded."""
        starts = await self._positions()
        try:
            return dict(
                await self._consumer.getmany(timeout_ms=int(wait * 1000), max_records=limit)
            )
        except (CorruptRecordException, UnsupportedCodecError):
            return await self._salvage(starts, limit)
        except KafkaError:
            raise
        except Exception:  # Each codec has exceptions of its own.
            return await self._salvage(starts, limit)

    async def _salvage(self, starts: dict[TopicPartition, int], limit: int) -> _Fetched:
        """Read every partition again: in raising, aiokafka drops what it had from the others."""
        share = max(1, limit // max(1, len(starts)))
        fetched = {p: await self._salvager.read(p, start, share) for p, start in starts.items()}
        if starts.keys() != self._consumer.assignment():
            raise UnavailableError("partitions moved while a bad record was read")
        for assigned, records in fetched.items():
            self._consumer.seek(assigned, records[-1].offset + 1 if records else starts[assigned])
        return {assigned: records for assigned, records in fetched.items() if records}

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
        async with self._broker.deadline():
            self._check_topic()
            if offsets and self._group:
                with suppress(CommitFailedError, IllegalStateError):
                    await self._consumer.commit(offsets)

    def _check_topic(self) -> None:
        if not self._consumer.partitions_for_topic(self._topic):
            cause = UnknownTopicOrPartitionError(self._topic)
            raise UnavailableError(f"the topic {self._topic} is missing") from cause


class CommandSubscription(KafkaSubscription):
    """A subscription to the commands topic, whose `caught_up` is proven by markers.

    `write` puts a message on each of some partitions, and waits for all in-sync replicas.
    """

    def __init__(
        self,
        broker: Broker,
        group: str | None,
        write: Callable[[Message, Collection[int]], Awaitable[None]],
        clock: BrokerClock,
    ) -> None:
        super().__init__(broker, broker.name("commands"), group, earliest=True)
        self._write, self._clock = write, clock
        # For each awaited marker: when it was sent, and its offset in each partition that gave it.
        self._read_back: dict[bytes, tuple[int, dict[int, int]]] = {}
        self._progress = asyncio.Event()

    def done(self, keeping: Sequence[Message] = ()) -> None:
        super().done(keeping)
        self._progress.set()

    async def caught_up(self) -> Collection[int]:
        marker, marked = new_marker(), set(self.partitions)
        self._clock.keep_only(marked)
        _, offsets = self._read_back[marker.key.encode()] = now(), {}
        try:
            await self._write(marker, marked)
            async with self._broker.deadline():
                while True:
                    # A partition that goes to another member meanwhile is no failure.
                    marked.intersection_update(self.partitions)
                    if all(p in offsets and self._is_done(p, offsets[p]) for p in marked):
                        return marked
                    self._progress.clear()
                    await wait_for_event(self._progress, 0.1)
        finally:
            del self._read_back[marker.key.encode()]

    def _is_done(self, partition: int, before: int) -> bool:
        return self._first_pending.get(partition, before) >= before

    def _hand_out(self, partition: int, records: list[ConsumerRecord]) -> list[Message]:
        commands, end, read_at = [], records[-1].offset + 1, now()
        for record in records:
            is_stamped = record.timestamp_type == _LOG_APPEND_TIME
            if not is_marker(record):
                at = self._clock.entered_at(partition, record.timestamp, read_at)
                commands.append(message_of(record, at if is_stamped else read_at))
            elif record.key in self._read_back:
                sent_at, offsets = self._read_back[record.key]
                if offsets.setdefault(partition, record.offset) == record.offset and is_stamped:
                    self._clock.note_marker(partition, sent_at, record.timestamp, read_at)
                self._progress.set()
        if commands:
            self._first_pending.setdefault(partition, commands[0].offset)
        if commands or partition in self._taken:
            self._taken[partition] = end
        else:
            # Only markers, with nothing unfinished before them: no `done` will come for these.
            self._uncommitted[partition] = end
        return commands


def message_of(record: ConsumerRecord, at: int) -> Message:
    return Message(
        key=(record.key or b"").decode(errors="replace"),
        value=record.value,
        headers={name: (value or b"").decode("latin-1") for name, value in record.headers},
        at=at,
        partition=record.partition,
        offset=record.offset,
        undecodable=type(record) is Undecodable,
    )
