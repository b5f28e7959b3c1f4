"""Connections to Kafka that go silent are replaced, and those that are only slow get through."""

import asyncio

import pytest
from aiokafka import AIOKafkaProducer

from fliplog.queue.contract import Message
from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.queue import KafkaQueue
from tests.chaos.proxy import Proxy
from tests.queue.test_queue_contract import reading, take
from tests.support.arena import until
from tests.support.servers import private_kafka

pytestmark = [pytest.mark.slow, pytest.mark.kafka]


@pytest.fixture(scope="module")
def shared_proxy():
    with (
        Proxy() as proxy,
        private_kafka({"advertised.listeners": f"PLAINTEXT://{proxy.address}"}) as broker,
    ):
        proxy.target = broker.port
        yield proxy


@pytest.fixture
def proxy(shared_proxy):
    yield shared_proxy
    shared_proxy.barriers, shared_proxy.delay = [], lambda _: 0


@pytest.fixture
def broker(proxy, topic_prefix):
    return Broker(proxy.address, topic_prefix)


@pytest.fixture
async def queue(broker):
    queue = KafkaQueue(broker, 1)
    await reading(queue, "turns", None, lambda _: queue.publish("turns", [message(b"first")]))
    yield queue
    await queue.close()


def message(value):
    return Message("k", value, {})


def silence(proxy):
    links = list(proxy.links)
    for link in links:
        link.silent = True
    return links


async def test_a_process_that_only_writes_goes_on(queue, proxy):
    links = silence(proxy)
    await queue.publish("turns", [message(b"second")])
    assert any(link.swallowed for link in links)


async def test_a_member_of_a_group_keeps_its_partitions_and_proves_its_watermark(queue, proxy):
    async with queue.subscribe("commands", "group") as commands:
        silence(proxy)
        caught_up = asyncio.ensure_future(commands.caught_up())
        while not caught_up.done():
            assert await commands.take(1, wait=0.05) == []
        assert caught_up.result() == {0}
        await queue.publish("commands", [message(b"move")])
        assert [each.value for each in await take(commands, 1)] == [b"move"]


async def test_connections_are_kept_until_the_broker_answers_a_new_one(queue, proxy):
    old, barred = silence(proxy), []
    proxy.barriers = [lambda link: barred.append(link) or True]
    publishing = asyncio.ensure_future(queue.publish("turns", [message(b"second")]))

    await until(lambda: len(barred) >= 2)
    [waiting] = [link for link in old if link.swallowed]
    assert waiting in proxy.links

    proxy.barriers = []
    barred[-1].cut()
    await publishing
    await until(lambda: waiting not in proxy.links)


@pytest.mark.usefixtures("queue")
async def test_a_request_that_is_slow_at_every_try_gets_through(broker, proxy):
    proxy.delay = lambda piece: 4 * (b"slow value" in piece)
    patient = broker.options() | {"request_timeout_ms": 60_000}
    async with AIOKafkaProducer(**patient) as producer:
        broker.watchdog.watch(producer.client)
        sent = await producer.send_and_wait(broker.name("turns"), b"slow value")
        broker.watchdog.forget(producer.client)
    assert sent.offset >= 1
