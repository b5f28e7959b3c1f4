"""A quick handover is no outage, so nothing offers a turn again: the queue must keep it."""

import asyncio
import json
from contextlib import asynccontextmanager
from unittest import mock

import pytest

from fliplog.bot.service import BotWorker
from fliplog.protocol.messages import encode
from fliplog.protocol.signatures import sign
from fliplog.queue.contract import Message
from fliplog.queue.kafka.connection import Broker
from fliplog.queue.kafka.queue import KafkaQueue
from fliplog.runtime.lifetime import Lifetime
from fliplog.runtime.thinkers import Thinker
from tests.bot.test_scheduler import turn
from tests.queue.test_queue_contract import reading, take
from tests.support.arena import until

TOKEN = "the classic bot's token"


@pytest.fixture
async def queue(kafka, topic_prefix):
    queue = KafkaQueue(Broker(kafka.bootstrap, topic_prefix), 2)
    yield queue
    await queue.close()


@asynccontextmanager
async def bot_worker(queue):
    life = Lifetime()
    worker = BotWorker(queue, lambda: asyncio.sleep(0, {"classic": TOKEN}), thinkers=1)
    running = asyncio.create_task(worker.run(life))
    await life.ready()
    try:
        yield
    finally:
        life.stop()
        await running


async def offer(queue):
    value = encode(turn("m"))
    headers = {"agent": "classic", "signature": sign(TOKEN, "turn", value)}
    await queue.publish("turns", [Message("m", value, headers)])


async def answered_by_the_next_worker(queue):
    async with bot_worker(queue):
        [move] = await reading(queue, "commands", "test", lambda commands: take(commands, 1))
    return json.loads(move.value)["commandId"] == "m:0"


@pytest.mark.slow
async def test_a_turn_that_one_bot_worker_was_pondering_is_answered_by_the_next(queue):
    async def for_ever(*_):
        await asyncio.Event().wait()

    with mock.patch.object(Thinker, "choose", side_effect=for_ever) as choose:
        async with bot_worker(queue):
            await offer(queue)
            await until(lambda: choose.called)

    assert await answered_by_the_next_worker(queue)


async def test_a_turn_between_two_bot_workers_is_answered_though_the_first_read_none(queue):
    await reading(queue, "turns", "bot-worker", lambda turns: turns.take(1, wait=0))
    await offer(queue)

    assert await answered_by_the_next_worker(queue)
