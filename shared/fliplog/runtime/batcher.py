"""Coalescing concurrent requests into one call."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")


class Batcher(Generic[_Item, _Answer]):
    """Serves all who are waiting with one call, and gives each of them its whole answer.

    A call always begins after its callers asked, so none gets an answer older than its question.
    """

    def __init__(self, serve: Callable[[list[_Item]], Awaitable[_Answer]]) -> None:
        self._serve = serve
        self._waiting: list[tuple[_Item, asyncio.Future[_Answer]]] = []
        self._worker: asyncio.Task[None] | None = None

    def __call__(self, item: _Item) -> asyncio.Future[_Answer]:
        answer: asyncio.Future[_Answer] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, answer))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return answer

    async def _work(self) -> None:
        while batch := [pair for pair in self._waiting if not pair[1].done()]:
            self._waiting = []
            try:
                served = await self._serve([item for item, _ in batch])
            except Exception as error:
                for _, answer in batch:
                    if not answer.done():
                        answer.set_exception(error)
            else:
                for _, answer in batch:
                    if not answer.done():
                        answer.set_result(served)
