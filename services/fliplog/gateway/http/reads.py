"""Costly reads, which give way to play: their gate, and the answers that they share."""

from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Hashable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from itertools import count
from typing import TypeVar

from fastapi import Response
from fastapi.responses import StreamingResponse
from lru import LRU

from fliplog.gateway.http.problems import ProblemError
from fliplog.runtime.pacing import ActivityTracker, Gate

WAIT_SECONDS = 30.0
REQUEST_SECONDS = 0.0004
"""About what it costs to parse and route a request, before it reaches the gate."""
ANSWERS_KEPT = 32

_T = TypeVar("_T")


class CostlyReads:
    """The gateway's one gate for reads. Those who wait there for the same thing share an answer."""

    def __init__(self, activity: ActivityTracker) -> None:
        self.gate = Gate(activity)
        self._order = count()
        self._answers: LRU[Hashable, tuple[int, Response]] = LRU(ANSWERS_KEPT)

    @asynccontextmanager
    async def admitted(self, caller: str) -> AsyncIterator[None]:
        """Hold the gate for the block. Raises a 503 if the wait is too long."""
        async with AsyncExitStack() as held:
            try:
                await held.enter_async_context(
                    self.gate.enter(caller, WAIT_SECONDS, REQUEST_SECONDS)
                )
            except TimeoutError:
                advice = "Too many reads are waiting; ask again soon."
                raise ProblemError("overloaded", advice) from None
            yield

    async def answer(
        self, caller: str, question: Hashable | None, read: Callable[[], Awaitable[Response]]
    ) -> Response:
        """Read in turn, or take the answer to the same `question` that was begun after we asked.

        So no answer is older than its request. Without a question, nothing is shared.
        """
        asked = next(self._order)
        async with self.admitted(caller):
            if (kept := self._answers.get(question)) and kept[0] > asked:
                return kept[1]
            began, response = next(self._order), await read()
            if question is not None and not isinstance(response, StreamingResponse):
                self._answers[question] = began, response
            return response

    async def paced(self, caller: str, pieces: AsyncGenerator[_T]) -> AsyncGenerator[_T]:
        """Make each piece inside the gate, and hand it over outside."""
        async with aclosing(pieces):
            while True:
                async with self.gate.enter(caller):
                    piece = await anext(pieces, None)
                if piece is None:
                    return
                yield piece
