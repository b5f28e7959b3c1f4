"""Analysing finished games for the gateways: one at a time, in a process that yields to players."""

import asyncio
import math
import os
import time
from collections.abc import Callable
from functools import partial

from lru import LRU
from msgspec import Raw

from fliplog.engine import analysis
from fliplog.protocol import analyses
from fliplog.protocol.analyses import Answer, Question
from fliplog.protocol.messages import encode
from fliplog.queue.contract import Message, Queue
from fliplog.rules import Board, Square
from fliplog.runtime.lifetime import TICK, Lifetime, together, wait_for_event
from fliplog.runtime.logs import log
from fliplog.runtime.process import process_pool

MAX_WAITING_ANALYSES = 8
MAX_CACHED_ANALYSES = 200
IDLE_SECONDS = 120
FAILURE_CACHE_SECONDS = 5
"""How long a failure is cached: long enough for gateways to ask again and hear of it."""


class Analyst:
    """Answers gateways' requests for analyses, which they repeat until they are answered.

    It works only while `token` returns one, so that one worker of several does this job.
    """

    def __init__(
        self,
        queue: Queue,
        token: Callable[[], str | None],
        failure_cache_seconds: float = FAILURE_CACHE_SECONDS,
    ) -> None:
        self._queue, self._token = queue, token
        self._failure_cache_seconds = failure_cache_seconds
        self._waiting: dict[str, Question] = {}
        self._answers: LRU[str, tuple[Answer, float]] = LRU(MAX_CACHED_ANALYSES)
        self._asked = asyncio.Event()

    async def run(self, life: Lifetime) -> None:
        await together(
            life.retry_while_unavailable("analysis", partial(self._listen, life)),
            life.until_stopped(self._work(life)),
        )

    async def _listen(self, life: Lifetime) -> None:
        async with self._queue.subscribe("analysis", None) as subscription:
            life.mark_ready("analysis")
            while life.running:
                for message in await subscription.take(100, wait=TICK):
                    token = self._token()
                    if token and (
                        asked := analyses.question(token, message.value, message.headers)
                    ):
                        await self._admit(asked)
                subscription.done()

    async def _admit(self, question: Question) -> None:
        known, good_until = self._answers.get(question.match_id, (None, 0.0))
        if known and time.monotonic() < good_until:
            await self._send(known)
        elif len(self._waiting) < MAX_WAITING_ANALYSES:
            self._waiting.setdefault(question.match_id, question)
            self._asked.set()

    async def _work(self, life: Lifetime) -> None:
        while await self._asked.wait():
            process = process_pool(1)
            try:
                while await wait_for_event(self._asked, IDLE_SECONDS):
                    question = next(iter(self._waiting.values()))
                    found = await asyncio.wrap_future(process.submit(_analyze, question))
                    await self._finish(life, Answer(question.match_id, Raw(found)), math.inf)
            except Exception as error:
                log.error("cannot analyse a match", matchId=question.match_id, cause=repr(error))
                await self._finish(
                    life, Answer(question.match_id, Raw(b"null")), self._failure_cache_seconds
                )
            finally:
                # It ends with us, and a search that is under way must not keep us from ending.
                for child in process._processes.values():
                    child.kill()
                process.shutdown(wait=False, cancel_futures=True)

    async def _finish(self, life: Lifetime, answer: Answer, kept_seconds: float) -> None:
        del self._waiting[answer.match_id]
        if not self._waiting:
            self._asked.clear()
        self._answers[answer.match_id] = answer, time.monotonic() + kept_seconds
        await life.retry_while_unavailable("answering", partial(self._send, answer))

    async def _send(self, answer: Answer) -> None:
        if token := self._token():
            value, headers = analyses.sealed(token, answer)
            await self._queue.publish("analysis", [Message(answer.match_id, value, headers)])


def _analyze(question: Question) -> bytes:
    os.nice(19)
    board, placements = Board.from_rows(question.start), []
    for mark, row, col in question.moves:
        placements.append((board, mark, Square(row, col)))
        board = board.play(mark, (row, col))
    return encode(analysis.analyze(board.size, placements, question.imposed, question.early_loser))
