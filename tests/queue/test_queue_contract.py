import asyncio

import pytest

from fliplog.errors import UnavailableError
from fliplog.queue.contract import Message
from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.queue import KafkaQueue
from fliplog.queue.memory import MAX_MESSAGES, MemoryQueue
from fliplog.runtime.clock import now
from fliplog.runtime.lifetime import Lifetime


@pytest.fixture(params=["memory", "kafka"])
def broker(request, topic_prefix):
    if request.param == "kafka":
        return Broker(request.getfixturevalue("kafka").bootstrap, topic_prefix)
    return None


@pytest.fixture
async def queue(broker):
    queue = KafkaQueue(broker, 4) if broker else MemoryQueue(4)
    yield queue
    await queue.close()


async def reading(queue, topic, group, read):
    """Subscribe as the services do, who try again while new topics settle."""

    async def attempt():
        async with queue.subscribe(topic, group) as subscription:
            return await read(subscription)

    return await Lifetime().retry_while_unavailable("test", attempt)


async def take(subscription, count):
    taken = []
    async with asyncio.timeout(60):
        while len(taken) < count:
            taken += await subscription.take(count - len(taken), wait=0.2)
    return taken


async def test_messages_arrive_whole_stamped_and_in_order_for_each_key(queue):
    sent = [Message(f"k{n % 7}", b"%d" % n + b" " * 3000, {"n": str(n)}) for n in range(1000)]

    async def read(commands):
        await queue.publish("commands", sent)
        return await take(commands, len(sent))

    before = now()
    taken = await reading(queue, "commands", "group", read)
    for key in {message.key for message in sent}:
        assert [(m.value, m.headers) for m in taken if m.key == key] == [
            (m.value, m.headers) for m in sent if m.key == key
        ]
    assert all(before <= message.at <= now() for message in taken)


async def test_a_listener_without_a_group_hears_only_what_is_new(queue):
    await queue.publish("receipts", [Message("k", b"old", {})])

    async def read(receipts):
        await queue.publish("receipts", [Message("k", b"new", {})])
        return await take(receipts, 1)

    assert [m.value for m in await reading(queue, "receipts", None, read)] == [b"new"]


async def test_a_reader_is_caught_up_only_once_its_batch_is_done(queue):
    async def read(commands):
        await queue.publish("commands", [Message("k", b"1", {})])
        await take(commands, 1)
        caught_up = asyncio.ensure_future(commands.caught_up())
        await commands.take(1, wait=0.2)
        assert not caught_up.done()
        commands.done()
        while not caught_up.done():
            assert await commands.take(10, wait=0.05) == []
        return await caught_up

    assert sorted(await reading(queue, "commands", "group", read)) == [0, 1, 2, 3]


@pytest.mark.parametrize("broker", ["kafka"], indirect=True)
async def test_what_was_kept_comes_again_and_what_was_done_does_not(queue):
    async def first(commands):
        await queue.publish("commands", [Message("k", b"%d" % n, {}) for n in range(3)])
        commands.done(keeping=(await take(commands, 3))[1:2])

    await reading(queue, "commands", "group", first)
    again = await reading(queue, "commands", "group", lambda commands: take(commands, 2))
    assert [message.value for message in again] == [b"1", b"2"]


async def test_a_full_in_process_queue_refuses_commands():
    queue = MemoryQueue(1)
    async with queue.subscribe("commands", "group"):
        await queue.publish("commands", [Message("k", b"", {})] * MAX_MESSAGES)
        with pytest.raises(UnavailableError, match="full"):
            await queue.publish("commands", [Message("k", b"", {})])
