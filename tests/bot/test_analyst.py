"""The bot worker's analyst, with a real process to analyse in."""

import asyncio

from fliplog.bot import analyst
from fliplog.protocol import analyses
from fliplog.protocol.analyses import Question
from fliplog.queue.contract import Message
from fliplog.queue.memory import MemoryQueue
from fliplog.runtime.lifetime import Lifetime
from tests.support.arena import until

START = ["....", ".WB.", ".BW.", "...."]


async def test_a_failure_is_remembered_only_for_a_while_and_a_result_for_good():
    queue, life = MemoryQueue(1), Lifetime()
    life.mark_starting("analysis")
    async with queue.subscribe("analysis", None) as subscription, asyncio.timeout(120):
        working = asyncio.create_task(
            analyst.Analyst(queue, lambda: "token", failure_cache_seconds=0).run(life)
        )

        async def ask(moves):
            question = Message("m", *analyses.sealed("token", Question("m", START, moves)))
            await queue.publish("analysis", [question])
            while True:
                for message in await subscription.take(10, wait=1):
                    if answer := analyses.answer("token", message.value, message.headers):
                        return bytes(answer.analysis)

        await until(lambda: not life.not_ready)
        illegal = [("B", 0, 0)]
        assert await ask(illegal) == b"null"
        assert (found := await ask([])) != b"null"
        assert await ask(illegal) == found
        life.stop()
        await working
