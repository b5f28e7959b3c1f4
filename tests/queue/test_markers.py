"""The markers that prove the commands topic's watermark, and that no reader sees."""

import asyncio

import pytest
from aiokafka import AIOKafkaConsumer, TopicPartition

from fliplog.queue.contract import Message
from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.markers import new_marker
from fliplog.queue.kafka.queue import KafkaQueue
from tests.queue.test_queue_contract import reading, take
from tests.support.arena import until


@pytest.fixture
async def queue(kafka, topic_prefix):
    queue = KafkaQueue(Broker(kafka.bootstrap, topic_prefix), 1)
    yield queue
    await queue.close()


async def beat(commands):
    """Wait to be caught up, as a reader that is given nothing and so never calls `done`."""
    caught_up = asyncio.ensure_future(commands.caught_up())
    while not caught_up.done():
        assert await commands.take(100, wait=0.05) == []
    return await caught_up


async def test_markers_are_committed_unseen_and_are_no_backlog(queue, kafka, topic_prefix):
    partition = TopicPartition(f"{topic_prefix}.commands", 0)
    group = AIOKafkaConsumer(
        bootstrap_servers=kafka.bootstrap,
        group_id=f"{topic_prefix}.command-service",
        enable_auto_commit=False,
    )

    async def read(commands):
        assert await beat(commands) == await beat(commands) == {0}
        async with group:
            end = (await group.end_offsets([partition]))[partition]
            assert end >= 2

            async def all_committed():
                return await group.committed(partition) == end

            await until(all_committed)

    await reading(queue, "commands", "command-service", read)
    await queue.publish("commands", [new_marker(), Message("k", b"{}", {}), new_marker()])
    assert (await queue.backlog())["command-service"] == 1


async def test_a_marker_commits_nothing_past_a_command_that_is_kept(queue):
    async def first(commands):
        await queue.publish("commands", [Message("k", b"kept", {})])
        commands.done(keeping=await take(commands, 1))
        await beat(commands)

    await reading(queue, "commands", "group", first)
    [again] = await reading(queue, "commands", "group", lambda commands: take(commands, 1))
    assert again.value == b"kept"


async def test_look_alikes_neither_prove_nor_delay_the_watermark(queue):
    async def read(commands):
        command = Message(new_marker().key, b"{}", {})
        await queue.publish("commands", [*(new_marker() for _ in range(500)), command])
        caught_up = asyncio.ensure_future(commands.caught_up())
        assert [message.value for message in await take(commands, 1)] == [b"{}"]
        await commands.take(100, wait=0.2)
        assert not caught_up.done()
        commands.done()
        await beat(commands)
        return await caught_up

    assert await reading(queue, "commands", "group", read) == {0}
