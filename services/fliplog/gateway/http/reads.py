"""Throttling costly reads, so that they do not slow play down."""

from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Hashable, Iterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, contextmanager, suppress
from time import perf_counter

from fastapi import Response
from fastapi.responses import StreamingResponse

from fliplog.gateway.http.cache import AnswerCache
from fliplog.gateway.http.limits import MAX_WAIT_SECONDS
from fliplog.gateway.http.problems import ProblemError
from fliplog.runtime.pacing import ActivityTracker, Gate

REQUEST_SECONDS = 0.0004
"""About what it costs to parse and route a request, before it reaches the gate."""
MAX_WAITING = 4096
"""The reads that may wait at one gate. A caller may have a quarter of them."""


class CostlyReads:
    """A throttle for costly reads, with a bounded queue. Identical reads share one answer.

    `waiting` is the number of reads in the queue.
    """

    def __init__(
        self,
        activity: ActivityTracker,
        cache: AnswerCache,
        max_wait_seconds: float = MAX_WAIT_SECONDS,
        max_waiting: int = MAX_WAITING,
    ) -> None:
        self.gate = Gate(activity)
        self._cache = cache
        self._max_wait_seconds, self._max_waiting = max_wait_seconds, max_waiting
        self.waiting = 0
        self._by_caller: Counter[Hashable] = Counter()
        self._by_question: Counter[Hashable] = Counter()

    @asynccontextmanager
    async def admitted(self, caller: str) -> AsyncIterator[None]:
        """Hold the gate for the block. Raises a 503 if the queue or the wait is too long."""
        if self.waiting >= self._max_waiting or self._by_caller[caller] >= self._max_waiting // 4:
            raise _overloaded()
        async with AsyncExitStack() as held:
            self.waiting += 1
            try:
                with _counted(self._by_caller, caller):
                    await held.enter_async_context(
                        self.gate.enter(caller, self._max_wait_seconds, REQUEST_SECONDS)
                    )
            except TimeoutError:
                raise _overloaded() from None
            finally:
                self.waiting -= 1
            yield

    async def answer(
        self, caller: str, question: Hashable | None, read: Callable[[], Awaitable[Response]]
    ) -> Response:
        """Run a throttled read, or reuse the answer to the same `question` if it was begun later.

        So no answer is older than its request. Without a question, nothing is shared.
        """
        asked_at = perf_counter()
        with _counted(self._by_question, question):
            async with self.admitted(caller):
                shared: Response | None = self._cache.get(question, asked_at)
                if shared:
                    return shared
                is_awaited = question is not None and self._by_question[question] > 1
                began, response = perf_counter(), await read()
                if is_awaited and not isinstance(response, StreamingResponse):
                    self._cache.put(question, response, len(response.body), began)
                return response

    async def paced(
        self, caller: str, pieces: AsyncGenerator[str] | AsyncGenerator[bytes]
    ) -> AsyncGenerator[bytes]:
        """Throttle a download: each piece is made inside the gate, and sent outside it."""

        async def next_piece() -> bytes:
            async with self.gate.enter(caller):
                piece = await pieces.__anext__()
                return piece.encode() if isinstance(piece, str) else piece

        async with aclosing(pieces):
            with suppress(StopAsyncIteration):
                while True:
                    yield await next_piece()


def _overloaded() -> ProblemError:
    return ProblemError("overloaded", "Too many reads are waiting; ask again soon.")


@contextmanager
def _counted(counts: Counter[Hashable], key: Hashable) -> Iterator[None]:
    counts[key] += 1
    try:
        yield
    finally:
        counts[key] -= 1
        if not counts[key]:
            del counts[key]
