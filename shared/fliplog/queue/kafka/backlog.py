"""The messages that wait on our topics: counting them, and discarding them."""

import asyncio
from contextlib import suppress

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, RecordsToDelete
from aiokafka.errors import GroupCoordinatorNotAvailableError

from fliplog.errors import UnavailableError, UsageError
from fliplog.queue.contract import Topic
from fliplog.queue.kafka.connection import INBOX_PREFIX, Broker, close_with_timeout
from fliplog.queue.kafka.layout import ensure_topics
from fliplog.queue.kafka.markers import is_marker

CONSUMER_GROUPS: dict[Topic, str] = {"commands": "command-service", "turns": "bot-worker"}
_MAX_INSPECTED = 200
MAX_LEAVING_SECONDS = 8
"""Longer than the broker takes to notice that a member of a group was killed."""
_TO_THE_END = RecordsToDelete(before_offset=-1)


async def backlog(broker: Broker) -> dict[str, int]:
    """Count the messages past each group's offsets. It joins no group, and makes no topic."""
    consumer, waiting = AIOKafkaConsumer(**broker.options(), fetch_max_wait_ms=50), {}
    try:
        async with broker.admin() as admin:
            await consumer.start()
            sizes = {t["topic"]: len(t["partitions"]) for t in await admin.describe_topics()}
            for topic, group in CONSUMER_GROUPS.items():
                if (name := broker.name(topic)) not in sizes:
                    raise UnavailableError(f"The topic {name} is missing, or hidden by an ACL")
                partitions, done = [TopicPartition(name, n) for n in range(sizes[name])], {}
                # A new cluster has no coordinator until its first group forms.
                with suppress(GroupCoordinatorNotAvailableError):
                    offsets = await admin.list_consumer_group_offsets(broker.name(group))
                    done = {partition: found.offset for partition, found in offsets.items()}
                firsts = await consumer.beginning_offsets(partitions)
                ends = await consumer.end_offsets(partitions)
                # With no offset yet, commands are read from the first and turns from the end.
                starts = (firsts if topic == "commands" else ends) | done
                unread = {p: range(max(starts[p], firsts[p]), ends[p]) for p in ends}
                waiting[group] = sum(map(len, unread.values()))
                if topic == "commands":
                    waiting[group] -= await _count_markers(consumer, unread)
            return waiting
    finally:
        await close_with_timeout(consumer.stop())


async def _count_markers(consumer: AIOKafkaConsumer, unread: dict[TopicPartition, range]) -> int:
    """Count the markers near the start of what is unread. A reader that is behind writes few."""
    spans = {partition: span[:_MAX_INSPECTED] for partition, span in unread.items() if span}
    if not spans:
        return 0
    consumer.assign(list(spans))
    for partition, span in spans.items():
        consumer.seek(partition, span.start)
    count = 0
    # What cannot be read, for want of time, a right or a sound batch, counts as waiting.
    with suppress(Exception):
        async with asyncio.timeout(2):
            while spans:
                fetched = await consumer.getmany(*spans, timeout_ms=100, max_records=1000)
                for partition, records in fetched.items():
                    count += sum(r.offset in spans[partition] and is_marker(r) for r in records)
                spans = {p: s for p, s in spans.items() if await consumer.position(p) < s.stop}
    return count


async def discard_pending(
    broker: Broker, partitions: int, wait_seconds: int = MAX_LEAVING_SECONDS
) -> list[str]:
    """Empty the commands and turns topics and every inbox, and place the services at the end.

    Returns the inboxes' topics. Safe to repeat. Services have `wait_seconds` to leave their groups.

    An old turn is as harmful as an old command: a house bot would answer it.
    Moving the offsets alone would not last: once they expire, reading starts from the beginning.
    """
    await ensure_topics(broker, partitions)
    async with broker.admin(60) as admin:
        for group in CONSUMER_GROUPS.values():
            await _check_no_members(admin, broker.name(group), wait_seconds)
        for topic, group in CONSUMER_GROUPS.items():
            [found] = await admin.describe_topics([broker.name(topic)])
            every = [TopicPartition(found["topic"], p["partition"]) for p in found["partitions"]]
            ends = await admin.delete_records(dict.fromkeys(every, _TO_THE_END))
            await _commit(broker, broker.name(group), ends)
        # By their names, since the restored log may be older than some of them.
        inboxes = sorted(
            t for t in await admin.list_topics() if t.startswith(broker.name(INBOX_PREFIX))
        )
        await admin.delete_records({TopicPartition(name, 0): _TO_THE_END for name in inboxes})
    return inboxes


async def _check_no_members(admin: AIOKafkaAdminClient, group: str, wait_seconds: int) -> None:
    """Refuse running services, which may hold no lock on the restored database."""
    for _ in range(2 * wait_seconds):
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
