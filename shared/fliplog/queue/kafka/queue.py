"""Publishing and subscribing on Kafka."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager

from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaError, UnknownTopicOrPartitionError

from fliplog.errors import UnavailableError
from fliplog.protocol.partitions import partition_of
from fliplog.queue.contract import Delivery, InboxKind, Message, Topic, TopicFault
from fliplog.queue.kafka.backlog import backlog
from fliplog.queue.kafka.connection import Broker, close_with_timeout, ignore_outcome
from fliplog.queue.kafka.inbox_writer import InboxWriter
from fliplog.queue.kafka.layout import check_topics, ensure_topics
from fliplog.queue.kafka.markers import BrokerClock
from fliplog.queue.kafka.subscription import CommandSubscription, KafkaSubscription
from fliplog.runtime.clock import now
from fliplog.runtime.stalls import Stalls


class KafkaQueue:
    """A `Queue`. Given the log's number of partitions, it creates any topic that is missing."""

    def __init__(
        self, broker: Broker, partitions: int | None = None, stalls: Stalls | None = None
    ) -> None:
        self._broker, self._partitions = broker, partitions
        self._producer: AIOKafkaProducer | None = None
        self._inboxes = InboxWriter(broker, stalls or Stalls())
        self._broker_clock = BrokerClock()
        self._connecting = asyncio.Lock()
        logging.getLogger("asyncio").addFilter(_is_worth_logging)

    async def publish(self, topic: Topic, messages: Sequence[Message]) -> None:
        if not messages:
            return
        name = self._broker.name(topic)
        async with self._producing() as producer:
            count = len(await producer.partitions_for(name))
            shares: dict[int, list[Message]] = defaultdict(list)
            for message in messages:
                shares[partition_of(message.key, count)].append(message)
            await asyncio.gather(*(_send(producer, name, *share) for share in shares.items()))

    def copy_to_inboxes(self, kind: InboxKind, messages: Sequence[tuple[str, Message]]) -> Delivery:
        return self._inboxes.put(kind, messages)

    def inboxes_are_behind(self) -> bool:
        return self._inboxes.is_behind()

    @asynccontextmanager
    async def subscribe(self, topic: Topic, group: str | None) -> AsyncIterator[KafkaSubscription]:
        await self.prepare()
        broker, group = self._broker, group and self._broker.name(group)
        # No command or note may be missed. Old turns may: those still open are offered again.
        subscription = (
            CommandSubscription(broker, group, self._write_marker, self._broker_clock)
            if topic == "commands"
            else KafkaSubscription(broker, broker.name(topic), group, earliest=topic == "notes")
        )
        try:
            await subscription.start()
            yield subscription
        finally:
            await subscription.close()

    def broker_skew_ms(self) -> int | None:
        return self._broker_clock.skew_ms()

    async def backlog(self) -> dict[str, int]:
        return await backlog(self._broker)

    async def check_topics(
        self, partitions: int, mend: bool = False, inboxes: Collection[str] = ()
    ) -> list[TopicFault]:
        return await check_topics(self._broker, partitions, mend, inboxes)

    async def prepare(self) -> None:
        if self._partitions:
            await ensure_topics(self._broker, self._partitions)

    async def close(self) -> None:
        await self._inboxes.close()
        await self._drop_producer()

    async def _drop_producer(self) -> None:
        producer, self._producer = self._producer, None
        if producer:
            self._broker.watchdog.forget(producer.client)
            await close_with_timeout(producer.stop())

    async def _write_marker(self, marker: Message, partitions: Collection[int]) -> None:
        name = self._broker.name("commands")
        async with self._producing() as producer:
            if not set(partitions) <= await producer.partitions_for(name):
                # Partitions were added, or the topic was made anew, since this producer looked.
                raise UnknownTopicOrPartitionError(name)
            await asyncio.gather(*(_send(producer, name, each, [marker]) for each in partitions))

    @asynccontextmanager
    async def _producing(self) -> AsyncIterator[AIOKafkaProducer]:
        producer = self._producer or await self._connect()
        try:
            async with self._broker.deadline():
                yield producer
        except UnavailableError:
            # A producer that has failed once may stay broken, so the next call makes another.
            if producer is self._producer:
                await self._drop_producer()
            raise

    async def _connect(self) -> AIOKafkaProducer:
        async with self._connecting:
            if self._producer is None:
                await self.prepare()
                producer = AIOKafkaProducer(
                    **self._broker.options(), acks="all", max_batch_size=512 * 1024
                )
                try:
                    async with self._broker.deadline():
                        await producer.start()
                except BaseException:
                    await close_with_timeout(producer.stop())
                    raise
                self._producer = producer
                self._broker.watchdog.watch(producer.client)
            return self._producer


async def _send(
    producer: AIOKafkaProducer, topic: str, partition: int, messages: list[Message]
) -> None:
    """Send one batch at a time, each acknowledged first, so that no failure reorders a key."""
    batch, at = producer.create_batch(), now()
    for message in messages:
        record = {
            "timestamp": at,
            "key": message.key.encode(),
            "value": message.value,
            "headers": [(name, value.encode()) for name, value in message.headers.items()],
        }
        if batch.append(**record) is None:
            await _acknowledged(await producer.send_batch(batch, topic, partition=partition))
            batch = producer.create_batch()
            batch.append(**record)
    await _acknowledged(await producer.send_batch(batch, topic, partition=partition))


def _acknowledged(sent: asyncio.Future[None]) -> asyncio.Future[None]:
    """Shield a send, so that a failure after we gave up on it is not logged as a bug."""
    sent.add_done_callback(ignore_outcome)
    return asyncio.shield(sent)


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """False for a request that aiokafka abandoned in an outage, which asyncio reports as a bug."""
    error = record.exc_info[1] if record.exc_info else None
    abandoned = "exception was never retrieved" in record.getMessage()
    return not (abandoned and isinstance(error, KafkaError | ConnectionError))
