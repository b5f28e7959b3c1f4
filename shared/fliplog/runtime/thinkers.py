"""Search workers: the processes in which the bots search, so that none holds up the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import TypeVar

from fliplog.engine import bots
from fliplog.rules import Board, Mark, Square
from fliplog.runtime.logs import log
from fliplog.runtime.process import process_pool

MAX_SEARCH_MS = 1000
MARGIN_MS = 60

_T = TypeVar("_T")


def thinking_budget(left_ms: int, bank_ms: int | None, empty_squares: int) -> float:
    """A house bot's milliseconds for one move: a second at most, and less on a short clock."""
    budget = min(MAX_SEARCH_MS, 0.8 * left_ms - MARGIN_MS)
    if bank_ms is not None:
        budget = min(budget, bank_ms / (empty_squares / 2 + 2) - MARGIN_MS / 2)
    return budget


class Thinker:
    """A process that runs the house bots' searches, and is replaced if it dies."""

    def __init__(self) -> None:
        self._pool = process_pool(1)
        self.has_engine = False

    async def start(self) -> None:
        await self._run(bots.warm_up)

    async def load_engine(self) -> None:
        try:
            await self._run(bots.load_engine)
        except BrokenProcessPool:
            await self._run(bots.load_engine)
        self.has_engine = True

    async def choose(
        self,
        bot: str,
        board: Board,
        mark: Mark,
        think_ms: int,
        seed: int | None,
        repeatable: bool = False,
    ) -> Square:
        """The bot's own move, never a stand-in's. A search whose process dies is repeated once."""

        async def search() -> Square:
            if bots.needs_engine(bot, board.size) and not self.has_engine:
                await self.load_engine()
            return await self._run(
                partial(bots.choose_move, bot, board, mark, think_ms, seed, repeatable)
            )

        try:
            return await search()
        except BrokenProcessPool:
            return await search()

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    async def _run(self, job: Callable[[], _T]) -> _T:
        used = self._pool
        try:
            return await asyncio.wrap_future(used.submit(job))
        except BrokenProcessPool:
            if used is self._pool:
                log.warning("a search worker died and is replaced")
                self._pool, self.has_engine = process_pool(1), False
            raise
